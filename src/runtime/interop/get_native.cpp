// The native objects behind SYCL's.
#include "runtime/bundles/bundle_impl.hpp"
#include "runtime/interop/opencl/library.hpp"
#include "runtime/queues/event_impl.hpp"
#include "runtime/queues/queue_impl.hpp"

#include <sycl/interop.hpp>
#include <sycl/interop_handle.hpp>

namespace falx::runtime {
namespace {

/// OpenCL's callers release what they get.
template <class Handle> std::uintptr_t given_away(sycl::backend asked, std::uintptr_t native) {
  if (asked == sycl::backend::opencl) opencl::retained(sycl::detail::from_number<Handle>(native));
  return native;
}

std::uintptr_t native_stream(sycl::backend asked, stream& on) {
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

std::uintptr_t detail::native_of(backend expected, const platform& object) {
  const platform_impl& subject = *impl_of(object);
  expect(expected, subject);
  ur_native_handle_t native = 0;
  FALX_UR(subject, urPlatformGetNativeHandle, subject.handle(), &native);
  return native;
}

std::uintptr_t detail::native_of(backend expected, const device& object) {
  return given_away<cl_device_id>(expected, native_handle(expected, *impl_of(object)));
}

std::uintptr_t detail::native_of(backend expected, const context& object) {
  return given_away<cl_context>(expected, native_handle(expected, *impl_of(object)));
}

std::uintptr_t detail::native_of(backend expected, const queue& object) {
  return given_away<cl_command_queue>(expected,
                                      native_stream(expected, impl_of(object)->first_stream()));
}

std::uintptr_t detail::native_of(backend expected, const event& object) {
  event_impl& subject = *impl_of(object);
  if (!subject.home())
    fail(errc::invalid, "the event stands for no submitted command, so it has no native object");
  expect(expected, subject.home()->device().platform());
  ur_native_handle_t native = 0;
  FALX_UR(subject.home()->device(), urEventGetNativeHandle, subject.device_event(), &native);
  return given_away<cl_event>(expected, native);
}

std::uintptr_t detail::native_of(backend expected, const kernel& object) {
  const ref<bundle_impl> bundle = impl_of(object.get_kernel_bundle());
  expect(expected, bundle->context->platform());
  const auto runs_it = [&](const device& each) { return runs_on(id_of(object), each); };
  device_impl& target = *impl_of(*std::ranges::find_if(bundle->devices, runs_it));
  return given_away<cl_kernel>(expected,
                               native_handle(bundle->code_of(id_of(object), target), target));
}

backend interop_handle::get_backend() const noexcept {
  return stream_->device().platform().backend();
}

std::uintptr_t interop_handle::native_memory(backend expected,
                                             const detail::accessor_state* used) const {
  expect(expected, stream_->device().platform());
  const auto found = call_->memory.find(used);
  if (found == call_->memory.end())
    fail(errc::invalid, "get_native_mem: the accessor is not bound to the task's command group");
  return detail::to_number(found->second.data);
}

std::uintptr_t interop_handle::native_queue(backend expected) const {
  return native_stream(expected, *stream_);
}
std::uintptr_t interop_handle::native_device(backend expected) const {
  return native_handle(expected, stream_->device());
}
std::uintptr_t interop_handle::native_context(backend expected) const {
  return native_handle(expected, stream_->context());
}

} // namespace sycl
