// Stacks, alignment, the largest allocation, and the unloading of code.
#include "cpu_adapter/on_cpu.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <functional>

namespace {

class resources : public on_cpu {
protected:
  /// A kernel of another copy of the program, which lives only as long as the kernel does.
  ur_kernel_handle_t load(const char* name, void** address = nullptr) {
    ur_program_handle_t copy = nullptr;
    ur_kernel_handle_t kernel = nullptr;
    EXPECT_UR(build(binary.size(), copy));
    EXPECT_UR(urKernelCreate(copy, name, &kernel));
    if (address)
      EXPECT_UR(urProgramGetGlobalVariablePointer(device, copy, "counter", nullptr, address));
    EXPECT_UR(urProgramRelease(copy));
    return kernel;
  }

  void launch(ur_kernel_handle_t kernel, std::uint64_t items, closure values) {
    const auto block = range_of(items);
    EXPECT_UR(urFalxEnqueueKernel(queue, kernel, &block, &values, sizeof values, 0, {}, {}));
  }
};

bool is_loaded(const void* address) {
  Dl_info unused{};
  return dladdr(address, &unused) != 0;
}

void on_thread_with_stack(std::size_t bytes, std::function<void()> work) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  const auto call = [](void* data) -> void* {
    (*static_cast<std::function<void()>*>(data))();
    return nullptr;
  };
  pthread_t thread{};
  ASSERT_EQ(pthread_create(&thread, &attributes, call, &work), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

// Like a program that was shipped with kernel ABI 1, this one does not say how large its frames
// are.
TEST_F(resources, a_frame_may_be_larger_than_the_stack_of_any_thread) {
  binary = read_file(DEEP_KERNELS);
  ur_kernel_handle_t deep = load("deep");
  for (const std::size_t stack : {128 << 10, 7 << 20})
    on_thread_with_stack(stack, [&] {
      std::vector<std::uint32_t> data(50, 4);
      launch(deep, data.size(), {data.data(), 5});
      EXPECT_UR(urQueueFinish(queue));
      EXPECT_EQ(std::ranges::count(data, 9), data.size());
    });
  EXPECT_UR(urKernelRelease(deep));
}

TEST_F(resources, local_accessors_and_closures_are_aligned_up_to_a_page) {
  ur_kernel_handle_t locate = load("locate");
  const auto block = range_of(1);
  for (const std::size_t size : {16, 256, 520, 4096, 3 * 4096}) {
    std::array<std::uintptr_t, 2> found{};
    std::vector<void*> bytes(size / sizeof(void*), found.data());
    ASSERT_UR(urFalxEnqueueKernel(queue, locate, &block, bytes.data(), size, 0, {}, {}));
    ASSERT_UR(urQueueFinish(queue));
    EXPECT_EQ(found[0] % std::clamp<std::size_t>(std::bit_floor(size), 128, 4096), 0) << size;
    EXPECT_EQ(found[1] % 4096, 0);
  }
  EXPECT_UR(urKernelRelease(locate));
}

TEST_F(resources, the_largest_allocation_can_be_made) {
  std::uint64_t size = 0;
  char* block = nullptr;
  ASSERT_UR(urDeviceGetInfo(device, UR_DEVICE_INFO_MAX_MEM_ALLOC_SIZE, sizeof size, &size, {}));
  ASSERT_UR(urUSMHostAlloc(context, nullptr, nullptr, size, reinterpret_cast<void**>(&block)));
  block[0] = block[size - 1] = 1;
  EXPECT_UR(urUSMFree(context, block));
}

TEST_F(resources, released_code_stays_until_its_launches_end_and_then_goes) {
  void* address = nullptr;
  ur_kernel_handle_t poll = load("poll_for_addend", &address);
  std::uint32_t flag = 0;
  launch(poll, 1, {&flag, 1});
  ASSERT_UR(urKernelRelease(poll));
  EXPECT_TRUE(is_loaded(address));
  std::atomic_ref(flag).store(1);
  ASSERT_UR(urQueueFinish(queue));
  EXPECT_FALSE(is_loaded(address));
}

TEST_F(resources, a_command_buffer_keeps_its_code) {
  void* address = nullptr;
  ur_kernel_handle_t kernel = load("scale", &address);
  std::uint32_t data = 1;
  const closure values{&data, 2};
  const auto block = range_of(1);
  const ur_exp_command_buffer_desc_t description{UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_DESC};
  ur_exp_command_buffer_handle_t graph = nullptr;
  ASSERT_UR(urCommandBufferCreateExp(context, device, &description, &graph));
  const ur_falx_command_t command{
      UR_FALX_COMMAND_KIND_KERNEL, 0, kernel, &block, &values, sizeof values};
  std::uint32_t point = 0;
  ASSERT_UR(urFalxCommandBufferAppend(graph, &command, 0, nullptr, &point));
  ASSERT_UR(urCommandBufferFinalizeExp(graph));
  ASSERT_UR(urKernelRelease(kernel));
  ASSERT_UR(urEnqueueCommandBufferExp(queue, graph, 0, nullptr, nullptr));
  ASSERT_UR(urCommandBufferReleaseExp(graph));
  ASSERT_UR(urQueueFinish(queue));
  EXPECT_EQ(data, 5);
  EXPECT_FALSE(is_loaded(address));
}

} // namespace
