// OpenCL's own objects, both ways.
#include "harness/every_device.hpp"

#include <sycl/backend/opencl.hpp>

#include <numeric>

namespace {

using sycl::bundle_state;
constexpr sycl::backend cl = sycl::backend::opencl;

constexpr const char* scale_source = R"(
  int twice(int value);
  kernel void scale(global int* data, local int* tile, int add) {
    const size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    tile[get_local_id(0)] = data[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[i] = twice(tile[get_local_size(0) - 1 - get_local_id(0)]) + add;
  })";
constexpr const char* twice_source = "int twice(int value) { return 2 * value; }";
constexpr const char* fill_source =
    "kernel void fill(global int* to, int value) { to[get_global_id(0)] = value; }";

class opencl_interop : public falx::test::on_device {
protected:
  void SetUp() override {
    if (device.get_backend() != cl) GTEST_SKIP() << "the device is not OpenCL's";
    native_context = sycl::get_native<cl>(context);
    native_queue = sycl::get_native<cl>(queue);
  }
  ~opencl_interop() override {
    for (cl_program each : programs) clReleaseProgram(each);
    if (native_queue) clReleaseCommandQueue(native_queue);
    if (native_context) clReleaseContext(native_context);
  }

  cl_program program_of(const char* source) {
    return programs.emplace_back(
        clCreateProgramWithSource(native_context, 1, &source, nullptr, nullptr));
  }
  cl_mem memory_of(std::vector<int> values) const {
    return clCreateBuffer(native_context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(int),
                          values.data(), nullptr);
  }
  std::vector<int> read(cl_mem memory, std::size_t count) const {
    std::vector<int> values(count);
    clEnqueueReadBuffer(native_queue, memory, CL_TRUE, 0, count * sizeof(int), values.data(), 0,
                        nullptr, nullptr);
    return values;
  }

  sycl::context context = queue.get_context();
  cl_context native_context = nullptr;
  cl_command_queue native_queue = nullptr;
  std::vector<cl_program> programs;
};
INSTANTIATE_TEST_SUITE_P(on, opencl_interop,
                         testing::Range<std::size_t>(0, sycl::device::get_devices().size()),
                         falx::test::device_label);

TEST_P(opencl_interop, get_native_gives_a_reference_that_outlives_the_object) {
  cl_command_queue kept = sycl::get_native<cl>(sycl::queue(context, device));
  EXPECT_GE(sycl::opencl::get_reference_count(kept), 1);
  EXPECT_EQ(clFinish(kept), CL_SUCCESS);
  EXPECT_EQ(clReleaseCommandQueue(kept), CL_SUCCESS);
  EXPECT_TRUE(sycl::opencl::has_extension(device, "cl_khr_byte_addressable_store"));
  EXPECT_FALSE(sycl::opencl::has_extension(device.get_platform(), "cl_khr"));
}

TEST_P(opencl_interop, programs_are_compiled_and_linked_through_bundles) {
  const auto input =
      sycl::make_kernel_bundle<cl, bundle_state::input>(program_of(scale_source), context);
  const auto library =
      sycl::make_kernel_bundle<cl, bundle_state::object>(program_of(twice_source), context);
  const auto linked = sycl::link({sycl::compile(input), library});
  ASSERT_EQ(linked.get_kernel_ids().size(), 1);
  const sycl::kernel kernel = linked.get_kernel(linked.get_kernel_ids().front());
  EXPECT_EQ(kernel.get_info<sycl::info::kernel::num_args>(), 3);
  EXPECT_GE(kernel.get_info<sycl::info::kernel_device_specific::work_group_size>(device), 2);

  std::vector<int> values{0, 1, 2, 3, 4, 5, 6, 7};
  {
    sycl::buffer data(values);
    queue.submit([&](sycl::handler& group) {
      group.set_args(sycl::accessor(data, group), sycl::local_accessor<int>(4, group), 100);
      group.parallel_for(sycl::nd_range<2>({2, 4}, {1, 4}), kernel);
    });
  }
  EXPECT_EQ(values, (std::vector{106, 104, 102, 100, 114, 112, 110, 108}));

  const std::vector<cl_program> natives = sycl::get_native<cl>(linked);
  ASSERT_EQ(natives.size(), 1);
  programs.push_back(natives.front());
  EXPECT_SYCL_ERROR((sycl::make_kernel_bundle<cl, bundle_state::object>(natives.front(), context)),
                    invalid, "beyond");
}

TEST_P(opencl_interop, a_program_that_does_not_compile_gives_its_log_and_code) {
  try {
    sycl::opencl::create_bundle<bundle_state::executable>(
        context, {device}, {program_of("kernel void f() { nonsense; }")});
    ADD_FAILURE() << "it compiled";
  } catch (const sycl::exception& failure) {
    EXPECT_EQ(failure.code(), sycl::errc::build);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "nonsense", failure.what());
    EXPECT_EQ(sycl::opencl::get_error_code(failure), CL_COMPILE_PROGRAM_FAILURE);
  }
  EXPECT_EQ(sycl::opencl::get_error_code(sycl::exception(sycl::errc::invalid)), CL_SUCCESS);
}

