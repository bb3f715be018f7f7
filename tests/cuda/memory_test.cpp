// Allocation, copies and fills.
#include "cuda/on_fake_gpu.hpp"

#include <numeric>

namespace falx::test {
namespace {

using fake_cuda::count;

class cuda_memory : public on_fake_gpu {
protected:
  ur_result_t allocate_shared(ur_context_handle_t owner, std::size_t size) {
    void* memory = nullptr;
    return urUSMSharedAlloc(owner, devices[0], nullptr, nullptr, size, &memory);
  }
};

TEST_F(cuda_memory, managed_memory_is_refused_beyond_what_is_free) {
  constexpr std::size_t quarter = fake_cuda::memory_bytes / 4;
  make_ints(quarter / sizeof(int));
  EXPECT_EQ(allocate_shared(context, 3 * quarter + 1), UR_RESULT_ERROR_OUT_OF_DEVICE_MEMORY);
  EXPECT_EQ(count("cuMemAllocManaged"), 0);
  ok(allocate_shared(context, 2 * quarter));
  // The driver still calls that half free, since nothing has touched it.
  EXPECT_EQ(allocate_shared(context, 2 * quarter), UR_RESULT_ERROR_OUT_OF_DEVICE_MEMORY);
  EXPECT_EQ(count("cuMemAllocManaged"), 1);
}

TEST_F(cuda_memory, a_setting_lets_managed_memory_exceed_the_cards) {
  const scoped_variable setting("FALX_OVERSUBSCRIBE", "Yes");
  ur_context_handle_t other = nullptr;
  ok(urContextCreate(1, devices, nullptr, &other));
  ok(allocate_shared(other, 2 * fake_cuda::memory_bytes));
  EXPECT_EQ(count("cuMemAllocManaged"), 1);
  ok(urContextRelease(other));
}

TEST_F(cuda_memory, a_wait_delivers_a_download_whose_marker_is_reported_late) {
  constexpr int not_ready = 600;
  ur_queue_handle_t queue = make_queue();
  int* const values = make_ints(4);
  int expected = 0;
  for (const bool waits_for_event : {false, true}) {
    fake_cuda::stall(true);
    add(queue, values, 5);
    int found = 0;
    ur_event_handle_t* const done = waits_for_event ? new_event() : nullptr;
    ok(urEnqueueUSMMemcpy(queue, false, &found, values, sizeof found, 0, nullptr, done));
    ASSERT_EQ(found, 0);
    fake_cuda::fail_next("cuEventQuery", not_ready);
    ok(done ? urEventWait(1, done) : urQueueFinish(queue));
    EXPECT_EQ(found, expected += 5);
    fake_cuda::reset();
    ok(urQueueFinish(queue));
  }
}

TEST_F(cuda_memory, a_setting_makes_shared_memory_pinned) {
  ur_context_handle_t other = nullptr;
  {
    const scoped_variable setting("FALX_CUDA_SHARED_USM", "pinned");
    EXPECT_EQ(urContextCreate(1, devices, nullptr, &other), UR_RESULT_ERROR_INVALID_VALUE);
    EXPECT_PRED2(contains, last_error(), "FALX_CUDA_SHARED_USM");
  }
  const scoped_variable setting("FALX_CUDA_SHARED_USM", " Host ");
  ok(urContextCreate(1, devices, nullptr, &other));
  ok(allocate_shared(other, 100));
  EXPECT_EQ(count("cuMemAllocManaged"), 0);
  EXPECT_EQ(count("cuMemAllocHost_v2"), 1);
  ok(urContextRelease(other));
}

TEST_F(cuda_memory, a_freed_block_is_reused_only_after_the_work_before_it) {
  ur_queue_handle_t queue = make_queue();
  int* const first = make_ints(1000);
  fake_cuda::stall(true);
  add(queue, first, 1);
  ok(urUSMFree(context, first));
  EXPECT_NE(make_ints(1000), first);
  EXPECT_EQ(count("host waits"), 0);
  ok(urQueueFinish(queue));
  EXPECT_EQ(make_ints(1001), first);
  EXPECT_EQ(count("cuMemAlloc_v2"), 2);
}

TEST_F(cuda_memory, a_free_asks_only_the_queues_that_may_have_work) {
  int* const values = make_ints(4);
  std::vector<ur_queue_handle_t> queues(50);
  for (ur_queue_handle_t& queue : queues) {
    add(queue = make_queue(), values, 1);
    ok(urQueueFinish(queue));
  }
  for (int round = 0; round < 10; ++round) ok(urUSMFree(context, make_ints(100)));
  EXPECT_EQ(count("cuStreamQuery"), queues.size());

  int* const used = make_ints(100);
  fake_cuda::stall(true);
  add(queues[7], used, 1);
  ok(urUSMFree(context, used));
  EXPECT_EQ(count("cuStreamQuery"), queues.size() + 1);
  EXPECT_NE(make_ints(100), used);
}

TEST_F(cuda_memory, the_largest_allocation_fits_beside_the_drivers_own) {
  std::uint64_t limit = 0;
  ok(urDeviceGetInfo(devices[0], UR_DEVICE_INFO_MAX_MEM_ALLOC_SIZE, sizeof limit, &limit, nullptr));
  EXPECT_GT(limit, fake_cuda::memory_bytes / 2);
  make_ints(fake_cuda::memory_bytes / 8 / sizeof(int));
  ok(allocate_shared(context, limit + 4096));
}

TEST_F(cuda_memory, kept_blocks_are_given_back_when_memory_runs_out) {
  ok(urUSMFree(context, make_ints(1 << 20)));
  EXPECT_EQ(count("cuMemFree_v2"), 0);
  make_ints(fake_cuda::memory_bytes / sizeof(int));
  EXPECT_EQ(count("cuMemFree_v2"), 1);
}

TEST_F(cuda_memory, any_alignment_is_honoured) {
  for (std::uint32_t alignment = 1; alignment <= 1 << 16; alignment *= 4) {
    const ur_usm_desc_t description{UR_STRUCTURE_TYPE_USM_DESC, nullptr, 0, alignment};
    void* memory = nullptr;
    ok(urUSMDeviceAlloc(context, devices[0], &description, nullptr, 24, &memory));
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(memory) % alignment, 0);
    ok(urUSMFree(context, memory));
  }
}

TEST_F(cuda_memory, pageable_copies_behind_a_kernel_do_not_block_and_stay_in_order) {
  constexpr std::size_t size = 100'000;
  ur_queue_handle_t queue = make_queue();
  int* const values = make_ints(size);
  std::vector<int> in(size);
  std::vector<int> out(size);
  std::iota(in.begin(), in.end(), 0);
  const auto copy = [&](void* to, const void* from) {
    ok(urEnqueueUSMMemcpy(queue, false, to, from, size * sizeof(int), 0, nullptr, nullptr));
  };
  fake_cuda::stall(true);
  add(queue, values, 1);
  copy(values, in.data());
  add(queue, values, 10);
  copy(out.data(), values);
  EXPECT_EQ(count("host waits"), 0);

  int* const echo = make_ints(size);
  copy(echo, out.data());
  for (int index = 0; index < 4; ++index) in[index] += 10;
  EXPECT_EQ(read(queue, echo, size), in);
  EXPECT_EQ(out, in);
}

TEST_F(cuda_memory, fills_take_any_pattern_at_any_address) {
  constexpr std::size_t size = 4096;
  ur_queue_handle_t queue = make_queue();
  std::vector<char> pattern(200);
  std::iota(pattern.begin(), pattern.end(), 1);
  for (const std::size_t period : {1, 2, 3, 4, 8, 12, 32, 33, 200})
    for (const std::size_t offset : {0, 1, 2, 4}) {
      auto* const memory = reinterpret_cast<char*>(make_ints(size / sizeof(int)));
      std::vector<char> expected(size);
      std::vector<char> found(size);
      for (std::size_t index = 0; index < 13 * period; ++index)
        expected[offset + index] = pattern[index % period];
      ok(urEnqueueUSMFill(queue, memory + offset, period, pattern.data(), 13 * period, 0, nullptr,
                          nullptr));
      ok(urEnqueueUSMMemcpy(queue, true, found.data(), memory, size, 0, nullptr, nullptr));
      EXPECT_EQ(found, expected) << period << " bytes at " << offset;
    }
}

TEST_F(cuda_memory, a_buffer_over_host_memory_works_on_it_in_place) {
  ur_queue_handle_t queue = make_queue();
  std::vector<int> values(4, 1);
  const ur_buffer_properties_t over{UR_STRUCTURE_TYPE_BUFFER_PROPERTIES, nullptr, values.data()};
  ur_mem_handle_t buffer = nullptr;
  ok(urMemBufferCreate(context, UR_MEM_FLAG_USE_HOST_POINTER, 16, &over, &buffer));
  const int pattern = 5;
  ok(urEnqueueMemBufferFill(queue, buffer, &pattern, 4, 4, 8, 0, nullptr, nullptr));
  ok(urMemRelease(buffer));
  EXPECT_EQ(values, (std::vector{1, 5, 5, 1}));
}

TEST_F(cuda_memory, rows_are_copied_between_different_pitches) {
  ur_queue_handle_t queue = make_queue();
  int* const values = make_ints(8);
  const int in[] = {1, 2, -1, 3, 4, -1};
  std::vector<int> out(5);
  ok(urEnqueueUSMMemcpy2D(queue, false, values, 16, in, 12, 8, 2, 0, nullptr, nullptr));
  add(queue, values, 10);
  ok(urEnqueueUSMMemcpy2D(queue, true, out.data(), 12, values, 16, 8, 2, 0, nullptr, nullptr));
  EXPECT_EQ(out, (std::vector{11, 12, 0, 3, 4}));
}

} // namespace
} // namespace falx::test
