// Which drivers and adapters start, and what they report.
#include "harness/process.hpp"
#include "pi/table.hpp"
#include "support/shared_library.hpp"

#include <gtest/gtest.h>

#include <glob.h>

namespace falx::test {
namespace {

using testing::IsNotSubstring;
using testing::IsSubstring;

std::size_t occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1))
    ++count;
  return count;
}

std::string list_devices(const std::vector<std::string>& settings, const char* option = nullptr) {
  std::vector<std::string> command{prefix() / "bin/falx-ls"};
  if (option) command.emplace_back(option);
  return run(command, settings).output;
}

class opencl : public testing::Test {
protected:
  opencl() { folder.write("fake.icd", (prefix() / "tests/lib/libfake_icd.so").string()); }

  scratch_folder folder;
  std::vector<std::string> settings{"OCL_ICD_VENDORS=" + folder.path().string(),
                                    "FALX_TEST_ICD_SPEAKS=1", "SYCL_BE=", "ZE_ENABLE_ALT_DRIVERS="};
};

TEST_F(opencl, a_platform_that_reads_no_spirv_is_hidden_with_the_reason) {
  EXPECT_PRED_FORMAT2(IsNotSubstring, "GPU without SPIR-V", list_devices(settings));
  const std::string all = list_devices(settings, "--all");
  EXPECT_PRED_FORMAT2(
      IsSubstring,
      "[opencl:gpu:0] GPU without SPIR-V\n    reason: its OpenCL driver reads no SPIR-V", all);
}

TEST_F(opencl, the_default_device_starts_no_driver_that_cannot_win) {
  glob_t found{};
  const bool has_gpu = glob("/dev/{dri,nvidia*,kfd,dxg}", GLOB_BRACE, nullptr, &found) == 0;
  globfree(&found);
  if (has_gpu) GTEST_SKIP() << "this machine has a GPU, which OpenCL might reach";
  const auto starts = [&] {
    const outcome result = run({prefix() / "examples/vector_add"}, settings);
    EXPECT_EQ(result.status, 0) << result.output;
    return contains(result.output, "the fake driver has started");
  };
  EXPECT_FALSE(starts());
  settings.emplace_back("FALX_PREFER_BACKEND=opencl");
  EXPECT_TRUE(starts());
}

TEST(check, passes_on_the_cpu) {
  const outcome result = run({prefix() / "bin/falx-ls", "--check"}, {"SYCL_BE=native_cpu"});
  EXPECT_EQ(result.status, 0);
  for (const char* part : {"kernels", "work-groups", "maths functions", "BLAS", "FFT"})
    EXPECT_PRED_FORMAT2(IsSubstring, std::string(part) + ": ok\n", result.output);
}

TEST(check, fails_with_the_remedy_where_libdevice_is_missing) {
  const outcome result = run({prefix() / "bin/falx-ls", "--check"},
                             {"SYCL_BE=cuda", "FALX_LIBDEVICE=/nowhere/libdevice.10.bc",
                              "LD_LIBRARY_PATH=" + (prefix() / "tests/fake-cuda").string()});
  EXPECT_EQ(result.status, 1);
  EXPECT_PRED_FORMAT2(IsSubstring, "maths functions: FAILED", result.output);
  EXPECT_PRED_FORMAT2(IsSubstring, "FALX_LIBDEVICE", result.output);
}

class level_zero : public testing::Test {
protected:
  void SetUp() override {
    if (!std::getenv("ZE_ENABLE_ALT_DRIVERS"))
      GTEST_SKIP() << "this needs on_driver.sh and the test driver";
  }
};

TEST_F(level_zero, a_graph_is_recorded_once_and_replayed_as_a_list) {
  const outcome result = run({prefix() / "examples/replay"}, {"ZE_DEBUG=1"});
  EXPECT_PRED_FORMAT2(IsSubstring, "settles at 2", result.output);
  EXPECT_GE(occurrences(result.output, "zeCommandQueueExecuteCommandLists"), 100);
  EXPECT_LT(occurrences(result.output, "zeCommandListAppendLaunchKernel"), 100);
}

TEST_F(level_zero, a_kernel_with_known_pointers_asks_for_no_indirect_access) {
  const auto requests = [](const char* setting) {
    const outcome result = run({prefix() / "examples/vector_add"}, {"ZE_DEBUG=1", setting});
    EXPECT_PRED_FORMAT2(IsSubstring, "= 42", result.output);
    return occurrences(result.output, "zeKernelSetIndirectAccess");
  };
  EXPECT_EQ(requests("FALX_COMPILE_THREADS=0"), 0);
  EXPECT_GT(requests("FALX_SPECIALISE=0"), 0);
}

