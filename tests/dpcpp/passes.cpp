// This file has a portable pass and one for NVIDIA.
#include "harness/every_device.hpp"

namespace {

constexpr int own_pass() {
#if defined(__NVPTX__)
  return __SYCL_CUDA_ARCH__;
#elif defined(__SPIR__)
  return 1;
#else
  return 0;
#endif
}

/// The sum of all lanes' `x`, plus the lane's number, by each pass's own means.
int sum_and_lane(int x) {
#if defined(__NVPTX__)
  for (int step = 1; step < 32; step *= 2) x += __nvvm_shfl_sync_bfly_i32(~0U, x, step, 31);
  unsigned short lane = 0;
  asm("{ .reg .u32 t; mov.u32 t, %%laneid; cvt.u16.u32 %0, t; }" : "=h"(lane));
  float sum = 0;
  asm("add.f32 %0, %1, %2;" : "=f"(sum) : "f"(float(x)), "f"(float(lane)));
  return int(sum);
#elif defined(__SPIR__)
  x = __spirv_GroupIAdd(__spv::Scope::Subgroup, __spv::GroupOperation::Reduce, x);
  return __spirv_SubgroupShuffleXorINTEL(x, 0) + int(__spirv_SubgroupLocalInvocationId());
#else
  return x;
#endif
}

void count(int* counter) {
#if defined(__NVPTX__)
  asm volatile("red.add.s32 [%0], 1;" ::"l"(counter));
#elif defined(__SPIR__)
  __spirv_AtomicIAdd(counter, __spv::Scope::Device, __spv::MemorySemanticsMask::None, 1);
#else
  --*counter;
#endif
}

FALX_DEVICE_SUITE(passes);

TEST_P(passes, each_device_gets_its_own) {
  int* const seen = shared<int>();
  queue.single_task([=] { *seen = own_pass(); }).wait();
  EXPECT_EQ(*seen, device.get_backend() == sycl::backend::cuda ? 700 : 1);
  EXPECT_EQ(own_pass(), 0);
}

TEST_P(passes, take_their_targets_built_ins) {
  constexpr int items = 1 << 20;
  int* const wrong = shared<int>(2);
  for (int launch = 0; launch < 8; ++launch)
    queue
        .parallel_for(sycl::nd_range<1>(items, 64),
                      [=](sycl::nd_item<1> item) {
                        const sycl::sub_group lanes = item.get_sub_group();
                        const int size = int(lanes.get_local_linear_range());
                        const int lane = int(lanes.get_local_linear_id());
                        if (sum_and_lane(lane) != size * (size - 1) / 2 + lane) count(wrong);
                        if (item.get_global_id(0) % 1024 == 0) count(wrong + 1);
                      })
        .wait();
  EXPECT_EQ(wrong[0], 0);
  EXPECT_EQ(wrong[1], 8 * items / 1024);
}

TEST_P(passes, a_kernel_that_is_empty_only_here_is_refused) {
  int* const out = shared<int>();
  const auto launch = [&] {
    queue
        .single_task([out] {
          if (own_pass() > 1) *out = 5;
        })
        .wait();
  };
  queue.single_task([] {}).wait();
  if (device.get_backend() == sycl::backend::cuda) {
    launch();
    EXPECT_EQ(*out, 5);
  } else {
    EXPECT_SYCL_ERROR(launch(), kernel_not_supported, "and not under __NVPTX__");
  }
}

} // namespace
