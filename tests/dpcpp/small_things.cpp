#include "harness/every_device.hpp"

namespace {

namespace ext = sycl::ext::oneapi::experimental;

static_assert(std::is_same_v<sycl::cl_float4, sycl::float4> && std::is_same_v<sycl::cl_int, int>);

FALX_DEVICE_SUITE(dpcpp_extras);

TEST_P(dpcpp_extras, atomics_of_sixteen_bits_leave_their_neighbours_alone) {
  if (!device.has(sycl::aspect::fp16)) GTEST_SKIP() << "the device has no half";
  auto* const halves = shared<sycl::half>(4);
  auto* const shorts = shared<short>(2);
  halves[0] = 7;
  queue
      .parallel_for(256,
                    [=](sycl::id<1> i) {
                      constexpr auto order = sycl::memory_order::relaxed;
                      constexpr auto scope = sycl::memory_scope::device;
                      sycl::atomic_ref<sycl::half, order, scope>{halves[1 + i % 2]} += 1;
                      sycl::atomic_ref<sycl::half, order, scope>{halves[3]}.fetch_min(-int(i));
                      sycl::atomic_ref<short, order, scope> { shorts[0] }
                      --;
                      sycl::atomic_ref<short, order, scope>{shorts[1]}.fetch_max(short(i - 9));
                    })
      .wait();
  EXPECT_EQ(std::vector<float>(halves, halves + 4), (std::vector<float>{7, 128, 128, -255}));
  EXPECT_EQ(std::vector(shorts, shorts + 2), (std::vector<short>{-256, 246}));
}

TEST_P(dpcpp_extras, a_kernel_and_the_host_see_one_architecture) {
  using enum ext::architecture;
  int* const taken = shared<int>(2);
  queue
      .single_task([=] {
        ext::if_architecture_is<intel_gpu_pvc, x86_64>([&] { taken[0] = 1; })
            .else_if_architecture_is_lt<nvidia_gpu_sm_90>([&] { taken[0] = 2; })
            .else_if_architecture_is<ext::arch_category::nvidia_gpu>([&] { taken[0] = 3; })
            .otherwise([&] { taken[0] = 4; });
        ext::if_architecture_is_between<nvidia_gpu_sm_70, nvidia_gpu_sm_121>([&] { taken[1] = 1; });
      })
      .wait();
  const bool is_nvidia = device.ext_oneapi_architecture_is(ext::arch_category::nvidia_gpu);
  EXPECT_EQ(is_nvidia, device.get_backend() == sycl::backend::cuda);
  EXPECT_EQ(device.ext_oneapi_architecture_is(x86_64), device.is_cpu());
  const bool is_older = device.get_info<ext::info::device::architecture>() < nvidia_gpu_sm_90;
  EXPECT_EQ(taken[0], device.is_cpu() ? 1 : is_nvidia ? 3 - is_older : 4);
  EXPECT_EQ(taken[1], is_nvidia);
}

TEST_P(dpcpp_extras, native_tanh_is_close_everywhere) {
  constexpr std::array<float, 8> inputs{-100, -2, -0.07F, -1e-6F, 0.06F, 0.5F, 9, 1e30F};
  float* const out = shared<float>(inputs.size());
  queue
      .parallel_for(inputs.size(),
                    [=](sycl::id<1> i) { out[i] = ext::native::tanh(sycl::float2(inputs[i])).y(); })
      .wait();
  for (std::size_t i = 0; i < inputs.size(); ++i)
    EXPECT_NEAR(out[i] / std::tanh(inputs[i]), 1, 1e-4) << inputs[i];
}

TEST_P(dpcpp_extras, older_spellings_mean_what_the_new_ones_do) {
  sycl::buffer<sycl::float4> result(1);
  queue.submit([&](sycl::handler& group) {
    const sycl::ext::oneapi::accessor_property_list promises{sycl::ext::oneapi::no_alias,
                                                             sycl::no_init};
    const sycl::accessor out(result, group, sycl::write_only, promises);
    EXPECT_TRUE(out.has_property<sycl::property::no_init>());
    group.parallel_for(sycl::nd_range<1>(1, 1), [=](sycl::nd_item<1> item) {
      item.get_sub_group().barrier();
      out[0] = {2.5F};
    });
  });
  EXPECT_EQ(sycl::host_accessor(result)[0].w(), 2.5F);
  EXPECT_EQ(device.get_info<sycl::info::device::usm_shared_allocations>(),
            device.has(sycl::aspect::usm_shared_allocations));
}

TEST_P(dpcpp_extras, a_sub_group_loads_and_stores_blocks) {
  constexpr int items = 32;
  int* const data = shared<int>(3 * items + 1);
  for (int i = 0; i < 2 * items; ++i) data[i] = i;
  queue
      .parallel_for(sycl::nd_range<1>(items, items),
                    [=](sycl::nd_item<1> item) {
                      const sycl::sub_group group = item.get_sub_group();
                      const int size = data[3 * items] =
                          static_cast<int>(group.get_max_local_range()[0]);
                      const int first = static_cast<int>(group.get_group_linear_id()) * size;
                      const sycl::int2 pair =
                          group.load<2>(sycl::global_ptr<int>(data + 2 * first));
                      group.store(data + 2 * items + first, 100 * pair[0] + pair[1]);
                    })
      .wait();
  const int size = data[3 * items];
  for (int i = 0; i < items; ++i)
    EXPECT_EQ(data[2 * items + i], 101 * (i + i / size * size) + size);
}

TEST_P(dpcpp_extras, a_host_accessor_with_a_handler_serves_its_host_task) {
  sycl::buffer<int, 2> grid({2, 2});
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor out(grid, group, sycl::noinit);
    const sycl::stream unused(1, 1, group, sycl::no_init);
    EXPECT_TRUE(unused.has_property<sycl::property::no_init>());
    group.parallel_for(2, [=](sycl::item<1> i) { out[i][i] = 4; });
  });
  queue.submit([&](sycl::handler& group) {
    const sycl::host_accessor values(grid, group);
    group.host_task([=] { ++values[1][1]; });
  });
  EXPECT_EQ(sycl::host_accessor(grid)[1][1], 5);
}

TEST_P(dpcpp_extras, the_tag_read_constant_makes_a_constant_accessor) {
  const int given = 7;
  sycl::buffer<int> in(&given, 1);
  int* const found = shared<int>();
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor<int, 1, sycl::access_mode::read, sycl::target::constant_buffer> value =
        sycl::accessor(in, group, sycl::read_constant);
    group.single_task([=] { *found = value[0]; });
  });
  queue.wait();
  EXPECT_EQ(*found, given);
}

TEST_P(dpcpp_extras, a_function_can_come_with_its_kernel_object) {
  const auto bundle = sycl::get_kernel_bundle<class with_object, sycl::bundle_state::executable>(
      queue.get_context());
  const sycl::kernel object = bundle.get_kernel<with_object>();
  EXPECT_EQ(object.get_info<sycl::info::kernel::context>(), queue.get_context());
  int* const out = shared<int>();
  queue
      .submit(
          [&](sycl::handler& group) { group.single_task<with_object>(object, [=] { *out = 6; }); })
      .wait();
  EXPECT_EQ(*out, 6);
}

} // namespace
