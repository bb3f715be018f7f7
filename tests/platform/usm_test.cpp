#include "harness/every_device.hpp"

#include <numeric>

using sycl::usm::alloc;

FALX_DEVICE_SUITE(usm_on_devices);

TEST_P(usm_on_devices, allocations_are_aligned_and_known_throughout) {
  const sycl::context context = queue.get_context();
  for (const alloc kind : {alloc::host, alloc::device, alloc::shared})
    for (const std::size_t alignment : {1, 64, 4096, 1 << 16}) {
      auto* bytes = sycl::aligned_alloc<char>(alignment, 100, queue, kind);
      ASSERT_NE(bytes, nullptr);
      EXPECT_EQ(reinterpret_cast<std::uintptr_t>(bytes) % alignment, 0);
      EXPECT_EQ(sycl::get_pointer_type(bytes + 99, context), kind);
      if (kind != alloc::host) EXPECT_EQ(sycl::get_pointer_device(bytes, context), device);
      sycl::free(bytes, queue);
      EXPECT_EQ(sycl::get_pointer_type(bytes, context), alloc::unknown);
    }
}

TEST_P(usm_on_devices, an_impossible_allocation_gives_null) {
  EXPECT_EQ(sycl::malloc_device(std::size_t{1} << 60, queue), nullptr);
  EXPECT_EQ(sycl::malloc_shared<double>(~std::size_t{0} / 4, queue), nullptr);
  EXPECT_EQ(sycl::aligned_alloc_host(24, 8, queue), nullptr);
  EXPECT_NE(shared<int>(), nullptr);
}

TEST_P(usm_on_devices, a_wrong_free_is_named) {
  int* values = sycl::malloc_device<int>(4, queue);
  int on_stack = 0;
  EXPECT_SYCL_ERROR(sycl::free(values + 1, queue), invalid, "inside an allocation");
  EXPECT_SYCL_ERROR(sycl::free(&on_stack, queue), invalid, "does not come from this context");
  EXPECT_SYCL_ERROR(sycl::free(values, sycl::context(device)), invalid,
                    "does not come from this context");
  sycl::free(values, queue);
  EXPECT_SYCL_ERROR(sycl::free(values, queue), invalid, "freed already");
  sycl::free(nullptr, queue);
}

FALX_DEVICE_SUITE(usm_in_kernels);

TEST_P(usm_in_kernels, a_vector_can_live_in_shared_memory) {
  using allocator = sycl::usm_allocator<int, alloc::shared>;
  std::vector<int, allocator> values(1000, allocator(queue));
  queue.parallel_for(values.size(), [data = values.data()](sycl::id<1> i) { data[i] = i; }).wait();
  EXPECT_EQ(std::accumulate(values.begin(), values.end(), 0), 999 * 1000 / 2);
}
