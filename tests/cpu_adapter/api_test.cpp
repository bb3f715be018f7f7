#include "cpu_adapter/on_cpu.hpp"

#include <dlfcn.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <numeric>

namespace {

using words = std::vector<std::uint32_t>;

TEST_F(on_cpu, launches_keep_their_own_closures) {
  words data(10'007);
  std::uint32_t expected = 0;
  const auto block = range_of(data.size());
  for (closure values{data.data(), 0}; values.addend < 500; ++values.addend) {
    ASSERT_UR(urFalxEnqueueKernel(queue, scale, &block, &values, sizeof values, 0, {}, {}));
    expected = expected * 3 + values.addend;
  }
  ASSERT_UR(urQueueFinish(queue));
  EXPECT_EQ(data, words(data.size(), expected));
}

TEST_F(on_cpu, standard_launches_get_local_memory) {
  ur_kernel_handle_t reverse = nullptr;
  words data(60'000);
  std::iota(data.begin(), data.end(), 0);
  const std::size_t none = 0, global = data.size(), local = 100;
  const auto launch = [&](std::size_t offset) {
    return urEnqueueKernelLaunch(queue, reverse, 1, &offset, &global, &local, 0, {}, 0, {}, {});
  };
  ASSERT_UR(urKernelCreate(program, "reverse", &reverse));
  ASSERT_UR(urKernelSetArgPointer(reverse, 0, nullptr, data.data()));
  ASSERT_UR(urKernelSetArgLocal(reverse, 1, 1 << 30, nullptr));
  EXPECT_EQ(launch(none), UR_RESULT_ERROR_OUT_OF_RESOURCES);
  ASSERT_UR(urKernelSetArgLocal(reverse, 1, local * 4, nullptr));
  EXPECT_EQ(launch(1), UR_RESULT_ERROR_UNSUPPORTED_FEATURE);
  ASSERT_UR(launch(none));
  ASSERT_UR(urKernelRelease(reverse));
  ASSERT_UR(urQueueFinish(queue));
  for (std::size_t item = 0; item < global; ++item)
    ASSERT_EQ(data[item], item / local * local + local - 1 - item % local);
}

TEST_F(on_cpu, reports_a_kernel_that_found_no_memory_and_carries_on) {
  ur_kernel_handle_t greedy = nullptr;
  const auto block = range_of(1);
  ASSERT_UR(urKernelCreate(program, "greedy", &greedy));
  ASSERT_UR(urFalxEnqueueKernel(queue, greedy, &block, nullptr, 0, 0, {}, {}));
  EXPECT_EQ(urQueueFinish(queue), UR_RESULT_ERROR_OUT_OF_RESOURCES);
  EXPECT_UR(urQueueFinish(queue));
  EXPECT_UR(urKernelRelease(greedy));
}

TEST_F(on_cpu, refuses_bad_programs_and_names) {
  for (const std::size_t size :
       {std::size_t{3}, std::size_t{70}, binary.size() / 2, binary.size() - 1}) {
    ur_program_handle_t cut = nullptr;
    EXPECT_EQ(build(size, cut), UR_RESULT_ERROR_INVALID_BINARY) << size;
    EXPECT_UR(urProgramRelease(cut));
  }
  ur_kernel_handle_t kernel = nullptr;
  for (const char* name : {"absent", "counter", "memcpy"})
    EXPECT_EQ(urKernelCreate(program, name, &kernel), UR_RESULT_ERROR_INVALID_KERNEL_NAME);
  EXPECT_EQ(urKernelCreate(program, "from_the_future", &kernel), UR_RESULT_ERROR_INVALID_BINARY);
}

TEST_F(on_cpu, loads_each_program_separately_even_when_descriptors_recur) {
  rlimit original{};
  getrlimit(RLIMIT_NOFILE, &original);
  const rlimit few{64, original.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &few), 0);
  std::vector<ur_program_handle_t> programs(100);
  for (ur_program_handle_t& made : programs) {
    void* counter = nullptr;
    EXPECT_UR(build(binary.size(), made));
    ASSERT_UR(urProgramGetGlobalVariablePointer(device, made, "counter", nullptr, &counter));
    EXPECT_EQ((*static_cast<std::uint32_t*>(counter))++, 7);
  }
  for (ur_program_handle_t made : programs) EXPECT_UR(urProgramRelease(made));
  setrlimit(RLIMIT_NOFILE, &original);
}

TEST_F(on_cpu, leaves_a_file_for_perf_to_read_symbols_from) {
  const auto as_under_perf = [&] {
    const std::filesystem::path cache = std::getenv("PERF_BUILDID_DIR");
    ur_program_handle_t profiled = nullptr;
    EXPECT_UR(build(binary.size(), profiled));
    void* counter = nullptr;
    Dl_info origin{};
    ASSERT_UR(urProgramGetGlobalVariablePointer(device, profiled, "counter", nullptr, &counter));
    ASSERT_NE(dladdr(counter, &origin), 0);
    const std::filesystem::path file = origin.dli_fname;
    EXPECT_UR(urProgramRelease(profiled));
    EXPECT_EQ(file.parent_path(), cache / "falx");
    EXPECT_EQ(std::filesystem::file_size(file), binary.size());
    std::exit(HasFailure() ? 1 : 0);
  };
  // A process reads the setting once, so this takes a new one, which inherits it.
  const std::string cache = testing::TempDir() + "falx perf " + std::to_string(getpid());
  setenv("PERF_BUILDID_DIR", cache.c_str(), 0);
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(as_under_perf(), testing::ExitedWithCode(0), "");
  unsetenv("PERF_BUILDID_DIR");
  std::filesystem::remove_all(cache);
}

TEST_F(on_cpu, lets_the_process_exit_with_work_in_flight) {
  const auto exit_early = [&] {
    closure values{};
    const auto block = range_of(1 << 20);
    EXPECT_UR(urUSMHostAlloc(context, {}, {}, 4 << 20, reinterpret_cast<void**>(&values.data)));
    for (int launch = 0; launch < 1000; ++launch)
      EXPECT_UR(urFalxEnqueueKernel(queue, scale, &block, &values, sizeof values, 0, {}, {}));
    std::exit(HasFailure() ? 1 : 0);
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(exit_early(), testing::ExitedWithCode(0), "");
}

TEST_F(on_cpu, fills_and_copies_large_odd_shapes) {
  constexpr std::size_t width = 3003, height = 401, pitch = 3100;
  const std::vector<char> pattern{1, 2, 3};
  std::vector<char> packed(width * height), padded(pitch * height, 9);
  ASSERT_UR(urEnqueueUSMFill(queue, packed.data(), 3, pattern.data(), packed.size(), 0, {}, {}));
  ASSERT_UR(urEnqueueUSMMemcpy2D(queue, true, padded.data(), pitch, packed.data() + 1, width - 1,
                                 width - 1, height, 0, {}, {}));
  for (std::size_t at = 0; at < padded.size(); ++at) {
    const std::size_t row = at / pitch, column = at % pitch;
    ASSERT_EQ(padded[at], column < width - 1 ? pattern[(1 + row * (width - 1) + column) % 3] : 9);
  }
}

TEST_F(on_cpu, aligns_blocks_of_every_size) {
  for (const std::size_t size : {1, 5000, 2 << 20, (5 << 20) + 1})
    for (const std::uint32_t alignment : {0, 8, 4096, 1 << 16, 8 << 20}) {
      const ur_usm_desc_t description{UR_STRUCTURE_TYPE_USM_DESC, nullptr, 0, alignment};
      void* block = nullptr;
      ASSERT_UR(urUSMSharedAlloc(context, device, &description, nullptr, size, &block));
      EXPECT_EQ(reinterpret_cast<std::uintptr_t>(block) % std::max(alignment, 128U), 0);
      static_cast<char*>(block)[0] = static_cast<char*>(block)[size - 1] = 1;
      ASSERT_UR(urUSMFree(context, block));
    }
  void* block = nullptr;
  EXPECT_EQ(urUSMHostAlloc(context, nullptr, nullptr, SIZE_MAX - 5, &block),
            UR_RESULT_ERROR_OUT_OF_HOST_MEMORY);
}

TEST_F(on_cpu, keeps_a_freed_block_for_the_commands_that_use_it) {
  constexpr std::size_t size = 4 << 20;
  std::vector<char> seen(size);
  void *freed = nullptr, *next = nullptr;
  ASSERT_UR(urUSMHostAlloc(context, nullptr, nullptr, size, &freed));
  for (char value = 1; value <= 20; ++value)
    ASSERT_UR(urEnqueueUSMFill(queue, freed, 1, &value, size, 0, {}, {}));
  ASSERT_UR(urEnqueueUSMMemcpy(queue, false, seen.data(), freed, size, 0, {}, {}));
  ASSERT_UR(urUSMFree(context, freed));
  ASSERT_UR(urUSMHostAlloc(context, nullptr, nullptr, size, &next));
  std::memset(next, 77, size);
  ASSERT_UR(urQueueFinish(queue));
  EXPECT_EQ(static_cast<char*>(next)[size - 1], 77);
  EXPECT_EQ(seen.back(), 20);
}

TEST_F(on_cpu, runs_on_a_sub_device_after_an_event_of_its_parent) {
  const ur_device_partition_property_t pairs{UR_DEVICE_PARTITION_EQUALLY, {2}};
  const ur_device_partition_properties_t how{UR_STRUCTURE_TYPE_DEVICE_PARTITION_PROPERTIES, nullptr,
                                             &pairs, 1};
  ur_device_handle_t part = nullptr;
  ur_queue_handle_t part_queue = nullptr;
  ur_event_handle_t first = nullptr;
  std::uint32_t units = 0;
  ASSERT_UR(urDevicePartition(device, &how, 1, &part, nullptr));
  ASSERT_UR(urDeviceGetInfo(part, UR_DEVICE_INFO_MAX_COMPUTE_UNITS, sizeof units, &units, {}));
  EXPECT_EQ(units, 2);
  ASSERT_UR(urQueueCreate(context, part, nullptr, &part_queue));

  words data(300'000);
  const auto block = range_of(data.size());
  const closure one{data.data(), 1}, two{data.data(), 2};
  ASSERT_UR(urFalxEnqueueKernel(queue, scale, &block, &one, sizeof one, 0, {}, &first));
  ASSERT_UR(urFalxEnqueueKernel(part_queue, scale, &block, &two, sizeof two, 1, &first, {}));
  EXPECT_UR(urEventRelease(first));
  EXPECT_UR(urQueueRelease(part_queue));
  EXPECT_UR(urDeviceRelease(part));
  EXPECT_EQ(data, words(data.size(), 5));
}

} // namespace
