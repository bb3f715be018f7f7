#include "harness/every_device.hpp"

#include <algorithm>
#include <unordered_set>

namespace info = sycl::info;

FALX_DEVICE_SUITE(devices);

TEST_P(devices, belong_to_one_platform_and_back_end) {
  const sycl::platform platform = device.get_platform();
  EXPECT_EQ(std::ranges::count(platform.get_devices(), device), 1);
  EXPECT_EQ(std::ranges::count(sycl::platform::get_platforms(), platform), 1);
  EXPECT_EQ(queue.get_context().get_platform(), platform);
  for (const sycl::backend each :
       {platform.get_backend(), queue.get_backend(), queue.get_context().get_backend(),
        queue.submit([](sycl::handler&) {}).get_backend()})
    EXPECT_EQ(each, device.get_backend());
  for (const sycl::device& other : sycl::device::get_devices())
    if (other.get_backend() != device.get_backend()) EXPECT_NE(other.get_platform(), platform);
}

TEST_P(devices, queues_share_the_default_context) {
  EXPECT_EQ(sycl::queue(device).get_context(), queue.get_context());
  EXPECT_NE(sycl::context(device), queue.get_context());
  EXPECT_EQ((std::unordered_set{device, queue.get_device()}).size(), 1);
}

TEST_P(devices, a_queue_needs_its_device_in_its_context) {
  if (sycl::device::get_devices().size() < 2) GTEST_SKIP() << "there is no other device";
  for (const sycl::device& other : sycl::device::get_devices()) {
    if (other == device) continue;
    EXPECT_SYCL_ERROR(sycl::queue(sycl::context(other), device), invalid, "context");
    EXPECT_SYCL_ERROR(sycl::malloc_device(4, device, sycl::context(other)), invalid, "context");
    if (other.get_platform() != device.get_platform()) {
      EXPECT_SYCL_ERROR(sycl::context(std::vector{device, other}), invalid, "share a platform");
    }
  }
}

TEST_P(devices, report_limits_that_agree) {
  EXPECT_NE(device.get_info<info::device::name>(), "");
  const std::size_t group = device.get_info<info::device::max_work_group_size>();
  EXPECT_GE(group, 256);
  EXPECT_EQ(device.get_info<info::device::max_work_item_sizes<3>>()[2],
            device.get_info<info::device::max_work_item_sizes<1>>()[0]);
  EXPECT_GE(device.get_info<info::device::local_mem_size>(), 32 << 10);
  EXPECT_LE(device.get_info<info::device::max_mem_alloc_size>(),
            device.get_info<info::device::global_mem_size>());
  for (const sycl::aspect aspect : device.get_info<info::device::aspects>())
    EXPECT_TRUE(device.has(aspect));
  EXPECT_EQ(device.has(sycl::aspect::gpu), device.is_gpu());
  EXPECT_EQ(device.has(sycl::aspect::fp64),
            !device.get_info<info::device::double_fp_config>().empty());
  EXPECT_SYCL_ERROR(device.get_info<info::device::parent_device>(), invalid, "");
}

TEST_P(devices, answer_a_hardware_query_if_they_have_its_aspect) {
  namespace hardware = sycl::ext::intel::info::device;
  const auto check = [&]<class Query>(Query, sycl::aspect needed, const char* name) {
    if (device.has(needed)) {
      EXPECT_NO_THROW(device.get_info<Query>()) << name;
    } else {
      EXPECT_SYCL_ERROR(device.get_info<Query>(), feature_not_supported, name);
    }
  };
#define FALX_CHECK_QUERY(name, of, ...) check(hardware::name{}, sycl::aspect::ext_intel_##of, #of);
  FALX_HARDWARE_QUERIES(FALX_CHECK_QUERY)
#undef FALX_CHECK_QUERY

  if (!device.has(sycl::aspect::ext_intel_free_memory)) return;
  const sycl::device measured(sycl::aspect_selector<sycl::aspect::ext_intel_free_memory>());
  EXPECT_GT(measured.get_info<hardware::free_memory>(), 0);
  EXPECT_LE(measured.get_info<hardware::free_memory>(),
            measured.get_info<info::device::global_mem_size>());
}

TEST_P(devices, allow_the_most_work_groups_in_the_last_dimension) {
  namespace grid = sycl::ext::oneapi::experimental::info::device;
  const sycl::id<3> most = device.get_info<grid::max_work_groups<3>>();
  EXPECT_EQ(device.get_info<grid::max_work_groups<2>>(), sycl::id(most[1], most[2]));
  EXPECT_EQ(device.get_info<grid::max_work_groups<1>>()[0], most[2]);
  EXPECT_GE(most[2], most[0]);
  EXPECT_EQ(device.get_info<grid::max_global_work_groups>(), most[2]);
}

TEST_P(devices, a_selector_picks_the_highest_score) {
  EXPECT_EQ(sycl::device([&](const sycl::device& each) { return each == device ? 1 : 0; }), device);
  if (device.is_cpu())
    EXPECT_TRUE(sycl::device(sycl::aspect_selector<sycl::aspect::cpu>()).is_cpu());
  EXPECT_SYCL_ERROR(sycl::device([](const sycl::device&) { return -1; }), runtime,
                    sycl::ext::falx::get_label(device));
}

TEST(selection, the_no_device_exception_gives_each_absence_with_its_reason) {
  const auto impossible = sycl::aspect_selector(sycl::aspect::cpu, sycl::aspect::gpu);
  EXPECT_SYCL_ERROR(sycl::device(impossible), runtime, "the program's selector rejects it");
  for (const auto& missing : sycl::ext::falx::get_absences()) {
    EXPECT_SYCL_ERROR(sycl::device(impossible), runtime, missing.reason);
  }
}

TEST(partition, parts_of_the_cpu_run_kernels_in_its_context) {
  const sycl::device cpu([](const sycl::device& each) {
    return each.get_backend() == sycl::backend::native_cpu ? 1 : 0;
  });
  if (cpu.get_backend() != sycl::backend::native_cpu) GTEST_SKIP() << "the CPU is hidden";
  const std::size_t units = cpu.get_info<info::device::max_compute_units>();
  if (units < 2) GTEST_SKIP() << "one core cannot be split";
  constexpr auto equally = info::partition_property::partition_equally;
  EXPECT_SYCL_ERROR(cpu.create_sub_devices<equally>(units + 1), invalid, "compute units");

  const std::vector<sycl::device> parts = cpu.create_sub_devices<equally>(units / 2);
  ASSERT_EQ(parts.size(), units / (units / 2));
  for (const sycl::device& part : parts) {
    EXPECT_EQ(part.get_info<info::device::parent_device>(), cpu);
    EXPECT_EQ(part.get_info<info::device::max_compute_units>(), units / 2);
    sycl::queue queue(part);
    int* value = sycl::malloc_shared<int>(1, queue);
    queue.single_task([=] { *value = 7; }).wait();
    EXPECT_EQ(*value, 7);
    sycl::free(value, queue);
  }
}
