#pragma once

#include <sycl/accessor.hpp>
#include <sycl/backend_traits.hpp>

namespace falx::runtime {
struct host_call;
class stream;
} // namespace falx::runtime

namespace sycl {

/// Gives a host task the native objects behind its queue and accessors. Asking for those of another
/// back end throws errc::backend_mismatch.
class FALX_API interop_handle {
public:
  interop_handle(detail::from_impl_t, const falx::runtime::host_call& call,
                 falx::runtime::stream& on)
      : call_(&call), stream_(&on) {}

  backend get_backend() const noexcept;

  template <backend Backend, class T, int Dimensions, access_mode Mode, target Target,
            access::placeholder IsPlaceholder>
  backend_return_t<Backend, buffer<T, Dimensions>>
  get_native_mem(const accessor<T, Dimensions, Mode, Target, IsPlaceholder>& used) const {
    static_assert(Target == target::device || Target == target::constant_buffer,
                  "only an accessor for the device has native memory");
    using result = backend_return_t<Backend, buffer<T, Dimensions>>;
    const std::uintptr_t address = native_memory(Backend, state_of(used));
    if constexpr (Backend == backend::opencl) {
      result natives;
      if (cl_mem native = opencl_memory(state_of(used))) natives.push_back(native);
      if constexpr (std::is_convertible_v<result, void*>)
        natives.address = detail::from_number<void*>(address);
      return natives;
    } else {
      return detail::from_number<result>(address);
    }
  }
  template <backend Backend> backend_return_t<Backend, queue> get_native_queue() const {
    return detail::from_number<backend_return_t<Backend, queue>>(native_queue(Backend));
  }
  template <backend Backend> backend_return_t<Backend, device> get_native_device() const {
    return detail::from_number<backend_return_t<Backend, device>>(native_device(Backend));
  }
  template <backend Backend> backend_return_t<Backend, context> get_native_context() const {
    return detail::from_number<backend_return_t<Backend, context>>(native_context(Backend));
  }

private:
  std::uintptr_t native_memory(backend expected, const detail::accessor_state* used) const;
  /// Over the same memory, for as long as the task lasts. Null if the buffer is empty.
  cl_mem opencl_memory(const detail::accessor_state* used) const;
  std::uintptr_t native_queue(backend expected) const;
  std::uintptr_t native_device(backend expected) const;
  std::uintptr_t native_context(backend expected) const;

  const falx::runtime::host_call* call_;
  falx::runtime::stream* stream_;
};

} // namespace sycl
