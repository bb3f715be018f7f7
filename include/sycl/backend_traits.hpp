// The native types of each back end. They are declared as the vendors' headers declare them, so a
// program may include those before, after or not at all.
#pragma once

#include <sycl/backend.hpp>

#include <cstdint>
#include <type_traits>

struct CUctx_st;
struct CUstream_st;
struct CUevent_st;
struct ihipCtx_t;
struct ihipStream_t;
struct ihipEvent_t;
struct _cl_platform_id;
struct _cl_device_id;
struct _cl_context;
struct _cl_command_queue;
struct _cl_event;
struct _ze_driver_handle_t;
struct _ze_device_handle_t;
struct _ze_context_handle_t;
struct _ze_event_handle_t;

namespace sycl {

class context;
class device;
class event;
class platform;
class queue;
template <class T, int Dimensions, class Allocator> class buffer;

namespace detail {

template <backend Backend, class Object> struct native {
  using type = void*;
};

/// A buffer's memory is USM on every back end.
template <backend Backend, class T, int Dimensions, class Allocator>
struct native<Backend, buffer<T, Dimensions, Allocator>> {
  using type = std::conditional_t<Backend == backend::cuda, unsigned long long, void*>;
};

#define FALX_NATIVE(which, object, native_type)                                                    \
  template <> struct native<backend::which, object> {                                              \
    using type = native_type;                                                                      \
  };
FALX_NATIVE(cuda, device, int)
FALX_NATIVE(cuda, context, CUctx_st*)
FALX_NATIVE(cuda, queue, CUstream_st*)
FALX_NATIVE(cuda, event, CUevent_st*)
FALX_NATIVE(hip, device, int)
FALX_NATIVE(hip, context, ihipCtx_t*)
FALX_NATIVE(hip, queue, ihipStream_t*)
FALX_NATIVE(hip, event, ihipEvent_t*)
FALX_NATIVE(opencl, platform, _cl_platform_id*)
FALX_NATIVE(opencl, device, _cl_device_id*)
FALX_NATIVE(opencl, context, _cl_context*)
FALX_NATIVE(opencl, queue, _cl_command_queue*)
FALX_NATIVE(opencl, event, _cl_event*)
FALX_NATIVE(level_zero, platform, _ze_driver_handle_t*)
FALX_NATIVE(level_zero, device, _ze_device_handle_t*)
FALX_NATIVE(level_zero, context, _ze_context_handle_t*)
FALX_NATIVE(level_zero, event, _ze_event_handle_t*)
#undef FALX_NATIVE

/// The library passes every native object as a number.
template <class Native> Native from_number(std::uintptr_t number) {
  if constexpr (std::is_pointer_v<Native>)
    return reinterpret_cast<Native>(number);
  else
    return static_cast<Native>(number);
}

template <class Native> std::uintptr_t to_number(Native object) {
  if constexpr (std::is_pointer_v<Native>)
    return reinterpret_cast<std::uintptr_t>(object);
  else
    return static_cast<std::uintptr_t>(object);
}

} // namespace detail

template <backend Backend> class backend_traits {
public:
  template <class Object> using input_type = typename detail::native<Backend, Object>::type;
  template <class Object> using return_type = input_type<Object>;
};

template <backend Backend, class Object>
using backend_input_t = typename backend_traits<Backend>::template input_type<Object>;
template <backend Backend, class Object>
using backend_return_t = typename backend_traits<Backend>::template return_type<Object>;

} // namespace sycl
