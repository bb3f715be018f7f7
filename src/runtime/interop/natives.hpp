// What the files of interop share.
#pragma once

#include "runtime/queues/queue_impl.hpp"
#include "selection/names.hpp"

namespace falx::runtime {

inline std::string_view name_of(sycl::backend which) {
  return selection::name_of(static_cast<selection::backend>(which));
}

inline void expect(sycl::backend asked, const platform_impl& platform) {
  if (asked != platform.backend())
    fail(errc::backend_mismatch, "the object belongs to the back end ", name_of(platform.backend()),
         ", not to ", name_of(asked));
}

inline std::uintptr_t native_handle(sycl::backend asked, const device_impl& device) {
  expect(asked, device.platform());
  ur_native_handle_t native = 0;
  FALX_UR(device, urDeviceGetNativeHandle, device.handle(), &native);
  return native;
}

inline std::uintptr_t native_handle(sycl::backend asked, const context_impl& context) {
  expect(asked, context.platform());
  send_held_launches(); // The program may be about to wait for all the context's work.
  ur_native_handle_t native = 0;
  FALX_UR(context.platform(), urContextGetNativeHandle, context.handle(), &native);
  return native;
}

inline std::uintptr_t native_handle(const general_kernel& code, const device_impl& device) {
  ur_native_handle_t native = 0;
  FALX_UR(device, urKernelGetNativeHandle, code.handle, &native);
  return native;
}

inline ref<stream> private_stream(context_impl& owner, const ref<device_impl>& target) {
  return &make_ref<queue_impl>(&owner, target, nullptr, sycl::property_list())->first_stream();
}

} // namespace falx::runtime
