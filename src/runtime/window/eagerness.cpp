#include "runtime/window/eagerness.hpp"

#include "abi/gpu_kernel.hpp"
#include "runtime/kernels/build.hpp"
#include "runtime/trace/span.hpp"
#include "support/error.hpp"
#include "support/settings.hpp"

namespace falx::runtime {

namespace {

bool launches_are_observed(const device_impl& device) try {
  return trace::times_commands() || compiler_setup(device).is_observed();
} catch (const setting_error&) {
  return true; // The first launch will report it.
}

} // namespace

eagerness eagerness_for(const device_impl& device) try {
  const std::string_view word = settings::flag_or_choice("FALX_FUSE", {"always"}).value_or("on");
  if (word == "off" || !device.isa() || launches_are_observed(device)) return eagerness::off;
  return word == "on" ? eagerness::measured : eagerness::always;
} catch (const setting_error& cause) {
  fail(errc::invalid, cause.what());
}

bool may_be_joined(const kernel_action& kernel) {
  const prepared_launch& prepared = kernel.prepared;
  return !prepared.empty() && !prepared.reports() && !kernel.launch.is_cooperative &&
         prepared.kernel->constants.empty() &&
         kernel.closure.size() <= abi::gpu::small_closure_bytes;
}

} // namespace falx::runtime
