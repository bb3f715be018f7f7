#include "jit/core/pipeline.hpp"

#include <type_traits>

namespace falx::jit {
namespace {

std::unique_ptr<target> make_target(const request& wanted) {
  if (wanted.isa == isa::amdgpu) return make_amdgpu_target(wanted.options);
  if (wanted.isa == isa::spirv) return make_spirv_target(wanted.options);
  return wanted.isa == isa::ptx ? make_nvptx_target(wanted.options)
                                : make_cpu_target(wanted.options);
}

} // namespace

extern "C" [[gnu::visibility("default")]] bool
falx_jit_compile(const request& wanted, compiled_kernel& result, std::string& failure) noexcept {
  try {
    result = compile(wanted, *make_target(wanted));
    return true;
  } catch (const std::exception& cause) {
    failure = cause.what();
    return false;
  }
}

static_assert(std::is_same_v<decltype(falx_jit_compile), entry_point>);

} // namespace falx::jit
