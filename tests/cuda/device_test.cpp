// Starting the driver, contexts, programs and launches.
#include "adapters/cuda/api.hpp"
#include "cuda/on_fake_gpu.hpp"

namespace falx::test {
namespace {

using namespace adapter::cuda;
using fake_cuda::count;

class cuda_device : public on_fake_gpu {};

/// The reason and the remedy that the loader gives for the absent adapter.
std::string why_absent() {
  const scoped_variable only("UR_ADAPTERS_FORCE_LOAD",
                             prefix() / "lib/falx/libur_adapter_cuda.so.0");
  std::uint32_t adapters = 1;
  ur_falx_failure_t failure{"", "", ""};
  ok(urLoaderInit(0, nullptr));
  ok(urAdapterGet(0, nullptr, &adapters));
  EXPECT_EQ(adapters, 0);
  ok(urFalxLoaderGetFailures(1, &failure, nullptr));
  std::string text = failure.reason + (": " + std::string(failure.remedy));
  ok(urLoaderTearDown());
  return text;
}

TEST(cuda_start, hidden_gpus_name_the_variable) {
  const scoped_variable result("FAKE_CUDA_INIT_RESULT", std::to_string(CUDA_ERROR_NO_DEVICE));
  const scoped_variable visible("CUDA_VISIBLE_DEVICES", "7");
  const std::string text = why_absent();
  EXPECT_PRED2(contains, text, "cuInit failed with CUDA_ERROR_NO_DEVICE");
  EXPECT_PRED2(contains, text, "CUDA_VISIBLE_DEVICES, which is \"7\"");
}

TEST(cuda_start, an_old_driver_is_refused) {
  const scoped_variable version("FAKE_CUDA_VERSION", "11080");
  EXPECT_PRED2(contains, why_absent(), "release 525 or later");
}

TEST_F(cuda_device, only_a_device_that_is_used_gets_a_context) {
  for (int query = 0; query <= UR_DEVICE_INFO_KERNEL_LAUNCH_CAPABILITIES; ++query) {
    std::size_t size = 0;
    if (query != UR_DEVICE_INFO_GLOBAL_MEM_FREE)
      urDeviceGetInfo(devices[1], static_cast<ur_device_info_t>(query), 0, nullptr, &size);
  }
  ur_falx_target_t target{};
  ok(urFalxDeviceGetTarget(devices[1], &target));
  EXPECT_STREQ(target.arch, "sm_90");
  EXPECT_EQ(count("cuDevicePrimaryCtxRetain"), 0);
  make_queue();
  make_ints(1);
  EXPECT_EQ(count("cuDevicePrimaryCtxRetain"), 1);
}

TEST_F(cuda_device, a_built_program_gives_machine_code_that_needs_no_assembler) {
  ur_program_handle_t program = make_program(".entry add()");
  ok(urProgramBuild(context, program, nullptr));
  std::size_t size = 0;
  ok(urProgramGetInfo(program, UR_PROGRAM_INFO_BINARY_SIZES, sizeof size, &size, nullptr));
  std::string cubin(size, '\0');
  char* place = cubin.data();
  ok(urProgramGetInfo(program, UR_PROGRAM_INFO_BINARIES, sizeof place, static_cast<void*>(&place),
                      nullptr));
  EXPECT_TRUE(cubin.starts_with("\177ELF"));
  ok(urProgramBuild(context, make_program(cubin), nullptr));
  EXPECT_EQ(count("cuLinkComplete"), 1);
  EXPECT_EQ(count("cuModuleLoadData"), 2);
}

TEST_F(cuda_device, a_failed_build_keeps_the_assemblers_log) {
  ur_program_handle_t program = make_program("nonsense");
  EXPECT_EQ(urProgramBuild(context, program, nullptr), UR_RESULT_ERROR_PROGRAM_BUILD_FAILURE);
  char log[256] = {};
  ok(urProgramGetBuildInfo(program, devices[0], UR_PROGRAM_BUILD_INFO_LOG, sizeof log, log,
                           nullptr));
  EXPECT_PRED2(contains, log, "line 1: no kernel");
}

TEST_F(cuda_device, a_standard_launch_passes_and_checks_each_argument) {
  ur_queue_handle_t queue = make_queue();
  ur_kernel_handle_t code = kernel("add_arguments");
  const std::size_t items = 1000;
  int* const values = make_ints(items);
  const auto launch = [&] {
    return urEnqueueKernelLaunch(queue, code, 1, nullptr, &items, nullptr, 0, nullptr, 0, nullptr,
                                 nullptr);
  };
  ok(urKernelSetArgPointer(code, 0, nullptr, values));
  EXPECT_EQ(launch(), UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX);
  const int amount = 7;
  ok(urKernelSetArgValue(code, 1, 2, nullptr, &amount));
  EXPECT_EQ(launch(), UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE);
  ok(urKernelSetArgValue(code, 1, sizeof amount, nullptr, &amount));
  ok(launch());
  EXPECT_EQ(read(queue, values, items), std::vector(items, 7));
}

TEST_F(cuda_device, limits_are_named_and_leave_the_queue_usable) {
  ur_queue_handle_t queue = make_queue();
  const add_closure closure{make_ints(1024), 1};
  const auto launch = [&](const abi::launch_block& block) {
    return urFalxEnqueueKernel(queue, kernel("add"), &block, &closure, sizeof closure, 0, nullptr,
                               nullptr);
  };
  EXPECT_EQ(launch(one_group(1024)), UR_RESULT_ERROR_INVALID_WORK_GROUP_SIZE);
  EXPECT_PRED2(contains, last_error(), "128 registers each, the limit is 512");
  abi::launch_block block = one_group(4);
  block.local_bytes = fake_cuda::local_bytes + 1;
  EXPECT_EQ(launch(block), UR_RESULT_ERROR_OUT_OF_RESOURCES);
  block.local_bytes = fake_cuda::local_bytes;
  ok(launch(block));
  EXPECT_EQ(read(queue, closure.to, 5), (std::vector{1, 1, 1, 1, 0}));
}

TEST_F(cuda_device, only_a_kernel_that_waits_in_its_code_starts_early) {
  ur_queue_handle_t queue = make_queue();
  const add_closure closure{make_ints(4), 1};
  add(queue, closure.to, 1);
  EXPECT_EQ(count("dependent launches"), 0);
  abi::launch_block block = one_group(4);
  block.flags = abi::waits_in_code;
  ok(urFalxEnqueueKernel(queue, kernel("add"), &block, &closure, sizeof closure, 0, nullptr,
                         nullptr));
  EXPECT_EQ(count("dependent launches"), 1);
}

TEST_F(cuda_device, a_faulting_kernel_loses_the_device_with_a_reason) {
  ur_queue_handle_t queue = make_queue();
  const abi::launch_block block = one_group(1);
  ok(urFalxEnqueueKernel(queue, kernel("fault"), &block, nullptr, 0, 0, nullptr, nullptr));
  EXPECT_EQ(urQueueFinish(queue), UR_RESULT_ERROR_DEVICE_LOST);
  EXPECT_PRED2(contains, last_error(),
               "cuStreamSynchronize failed with CUDA_ERROR_ILLEGAL_ADDRESS");
}

TEST_F(cuda_device, peer_access_is_switched_once) {
  int supported = 0;
  ok(urUsmP2PPeerAccessGetInfoExp(devices[0], devices[1], UR_EXP_PEER_INFO_UR_PEER_ACCESS_SUPPORT,
                                  sizeof supported, &supported, nullptr));
  EXPECT_EQ(supported, 1);
  ok(urUsmP2PEnablePeerAccessExp(devices[0], devices[1]));
  EXPECT_EQ(urUsmP2PEnablePeerAccessExp(devices[0], devices[1]), UR_RESULT_ERROR_INVALID_OPERATION);
  ok(urUsmP2PDisablePeerAccessExp(devices[0], devices[1]));
}

} // namespace
} // namespace falx::test
