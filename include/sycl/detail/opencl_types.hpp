// OpenCL's types that SYCL's interface names. They are declared as OpenCL's header declares them,
// which a program needs only if it calls OpenCL itself.
#pragma once

#include <sycl/detail/export.hpp>

#include <cstdint>
#include <vector>

#if __has_include(<CL/cl.h>)
#define SYCL_BACKEND_OPENCL 1
#endif

// NOLINTBEGIN(bugprone-reserved-identifier)
using cl_platform_id = struct _cl_platform_id*;
using cl_device_id = struct _cl_device_id*;
using cl_context = struct _cl_context*;
using cl_command_queue = struct _cl_command_queue*;
using cl_event = struct _cl_event*;
using cl_mem = struct _cl_mem*;
using cl_program = struct _cl_program*;
using cl_kernel = struct _cl_kernel*;
using cl_sampler = struct _cl_sampler*;
// NOLINTEND(bugprone-reserved-identifier)
using cl_int = std::int32_t;
using cl_uint = std::uint32_t;
using cl_bool = cl_uint;

namespace sycl::detail {

// The standard gives an event and a buffer a vector of handles. Release 0.1 gave a cl_event and a
// USM pointer, so these are vectors that also pass for those. DPC++'s macro asks for plain vectors.
#ifdef SYCL2020_CONFORMANT_APIS
using opencl_events = std::vector<cl_event>;
using opencl_buffers = std::vector<cl_mem>;
#else
template <class Handle> struct FALX_HOLDS_STD event_list : std::vector<Handle> {
  using std::vector<Handle>::vector;
  event_list(const std::vector<Handle>& events) : std::vector<Handle>(events) {}
  event_list(Handle only) : std::vector<Handle>{only} {}

  operator Handle() const { return this->empty() ? nullptr : this->front(); }
  const Handle* operator&() const { return this->data(); }
};

template <class Handle> struct FALX_HOLDS_STD memory_list : std::vector<Handle> {
  using std::vector<Handle>::vector;

  operator void*() const { return address; }
  template <class T> explicit operator T*() const { return static_cast<T*>(address); }

  /// Only interop_handle sets it.
  void* address = nullptr;
};

using opencl_events = event_list<cl_event>;
using opencl_buffers = memory_list<cl_mem>;
#endif

} // namespace sycl::detail
