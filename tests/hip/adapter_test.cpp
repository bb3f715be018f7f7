// What the HIP adapter asks of its runtime: here the shim, over the fake CUDA driver.
#include "cuda/fake/control.hpp"
#include "harness/process.hpp"
#include "support/shared_library.hpp"

#include <gtest/gtest.h>
#include <ur_falx.h>

#include <algorithm>
#include <cstring>
#include <span>

namespace falx::test {
namespace {

using fake_cuda::count;

#define OK(call) ASSERT_EQ(call, UR_RESULT_SUCCESS)

class hip_without_hmm : public testing::Test {
protected:
  void SetUp() override {
    shared_library(prefix() / "tests/hip-shim/libamdhip64.so.6").keep_loaded();
    ur_platform_handle_t platform = nullptr;
    OK(urLoaderInit(0, nullptr));
    OK(urAdapterGet(1, &adapter_, nullptr));
    OK(urPlatformGet(adapter_, 1, &platform, nullptr));
    OK(urDeviceGet(platform, UR_DEVICE_TYPE_GPU, 1, &device, nullptr));
    OK(urContextCreate(1, &device, nullptr, &context));
    OK(urQueueCreate(context, device, nullptr, &queue));
    fake_cuda::reset();
    OK(urUSMSharedAlloc(context, device, nullptr, nullptr, bytes, &memory));
  }

  void TearDown() override {
    OK(urQueueRelease(queue));
    OK(urContextRelease(context));
    OK(urAdapterRelease(adapter_));
    OK(urLoaderTearDown());
  }

  static std::size_t transfers() {
    return count("cuMemsetD32Async") + count("cuMemcpyAsync") + count("cuMemcpy3DAsync_v2");
  }

  template <class T> std::size_t how_many(T value) const {
    return std::ranges::count(std::span(static_cast<T*>(memory), bytes / sizeof value), value);
  }

  static constexpr std::size_t bytes = 1 << 20;
  ur_device_handle_t device = nullptr;
  ur_context_handle_t context = nullptr;
  ur_queue_handle_t queue = nullptr;
  void* memory = nullptr;

private:
  scoped_variable only_hip_{"UR_ADAPTERS_FORCE_LOAD", prefix() / "lib/falx/libur_adapter_hip.so.0"};
  scoped_variable no_selector_{"ONEAPI_DEVICE_SELECTOR", std::nullopt};
  scoped_variable no_choice_{"FALX_HIP_SHARED_USM", std::nullopt};
  scoped_variable no_hmm_{"FALX_TEST_NO_HMM", "1"};
  ur_adapter_handle_t adapter_ = nullptr;
};

TEST_F(hip_without_hmm, shared_memory_is_the_hosts) {
  std::uint32_t access = 0;
  OK(urDeviceGetInfo(device, UR_DEVICE_INFO_USM_SINGLE_SHARED_SUPPORT, sizeof access, &access,
                     nullptr));
  EXPECT_NE(access & UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_ACCESS, 0);
  EXPECT_EQ(count("cuMemAllocManaged"), 0);
  EXPECT_EQ(count("cuMemAllocHost_v2"), 1);
}

TEST_F(hip_without_hmm, a_fill_of_wide_elements_doubles_its_first) {
  const std::uint64_t value = 0x0102'0304'0506'0708;
  OK(urEnqueueUSMFill(queue, memory, sizeof value, &value, bytes, 0, nullptr, nullptr));
  OK(urQueueFinish(queue));
  EXPECT_EQ(how_many(value), bytes / sizeof value);
  EXPECT_EQ(transfers(), 2 + 17);
}

TEST_F(hip_without_hmm, a_fill_of_rows_doubles_its_first) {
  const std::uint32_t value = 0x0102'0304;
  std::memset(memory, 0, bytes);
  OK(urEnqueueUSMFill2D(queue, memory, 1024, sizeof value, &value, 512, 1024, 0, nullptr, nullptr));
  OK(urQueueFinish(queue));
  EXPECT_EQ(how_many(value), bytes / 2 / sizeof value);
  EXPECT_EQ(transfers(), 1 + 10);
}

TEST_F(hip_without_hmm, a_command_buffer_is_one_launch_of_a_graph) {
  const ur_exp_command_buffer_desc_t description{UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_DESC, nullptr,
                                                 false, true, false};
  ur_exp_command_buffer_handle_t graph = nullptr;
  OK(urCommandBufferCreateExp(context, device, &description, &graph));
  std::memset(memory, 7, bytes / 4);
  for (const std::size_t done : {bytes / 4, bytes / 2}) {
    const ur_falx_command_t copy{.kind = UR_FALX_COMMAND_KIND_COPY,
                                 .pDst = static_cast<char*>(memory) + done,
                                 .pSrc = memory,
                                 .width = done,
                                 .height = 1};
    std::uint32_t point = 0;
    OK(urFalxCommandBufferAppend(graph, &copy, 0, nullptr, &point));
  }
  OK(urCommandBufferFinalizeExp(graph));
  OK(urEnqueueCommandBufferExp(queue, graph, 0, nullptr, nullptr));
  OK(urQueueFinish(queue));
  EXPECT_EQ(how_many(char{7}), bytes);
  EXPECT_EQ(count("cuGraphLaunch"), 1);
  EXPECT_EQ(transfers(), 0);
  OK(urCommandBufferReleaseExp(graph));
}

} // namespace
} // namespace falx::test
