// A fixture that reaches the CPU adapter through the loader, with the kernels of kernels.cpp.
#pragma once

#include "abi/launch.hpp"

#include <gtest/gtest.h>
#include <ur_falx.h>

#include <fstream>
#include <vector>

#define ASSERT_UR(call) ASSERT_EQ(call, UR_RESULT_SUCCESS)
#define EXPECT_UR(call) EXPECT_EQ(call, UR_RESULT_SUCCESS)

class on_cpu : public testing::Test {
protected:
  struct closure {
    std::uint32_t* data;
    std::uint32_t addend;
  };

  void SetUp() override {
    setenv("UR_ADAPTERS_FORCE_LOAD", ADAPTER, 1);
    setenv("FALX_CPU_THREADS", "3", 1);
    ur_platform_handle_t platform = nullptr;
    ASSERT_UR(urLoaderInit(0, nullptr));
    ASSERT_UR(urAdapterGet(1, &adapter, nullptr));
    ASSERT_UR(urPlatformGet(adapter, 1, &platform, nullptr));
    ASSERT_UR(urDeviceGet(platform, UR_DEVICE_TYPE_CPU, 1, &device, nullptr));
    ASSERT_UR(urContextCreate(1, &device, nullptr, &context));
    ASSERT_UR(urQueueCreate(context, device, nullptr, &queue));
    binary = read_file(KERNELS);
    ASSERT_UR(build(binary.size(), program));
    ASSERT_UR(urKernelCreate(program, "scale", &scale));
  }

  void TearDown() override {
    EXPECT_UR(urKernelRelease(scale));
    EXPECT_UR(urProgramRelease(program));
    EXPECT_UR(urQueueRelease(queue));
    EXPECT_UR(urContextRelease(context));
    EXPECT_UR(urAdapterRelease(adapter));
    EXPECT_UR(urLoaderTearDown());
  }

  static std::vector<std::uint8_t> read_file(const char* path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  /// From the first `size` bytes of the binary.
  ur_result_t build(std::size_t size, ur_program_handle_t& made) {
    const std::uint8_t* bytes = binary.data();
    EXPECT_UR(urProgramCreateWithBinary(context, 1, &device, &size, &bytes, nullptr, &made));
    return urProgramBuild(context, made, nullptr);
  }

  static falx::abi::launch_block range_of(std::uint64_t items) {
    return {.global_size{items, 1, 1}, .group_count{1, 1, 1}, .local_size{1, 1, 1}};
  }

  ur_adapter_handle_t adapter = nullptr;
  ur_device_handle_t device = nullptr;
  ur_context_handle_t context = nullptr;
  ur_queue_handle_t queue = nullptr;
  ur_program_handle_t program = nullptr;
  /// data[i] = data[i] * 3 + addend
  ur_kernel_handle_t scale = nullptr;
  std::vector<std::uint8_t> binary;
};
