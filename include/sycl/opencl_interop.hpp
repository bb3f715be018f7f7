// What only the OpenCL back end has: programs, kernels and memory objects, both ways.
#pragma once

#include <sycl/image.hpp>
#include <sycl/interop.hpp>

namespace sycl {
namespace detail {

template <backend Backend> using if_opencl = only_if<Backend == backend::opencl>;

FALX_API owned_list<cl_program> opencl_natives_of(const bundle_base& object);
FALX_API owned_list<cl_mem> opencl_natives_of(const buffer_base& object, bool is_image);

/// Throws `on_failure` if the driver cannot bring the programs to that state.
FALX_API ref<falx::runtime::bundle_impl>
adopt_opencl_programs(bundle_state state, const context& owner, list_view<device> devices,
                      list_view<cl_program> programs, errc on_failure);
FALX_API executable_bundle adopt_opencl_kernels(const context& owner, list_view<device> devices,
                                                list_view<cl_kernel> kernels);

/// Each throws errc::invalid for another kind of memory object.
FALX_API std::size_t bytes_of_opencl_buffer(cl_mem native, const context& owner);
FALX_API image_layout layout_of_opencl_image(cl_mem native, const context& owner, int dimensions);
/// Fills a new buffer from the object once `available` has passed. If it is then written, its final
/// contents go back there.
FALX_API void copy_opencl_memory(const buffer_base& to, cl_mem native, const context& owner,
                                 const event& available);

FALX_API bool has_opencl_extension(const platform& subject, list_view<char> name);
FALX_API bool has_opencl_extension(const device& subject, list_view<char> name);
#define FALX_COUNTED(handle) FALX_API cl_uint opencl_references_to(handle object);
FALX_COUNTED(cl_device_id)
FALX_COUNTED(cl_context)
FALX_COUNTED(cl_command_queue)
FALX_COUNTED(cl_event)
FALX_COUNTED(cl_mem)
FALX_COUNTED(cl_program)
FALX_COUNTED(cl_kernel)
FALX_COUNTED(cl_sampler)
#undef FALX_COUNTED

template <int Dimensions, class Make>
auto image_from_opencl(cl_mem native, const context& owner, const event& available, Make make) {
  const image_layout layout = layout_of_opencl_image(native, owner, Dimensions);
  range<Dimensions> extent;
  for (int d = 0; d < Dimensions; ++d) extent[d] = layout.size[d];
  auto image = make(layout.format, extent);
  copy_opencl_memory(bytes_of_image(image), native, owner, available);
  return image;
}

} // namespace detail

/// For Falx's own kernels, it compiles the code that assumes nothing of a launch.
template <backend Backend, bundle_state State, detail::if_opencl<Backend> = 0>
backend_return_t<Backend, kernel_bundle<State>> get_native(const kernel_bundle<State>& bundle) {
  return detail::opencl_natives_of(bundle);
}

template <backend Backend, class T, int Dimensions, class AllocatorT,
          detail::if_opencl<Backend> = 0>
backend_return_t<Backend, buffer<T, Dimensions, AllocatorT>>
get_native(const buffer<T, Dimensions, AllocatorT>& memory) {
  const auto natives = detail::opencl_natives_of(memory, false);
  return backend_return_t<Backend, buffer<T, Dimensions, AllocatorT>>(natives.begin(),
                                                                      natives.end());
}

template <backend Backend, int Dimensions, class AllocatorT, detail::if_opencl<Backend> = 0>
backend_return_t<Backend, sampled_image<Dimensions, AllocatorT>>
get_native(const sampled_image<Dimensions, AllocatorT>& image) {
  return detail::opencl_natives_of(bytes_of_image(image), true);
}

template <backend Backend, int Dimensions, class AllocatorT, detail::if_opencl<Backend> = 0>
backend_return_t<Backend, unsampled_image<Dimensions, AllocatorT>>
get_native(const unsampled_image<Dimensions, AllocatorT>& image) {
  return detail::opencl_natives_of(bytes_of_image(image), true);
}

template <backend Backend, bundle_state State, detail::if_opencl<Backend> = 0>
kernel_bundle<State> make_kernel_bundle(cl_program native, const context& owner) {
  return {detail::from_impl, detail::adopt_opencl_programs(State, owner, owner.get_devices(),
                                                           {&native, 1}, errc::invalid)};
}

template <backend Backend, detail::if_opencl<Backend> = 0>
kernel make_kernel(cl_kernel native, const context& owner) {
  const detail::executable_bundle bundle =
      detail::adopt_opencl_kernels(owner, owner.get_devices(), {&native, 1});
  return bundle.get_kernel(bundle.get_kernel_ids().front());
}

/// The buffer works in a copy.
template <backend Backend, class T, int Dimensions = 1,
          class AllocatorT = buffer_allocator<std::remove_const_t<T>>, class Native,
          detail::only_if<Backend == backend::opencl && std::is_same_v<Native, cl_mem>> = 0>
buffer<T, Dimensions, AllocatorT> make_buffer(Native native, const context& owner,
                                              const event& available = {}) {
  static_assert(Dimensions == 1, "native memory has one dimension; reinterpret the buffer");
  buffer<T, 1, AllocatorT> made(
      range<1>(detail::bytes_of_opencl_buffer(native, owner) / sizeof(T)));
  detail::copy_opencl_memory(made, native, owner, available);
  return made;
}

template <backend Backend, int Dimensions = 1, class AllocatorT = image_allocator,
          detail::if_opencl<Backend> = 0>
unsampled_image<Dimensions, AllocatorT> make_unsampled_image(cl_mem native, const context& owner,
                                                             const event& available = {}) {
  return detail::image_from_opencl<Dimensions>(
      native, owner, available, [](image_format format, auto extent) {
        return unsampled_image<Dimensions, AllocatorT>(format, extent);
      });
}

template <backend Backend, int Dimensions = 1, class AllocatorT = image_allocator,
          detail::if_opencl<Backend> = 0>
sampled_image<Dimensions, AllocatorT> make_sampled_image(cl_mem native, const context& owner,
                                                         image_sampler sampler,
                                                         const event& available = {}) {
  return detail::image_from_opencl<Dimensions>(
      native, owner, available, [&](image_format format, auto extent) {
        return sampled_image<Dimensions, AllocatorT>(std::shared_ptr<const void>(), format, sampler,
                                                     extent);
      });
}

namespace opencl {

template <bundle_state State>
FALX_USES_STD kernel_bundle<State> create_bundle(const context& owner,
                                                 const std::vector<device>& devices,
                                                 const std::vector<cl_program>& programs) {
  return {detail::from_impl,
          detail::adopt_opencl_programs(State, owner, devices, programs, errc::build)};
}

template <class = void>
FALX_USES_STD kernel_bundle<bundle_state::executable>
create_bundle(const context& owner, const std::vector<device>& devices,
              const std::vector<cl_kernel>& kernels) {
  return detail::adopt_opencl_kernels(owner, devices, kernels);
}

/// For a platform or a device.
template <class Subject>
FALX_USES_STD bool has_extension(const Subject& subject, const std::string& name) {
  return detail::has_opencl_extension(subject, name);
}

template <class Handle>::cl_uint get_reference_count(Handle object) {
  return detail::opencl_references_to(object);
}

/// CL_SUCCESS unless a call of OpenCL's caused the exception.
inline ::cl_int get_error_code(const exception& failure) { return detail::opencl_code_of(failure); }

} // namespace opencl
} // namespace sycl