TEST_F(level_zero, exactly_one_adapter_answers) {
  const std::string older = "FALX_TEST_ZE_IP=0x05003fff";
  const std::string battlemage = "FALX_TEST_ZE_IP=0x05004000";
  const std::pair<std::vector<std::string>, char> cases[] = {
      {{older}, '1'},
      {{battlemage}, '2'},
      {{"FALX_TEST_ZE_IP=0x030dc008,0x05010000"}, '2'},
      {{older, "SYCL_UR_USE_LEVEL_ZERO_V2=1"}, '2'},
      {{battlemage, "SYCL_UR_USE_LEVEL_ZERO_V2=0"}, '1'},
      {{older, "UR_LOADER_USE_LEVEL_ZERO_V2=1"}, '2'},
      {{older, "ONEAPI_DEVICE_SELECTOR=level_zero_v2:*"}, '2'}};
  for (const auto& [settings, number] : cases) {
    const std::string listed = list_devices(settings);
    EXPECT_PRED_FORMAT2(IsSubstring, std::string("Level Zero v") + number, listed)
        << settings.back();
    EXPECT_EQ(occurrences(listed, "[level_zero:gpu:0]"), 1) << listed;
  }
  EXPECT_PRED_FORMAT2(IsSubstring, "since no GPU is Battlemage or newer",
                      list_devices({older}, "--all"));
}

TEST_F(level_zero, each_call_is_logged_once_and_nothing_leaks) {
  for (const std::string is_v2 : {"0", "1"}) {
    const outcome result =
        run({prefix() / "examples/vector_add"},
            {"ZE_DEBUG=1", "UR_L0_LEAKS_DEBUG=1", "SYCL_UR_USE_LEVEL_ZERO_V2=" + is_v2});
    EXPECT_EQ(result.status, 0) << result.output;
    EXPECT_EQ(occurrences(result.output, "zeInit("), 1);
    EXPECT_EQ(occurrences(result.output, "zeCommandListAppendLaunchKernel("), 1);
    EXPECT_EQ(contains(result.output, "zeCommandQueueExecuteCommandLists("), is_v2 == "0");
    EXPECT_EQ(contains(result.output, "zeEventHostReset("), is_v2 == "0");
    EXPECT_PRED_FORMAT2(IsSubstring, "Level Zero objects leaked: none\n", result.output);
  }
}

TEST_F(level_zero, v1_honours_immediate_command_list) {
  const outcome result =
      run({prefix() / "tests/bin/backends_test", "--gtest_filter=*on_an_immediate_list*"},
          {"ZE_DEBUG=1"});
  EXPECT_EQ(result.status, 0) << result.output;
  EXPECT_PRED_FORMAT2(IsSubstring, "zeCommandListCreateImmediate(", result.output);
}

TEST(plugin_interface, maps_with_events_and_refuses_what_it_lacks) {
  const shared_library library(prefix() / "lib/falx/libpi_unified_runtime.so");
  const auto initialise = library.find<pi::result(pi::table*)>("piPluginInit");
  pi::table older{.wanted_version = "14.37"};
  EXPECT_NE(initialise(&older), CL_SUCCESS);
  pi::table plugin{.wanted_version = "15.47"};
  ASSERT_EQ(initialise(&plugin), CL_SUCCESS);
  const auto call = [&](int position, auto... arguments) {
    return reinterpret_cast<pi::result (*)(decltype(arguments)...)>(plugin.slots[position])(
        arguments...);
  };
  enum {
    platforms = 0,
    devices = 4,
    device_info = 5,
    create_context = 14,
    release_context = 17,
    create_queue = 22,
    release_queue = 27,
    create_buffer = 30,
    release_buffer = 35,
    wait = 67,
    release_event = 71,
    create_sampler = 74,
    read = 82,
    map = 93,
    unmap = 94,
    tear_down = 110
  };

  void *platform{}, *device{}, *context{}, *queue{}, *buffer{}, *events[2]{};
  int* mapped = nullptr;
  int found = 0;
  ASSERT_EQ(call(platforms, 1, &platform, nullptr), CL_SUCCESS);
  ASSERT_EQ(call(devices, platform, cl_device_type{CL_DEVICE_TYPE_ALL}, 1, &device, nullptr),
            CL_SUCCESS);
  ASSERT_EQ(call(create_context, nullptr, 1, &device, nullptr, nullptr, &context), CL_SUCCESS);
  ASSERT_EQ(call(create_queue, context, device, nullptr, &queue), CL_SUCCESS);
  ASSERT_EQ(call(create_buffer, context, cl_mem_flags{CL_MEM_READ_WRITE}, sizeof found, nullptr,
                 &buffer, nullptr),
            CL_SUCCESS);
  ASSERT_EQ(call(map, queue, buffer, CL_FALSE, cl_map_flags{CL_MAP_WRITE}, 0UL, sizeof found, 0,
                 nullptr, &events[0], &mapped),
            CL_SUCCESS);
  ASSERT_EQ(call(wait, 1, &events[0]), CL_SUCCESS);
  *mapped = 42;
  ASSERT_EQ(call(unmap, queue, buffer, mapped, 0, nullptr, &events[1]), CL_SUCCESS);
  EXPECT_EQ(call(read, queue, buffer, CL_TRUE, 0UL, sizeof found, &found, 1, &events[1], nullptr),
            CL_SUCCESS);
  EXPECT_EQ(found, 42);

  EXPECT_EQ(call(device_info, device, 0x7fff, sizeof found, &found, nullptr), CL_INVALID_VALUE);
  EXPECT_NE(call(create_sampler, context, nullptr, nullptr), CL_SUCCESS);
  for (const auto& [release, handle] : {std::pair{release_event, events[0]},
                                        {release_event, events[1]},
                                        {release_buffer, buffer},
                                        {release_queue, queue},
                                        {release_context, context},
                                        {tear_down, nullptr}})
    EXPECT_EQ(call(release, handle), CL_SUCCESS);
}

} // namespace
} // namespace falx::test