TEST_P(opencl_interop, a_kernel_takes_usm_or_a_cl_mem_and_keeps_what_was_set) {
  cl_program program = program_of(fill_source);
  clBuildProgram(program, 0, nullptr, "", nullptr, nullptr);
  cl_kernel native = clCreateKernel(program, "fill", nullptr);
  cl_mem memory = memory_of({0, 0});
  clSetKernelArg(native, 0, sizeof(cl_mem), static_cast<void*>(&memory));
  const sycl::kernel kernel = sycl::make_kernel<cl>(native, context);
  EXPECT_EQ(sycl::get_native<cl>(kernel), native);
  clReleaseKernel(native);
  clReleaseKernel(native);

  const auto launch = [&](auto... first) {
    return [&, first...](int index, auto value) {
      queue
          .submit([&](sycl::handler& group) {
            group.set_args(first...);
            group.set_arg(index, value);
            group.parallel_for(2, kernel);
          })
          .wait_and_throw();
    };
  };
  launch()(1, 7);
  EXPECT_EQ(read(memory, 2), (std::vector{7, 7}));
  int* const usm = shared<int>(2);
  launch(usm)(1, 8);
  EXPECT_EQ(usm[1], 8);
  launch(memory)(1, 9);
  EXPECT_EQ(read(memory, 2), (std::vector{9, 9}));
  EXPECT_SYCL_ERROR(launch()(2, 0), kernel_argument, "no argument 2");
  EXPECT_SYCL_ERROR(launch()(1, 'x'), kernel_argument, "CL_INVALID_ARG_SIZE");
  clReleaseMemObject(memory);
}

TEST_P(opencl_interop, a_buffer_follows_a_user_event_and_returns_its_contents) {
  cl_mem memory = memory_of({0, 0, 0});
  cl_event gate = clCreateUserEvent(native_context, nullptr);
  const sycl::event available = sycl::make_event<cl>({gate}, context);
  EXPECT_EQ(sycl::get_native<cl>(available), std::vector{gate});
  clReleaseEvent(gate);
  {
    sycl::buffer<int> data = sycl::make_buffer<cl, int>(memory, context, available);
    ASSERT_EQ(data.size(), 3);
    queue.submit([&](sycl::handler& group) {
      const sycl::accessor values(data, group);
      group.parallel_for(3, [=](int i) { values[i] *= 2; });
    });
    const int late[] = {1, 2, 3};
    clEnqueueWriteBuffer(native_queue, memory, CL_TRUE, 0, sizeof late, late, 0, nullptr, nullptr);
    clFinish(native_queue);
    clSetUserEventStatus(gate, CL_COMPLETE);
  }
  EXPECT_EQ(read(memory, 3), (std::vector{2, 4, 6}));
  EXPECT_SYCL_ERROR((sycl::make_buffer<cl, int>(memory, sycl::context(device))), invalid,
                    "no buffer of the context");
  clReleaseEvent(gate);
  clReleaseMemObject(memory);
}

