// OpenCL's memory objects, both ways. Falx's buffers are USM, which a cl_mem can name but which
// cannot name a cl_mem. So one that Falx gives is a view, and one that it is given is copied.
#include "runtime/buffers/buffer_impl.hpp"
#include "runtime/buffers/host_access.hpp"
#include "runtime/interop/opencl/library.hpp"
#include "runtime/queues/event_impl.hpp"
#include "runtime/scheduler/schedule.hpp"

#include <sycl/interop_handle.hpp>
#include <sycl/opencl_interop.hpp>

namespace falx::runtime::opencl {
namespace {

cl_mem_object_type type_of(cl_mem native) {
  return ask<cl_mem_object_type>(api().clGetMemObjectInfo, native, CL_MEM_TYPE);
}

void expect_memory(cl_mem native, const context_impl& owner, cl_mem_object_type type,
                   const char* kind) {
  expect(sycl::backend::opencl, owner.platform());
  expect_context(type_of(native) == type
                     ? ask<cl_context>(api().clGetMemObjectInfo, native, CL_MEM_CONTEXT)
                     : nullptr,
                 owner, kind);
}

std::array<std::size_t, 3> sides_of_image(cl_mem native) {
  const auto side = [&](cl_image_info query) {
    return std::max<std::size_t>(ask<std::size_t>(api().clGetImageInfo, native, query), 1);
  };
  return {side(CL_IMAGE_WIDTH), side(CL_IMAGE_HEIGHT), side(CL_IMAGE_DEPTH)};
}

sycl::image_format format_of_image(cl_mem native) {
  const auto [order, type] = ask<cl_image_format>(api().clGetImageInfo, native, CL_IMAGE_FORMAT);
  if (order == CL_BGRA && type == CL_UNORM_INT8) return sycl::image_format::b8g8r8a8_unorm;
  constexpr std::array<cl_channel_type, 10> in_order_of_formats{
      CL_UNORM_INT8,    CL_UNORM_INT16,    CL_SIGNED_INT8,    CL_SIGNED_INT16, CL_SIGNED_INT32,
      CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_UNSIGNED_INT32, CL_HALF_FLOAT,   CL_FLOAT};
  const auto* const found = std::ranges::find(in_order_of_formats, type);
  if (order != CL_RGBA || found == in_order_of_formats.end())
    fail(errc::invalid, "the OpenCL image has a format that sycl::image_format lacks");
  return static_cast<sycl::image_format>(found - in_order_of_formats.begin());
}

/// OpenCL makes such a buffer share the memory of the USM that it is given. The caller owns it.
cl_mem view_of(const context_impl& owner, void* data, std::size_t bytes) {
  cl_int status = CL_SUCCESS;
  cl_mem made = api().clCreateBuffer(handle_of(owner), CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                                     bytes, data, &status);
  check(status, "clCreateBuffer", errc::memory_allocation);
  return made;
}

/// The object that a buffer was copied from, and where its final contents go.
class foreign_memory final : public sycl::detail::final_data {
public:
  foreign_memory(cl_mem native, const context_impl& owner) : memory(share(native)) {
    cl_int status = CL_SUCCESS;
    cl_command_queue made = api().clCreateCommandQueue(
        handle_of(owner), handle_of(*owner.devices().front()), 0, &status);
    check(status, "clCreateCommandQueue");
    queue_ = make_ref<held<cl_command_queue>>(made);
  }

  void read(void* to, std::size_t bytes) const {
    transfer(api().clEnqueueReadBuffer, api().clEnqueueReadImage, to, bytes);
  }
  void write(const void* from, std::size_t bytes) override {
    transfer(api().clEnqueueWriteBuffer, api().clEnqueueWriteImage, from, bytes);
    // Intel's runtime returns from a blocking write before other queues can see it.
    check(api().clFinish(queue_->handle), "clFinish");
  }

  const ref<held<cl_mem>> memory;

private:
  void transfer(auto for_buffer, auto for_image, auto* host, std::size_t bytes) const {
    constexpr std::array<std::size_t, 3> start{};
    cl_mem native = memory->handle;
    check(type_of(native) == CL_MEM_OBJECT_BUFFER
              ? for_buffer(queue_->handle, native, CL_TRUE, 0, bytes, host, 0, nullptr, nullptr)
              : for_image(queue_->handle, native, CL_TRUE, start.data(),
                          sides_of_image(native).data(), 0, 0, host, 0, nullptr, nullptr),
          "copying a cl_mem", errc::runtime);
  }

  ref<held<cl_command_queue>> queue_;
};

} // namespace
} // namespace falx::runtime::opencl

namespace sycl {

using namespace ::falx::runtime;

std::size_t detail::bytes_of_opencl_buffer(cl_mem native, const context& owner) {
  using namespace ::falx::runtime::opencl;
  expect_memory(native, *impl_of(owner), CL_MEM_OBJECT_BUFFER, "buffer");
  return ask<std::size_t>(api().clGetMemObjectInfo, native, CL_MEM_SIZE);
}

detail::image_layout detail::layout_of_opencl_image(cl_mem native, const context& owner,
                                                    int dimensions) {
  using namespace ::falx::runtime::opencl;
  constexpr cl_mem_object_type types[] = {CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D,
                                          CL_MEM_OBJECT_IMAGE3D};
  expect_memory(native, *impl_of(owner), types[dimensions - 1], "image with these dimensions");
  return {format_of_image(native), dimensions, sides_of_image(native).data(), nullptr};
}

void detail::copy_opencl_memory(const buffer_base& to, cl_mem native, const context& owner,
                                const event& available) {
  using namespace ::falx::runtime::opencl;
  context_impl& home = *impl_of(owner);
  buffer_impl& buffer = *impl_of(to);
  const auto origin = make_ref<foreign_memory>(native, home);
  buffer.origin = origin.get();
  buffer.set_final_data(origin.get());
  if (buffer.end == 0) return;
  const auto fill = make_ref<host_call>();
  fill->function = make_host_function([origin, data = buffer.memory->host_copy(),
                                       bytes = buffer.end] { origin->read(data, bytes); });
  buffer.memory->await_contents(schedule(*private_stream(home, home.devices().front()),
                                         {host_action{fill}}, {&impl_of(available)->end(), 1}));
}

owned_list<cl_mem> detail::opencl_natives_of(const buffer_base& object, bool is_image) {
  using namespace ::falx::runtime::opencl;
  const buffer_impl& buffer = *impl_of(object);
  storage& memory = *buffer.memory;
  std::vector<cl_mem> natives;
  if (buffer.origin) {
    auto& origin = static_cast<foreign_memory&>(*buffer.origin);
    if (memory.written()) {
      const host_access turn(memory, {0, buffer.end, on_host, false, false});
      origin.write(memory.host_copy(), buffer.end);
    }
    natives.push_back(retained(origin.memory->handle));
  } else if (!is_image && buffer.begin != buffer.end) {
    for (const auto& [owner, data] : memory.device_copies())
      if (owner->platform().backend() == backend::opencl)
        natives.push_back(view_of(*owner, data + buffer.begin, buffer.end - buffer.begin));
  }
  return natives;
}

cl_mem interop_handle::opencl_memory(const detail::accessor_state* used) const {
  using namespace ::falx::runtime::opencl;
  const host_call::buffer_memory& memory = call_->memory.at(used);
  if (memory.bytes == 0) return nullptr;
  if (!memory.native)
    memory.native = new held<cl_mem>(view_of(stream_->context(), memory.data, memory.bytes));
  return static_cast<held<cl_mem>&>(*memory.native).handle;
}

} // namespace sycl
