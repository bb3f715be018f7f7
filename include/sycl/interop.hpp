// From SYCL objects to a back end's own, and back. Falx never takes ownership of a native object.
// OpenCL's are counted: a SYCL object holds a reference of its own, and get_native gives a new one.
#pragma once

#include <sycl/backend_traits.hpp>
#include <sycl/buffer.hpp>
#include <sycl/queue.hpp>

namespace sycl {
namespace detail {

FALX_API std::uintptr_t native_of(backend expected, const platform& object);
FALX_API std::uintptr_t native_of(backend expected, const device& object);
FALX_API std::uintptr_t native_of(backend expected, const context& object);
FALX_API std::uintptr_t native_of(backend expected, const queue& object);
FALX_API std::uintptr_t native_of(backend expected, const event& object);
FALX_API std::uintptr_t native_of(backend expected, const kernel& object);
FALX_API owned_list<cl_event> opencl_natives_of(const event& object);

FALX_API platform adopt_platform(backend which, std::uintptr_t native);
FALX_API device adopt_device(backend which, std::uintptr_t native);
FALX_API context adopt_context(backend which, std::uintptr_t native,
                               const ref<error_sink>& on_error);
FALX_API queue adopt_queue(backend which, std::uintptr_t native, const context& owner,
                           const ref<error_sink>& on_error);
FALX_API event adopt_event(backend which, std::uintptr_t native, const context& owner);
FALX_API event adopt_opencl_events(list_view<cl_event> natives, const context& owner);
/// The buffer has all whole elements from `native` to the end of its allocation.
FALX_API buffer_base adopt_buffer(backend which, std::uintptr_t native, const context& owner,
                                  const event& available, std::size_t element_bytes);

} // namespace detail

/// Throws errc::backend_mismatch for an object of another back end.
template <backend Backend, class Object>
backend_return_t<Backend, Object> get_native(const Object& object) {
  if constexpr (Backend == backend::opencl && std::is_same_v<Object, event>) {
    const auto natives = detail::opencl_natives_of(object);
    return backend_return_t<Backend, Object>(natives.begin(), natives.end());
  } else {
    return detail::from_number<backend_return_t<Backend, Object>>(
        detail::native_of(Backend, object));
  }
}

template <backend Backend>
platform make_platform(const backend_input_t<Backend, platform>& native) {
  return detail::adopt_platform(Backend, detail::to_number(native));
}

template <backend Backend> device make_device(const backend_input_t<Backend, device>& native) {
  return detail::adopt_device(Backend, detail::to_number(native));
}

template <backend Backend>
context make_context(const backend_input_t<Backend, context>& native,
                     const async_handler& on_error = {}) {
  return detail::adopt_context(Backend, detail::to_number(native), detail::sink_of(on_error));
}

/// The queue is in order.
template <backend Backend>
queue make_queue(const backend_input_t<Backend, queue>& native, const context& owner,
                 const async_handler& on_error = {}) {
  return detail::adopt_queue(Backend, detail::to_number(native), owner, detail::sink_of(on_error));
}

template <backend Backend>
event make_event(const backend_input_t<Backend, event>& native, const context& owner) {
  if constexpr (Backend == backend::opencl)
    return detail::adopt_opencl_events(native, owner);
  else
    return detail::adopt_event(Backend, detail::to_number(native), owner);
}

/// The buffer works in the native memory, and leaves its final contents there.
template <backend Backend, class T, int Dimensions = 1,
          class AllocatorT = buffer_allocator<std::remove_const_t<T>>>
buffer<T, Dimensions, AllocatorT> make_buffer(const detail::native_address<Backend>& native,
                                              const context& owner, const event& available = {}) {
  static_assert(Dimensions == 1, "native memory has one dimension; reinterpret the buffer");
  const detail::buffer_base bytes =
      detail::adopt_buffer(Backend, detail::to_number(native), owner, available, sizeof(T));
  return detail::builder::make<buffer<T, 1, AllocatorT>>(
      bytes, range<1>(bytes.byte_size() / sizeof(T)), AllocatorT());
}

} // namespace sycl