TEST_P(opencl_interop, a_host_task_writes_a_buffer_through_its_cl_mem) {
  std::vector<int> values(256, 1);
  {
    sycl::buffer data(values);
    sycl::buffer half(data, sycl::id<1>(128), sycl::range<1>(128));
    queue
        .submit([&](sycl::handler& group) {
          const sycl::accessor used(half, group);
          group.host_task([=](const sycl::interop_handle& native) {
            const std::vector<cl_mem> memory = native.get_native_mem<cl>(used);
            const int five = 5;
            clEnqueueFillBuffer(native.get_native_queue<cl>(), memory.at(0), &five, sizeof five, 0,
                                2 * sizeof five, 0, nullptr, nullptr);
            clFinish(native.get_native_queue<cl>());
          });
        })
        .wait_and_throw();
    // A device that works in host memory has no copy to view.
    for (cl_mem view : sycl::get_native<cl>(half)) {
      EXPECT_EQ(read(view, 3), (std::vector{5, 5, 1}));
      clReleaseMemObject(view);
    }
  }
  EXPECT_EQ(std::accumulate(values.begin(), values.end(), 0), 264);
  EXPECT_EQ(values[129], 5);
}

TEST_P(opencl_interop, images_are_read_and_written_back) {
  std::array<std::uint8_t, 16> texels{};
  std::iota(texels.begin(), texels.end(), 0);
  const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
  const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 2, 2};
  cl_mem memory =
      clCreateImage(native_context, CL_MEM_COPY_HOST_PTR, &format, &shape, texels.data(), nullptr);
  if (!memory) GTEST_SKIP() << "the driver has no images";
  {
    auto in = sycl::make_sampled_image<cl, 2>(memory, context,
                                              {sycl::addressing_mode::clamp_to_edge,
                                               sycl::coordinate_normalization_mode::unnormalized,
                                               sycl::filtering_mode::nearest});
    auto out = sycl::make_unsampled_image<cl, 2>(memory, context);
    queue.submit([&](sycl::handler& group) {
      const auto from = in.get_access<sycl::uint4>(group);
      const auto to = out.get_access<sycl::uint4>(group);
      group.single_task([=] { to.write(sycl::int2(0, 0), from.read(sycl::float2(9, 9))); });
    });
  }
  const std::size_t start[3] = {}, extent[] = {2, 2, 1};
  clEnqueueReadImage(native_queue, memory, CL_TRUE, start, extent, 0, 0, texels.data(), 0, nullptr,
                     nullptr);
  EXPECT_EQ(std::vector<int>(texels.begin(), texels.begin() + 5), (std::vector{12, 13, 14, 15, 4}));
  EXPECT_SYCL_ERROR((sycl::make_unsampled_image<cl, 3>(memory, context)), invalid, "dimensions");
  clReleaseMemObject(memory);
}

TEST_P(opencl_interop, the_types_of_release_0_1_still_serve) {
  int* const usm = sycl::malloc_device<int>(2, queue);
  {
    sycl::buffer<int> data = sycl::make_buffer<cl, int>(usm, context);
    cl_event native = sycl::get_native<cl>(queue.fill(usm, 3, 2));
    auto deduced = sycl::get_native<cl>(sycl::make_event<cl>(native, context));
    EXPECT_EQ(clWaitForEvents(1, &deduced), CL_SUCCESS);
    clReleaseEvent(deduced);
    clReleaseEvent(native);
    queue.submit([&](sycl::handler& group) {
      const sycl::accessor used(data, group);
      group.host_task([=](const sycl::interop_handle& handle) {
        const void* const address = handle.get_native_mem<cl>(used);
        EXPECT_EQ(address, usm);
        EXPECT_EQ(static_cast<int*>(handle.get_native_mem<cl>(used)), usm);
      });
    });
  }
  sycl::free(usm, queue);
}

} // namespace
