// The native types of each back end. They are declared as the vendors' headers declare them, so a
// program may include those before, after or not at all.
#pragma once

#include <sycl/backend.hpp>
#include <sycl/detail/opencl_types.hpp>

#include <cstdint>
#include <type_traits>

struct CUctx_st;
struct CUstream_st;
struct CUevent_st;
struct ihipCtx_t;
struct ihipStream_t;
struct ihipEvent_t;
struct _ze_driver_handle_t;
struct _ze_device_handle_t;
struct _ze_context_handle_t;
struct _ze_event_handle_t;

namespace sycl {

class context;
class device;
class event;
class kernel;
class platform;
class queue;
template <class T, int Dimensions, class Allocator> class buffer;
template <int Dimensions, class Allocator> class sampled_image;
template <int Dimensions, class Allocator> class unsampled_image;
enum class FALX_API bundle_state : int;
template <bundle_state State> class FALX_API kernel_bundle;

namespace detail {

template <backend Backend, class Object> struct native {
  using type = void*;
};

template <backend Backend>
using native_address = std::conditional_t<Backend == backend::cuda, unsigned long long, void*>;

/// A buffer's memory is USM.
template <backend Backend, class T, int Dimensions, class Allocator>
struct native<Backend, buffer<T, Dimensions, Allocator>> {
  using type = native_address<Backend>;
};

/// OpenCL takes one handle for each of these, and gives a list.
template <class Input, class Result> struct opencl_native {
  using type = Result;
  using input = Input;
};
template <class T, int Dimensions, class Allocator>
struct native<backend::opencl, buffer<T, Dimensions, Allocator>>
    : opencl_native<cl_mem, opencl_buffers> {};
template <int Dimensions, class Allocator>
struct native<backend::opencl, sampled_image<Dimensions, Allocator>>
    : opencl_native<cl_mem, std::vector<cl_mem>> {};
template <int Dimensions, class Allocator>
struct native<backend::opencl, unsampled_image<Dimensions, Allocator>>
    : opencl_native<cl_mem, std::vector<cl_mem>> {};
template <bundle_state State>
struct native<backend::opencl, kernel_bundle<State>>
    : opencl_native<cl_program, std::vector<cl_program>> {};

template <class Native, class = void> struct native_input {
  using type = typename Native::type;
};
template <class Native> struct native_input<Native, std::void_t<typename Native::input>> {
  using type = typename Native::input;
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
FALX_NATIVE(opencl, platform, cl_platform_id)
FALX_NATIVE(opencl, device, cl_device_id)
FALX_NATIVE(opencl, context, cl_context)
FALX_NATIVE(opencl, queue, cl_command_queue)
FALX_NATIVE(opencl, event, opencl_events)
FALX_NATIVE(opencl, kernel, cl_kernel)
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
  template <class Object>
  using input_type = typename detail::native_input<detail::native<Backend, Object>>::type;
  template <class Object> using return_type = typename detail::native<Backend, Object>::type;
};

template <backend Backend, class Object>
using backend_input_t = typename backend_traits<Backend>::template input_type<Object>;
template <backend Backend, class Object>
using backend_return_t = typename backend_traits<Backend>::template return_type<Object>;

} // namespace sycl
