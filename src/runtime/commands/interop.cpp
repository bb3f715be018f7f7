// The native objects behind SYCL's.
#include "runtime/commands/action.hpp"
#include "selection/names.hpp"

#include <sycl/interop_handle.hpp>

#include <algorithm>

namespace falx::runtime {
namespace {

std::string_view name_of(sycl::backend which) {
  return selection::name_of(static_cast<selection::backend>(which));
}

void expect(sycl::backend asked, const platform_impl& platform) {
  if (asked != platform.backend())
    fail(errc::backend_mismatch, "the object belongs to the back end ", name_of(platform.backend()),
         ", not to ", name_of(asked));
}

std::uintptr_t native_of(sycl::backend asked, const device_impl& device) {
  expect(asked, device.platform());
  ur_native_handle_t native = 0;
  FALX_UR(device, urDeviceGetNativeHandle, device.handle(), &native);
  return native;
}

std::uintptr_t native_of(sycl::backend asked, const context_impl& context) {
  expect(asked, context.platform());
  ur_native_handle_t native = 0;
  FALX_UR(context.platform(), urContextGetNativeHandle, context.handle(), &native);
  return native;
}

std::uintptr_t native_of(sycl::backend asked, stream& on) {
  expect(asked, on.device().platform());
  ur_native_handle_t native = 0;
  FALX_UR(on.device(), urQueueGetNativeHandle, on.handle(), nullptr, &native);
  on.expose();
  return native;
}

} // namespace

void host_call::run(stream& on) const {
  function->call(sycl::interop_handle(from_impl, *this, on));
}

} // namespace falx::runtime

namespace sycl {

using namespace ::falx::runtime;

backend interop_handle::get_backend() const noexcept {
  return stream_->device().platform().backend();
}

std::uintptr_t interop_handle::native_memory(backend expected,
                                             const detail::accessor_state* used) const {
  expect(expected, stream_->device().platform());
  const auto found =
      std::ranges::find(call_->memory, used, [](const auto& each) { return each.first.get(); });
  if (found == call_->memory.end())
    fail(errc::invalid, "get_native_mem: the accessor is not bound to the task's command group");
  return detail::to_number(found->second);
}

std::uintptr_t interop_handle::native_queue(backend expected) const {
  return native_of(expected, *stream_);
}
std::uintptr_t interop_handle::native_device(backend expected) const {
  return native_of(expected, stream_->device());
}
std::uintptr_t interop_handle::native_context(backend expected) const {
  return native_of(expected, stream_->context());
}

} // namespace sycl
