#include "runtime/platform/inventory.hpp"

#include <sycl/device_selector.hpp>

namespace sycl {

using namespace ::falx::runtime;

namespace {

ref<device_impl> best_of(const std::vector<ref<device_impl>>& candidates,
                         detail::selector_ref selector,
                         std::vector<ext::falx::absence>& passed_over) {
  const inventory& known = inventory::get();
  ref<device_impl> best;
  int best_score = -1;
  // The devices come best first, so a tie goes to the one that the default selector would take.
  for (const ref<device_impl>& candidate : candidates) {
    auto excluded = known.rules().excludes_from_selectors(
        static_cast<::falx::selection::backend>(candidate->platform().backend()),
        selection_type(candidate->type()));
    const int score = excluded ? -1 : selector.score(selector.state, device(from_impl, candidate));
    if (score > best_score) {
      best = candidate;
      best_score = score;
    } else if (!best) {
      if (!excluded) excluded = {"the program's selector rejects it", ""};
      passed_over.push_back({ext::falx::absence::kind::device, candidate->label(),
                             candidate->name(), excluded->reason, excluded->remedy});
    }
  }
  return best;
}

} // namespace

device device::select(detail::selector_ref selector, detail::selector_function* function) {
  inventory& known = inventory::get();
  std::vector<ext::falx::absence> passed_over;
  // Falx knows how its own selectors score, so they can often choose without starting OpenCL.
  const bool wants_cpu = function == cpu_selector_v;
  if (wants_cpu || function == default_selector_v || function == gpu_selector_v) {
    const ref<device_impl> best = best_of(known.native_devices(), selector, passed_over);
    if (best && known.outranks_fallbacks(*best, wants_cpu)) return {from_impl, best};
    passed_over.clear();
  }
  if (const ref<device_impl> best = best_of(known.devices(), selector, passed_over))
    return {from_impl, best};

  std::string message = "no device is available for the selector:";
  passed_over.insert(passed_over.end(), known.absences().begin(), known.absences().end());
  for (const ext::falx::absence& missing : passed_over) message += "\n  " + to_string(missing);
  fail(errc::runtime, message);
}

int default_selector_v(const device& candidate) {
  return inventory::get().score(*impl_of(candidate));
}
int cpu_selector_v(const device& candidate) {
  return candidate.is_cpu() ? default_selector_v(candidate) : -1;
}
int gpu_selector_v(const device& candidate) {
  return candidate.is_gpu() ? default_selector_v(candidate) : -1;
}
int accelerator_selector_v(const device& candidate) {
  return candidate.is_accelerator() ? default_selector_v(candidate) : -1;
}

device_selector::~device_selector() = default;
device device_selector::select_device() const { return device(*this); }

int default_selector::operator()(const device& candidate) const {
  return default_selector_v(candidate);
}
int cpu_selector::operator()(const device& candidate) const { return cpu_selector_v(candidate); }
int gpu_selector::operator()(const device& candidate) const { return gpu_selector_v(candidate); }
int accelerator_selector::operator()(const device& candidate) const {
  return accelerator_selector_v(candidate);
}

int detail::aspect_filter::operator()(const device& candidate) const {
  const std::uint64_t present = impl_of(candidate)->aspects_among(required | denied);
  return (present & required) == required && (present & denied) == 0 ? default_selector_v(candidate)
                                                                     : -1;
}

} // namespace sycl
