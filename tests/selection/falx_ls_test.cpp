// Selection as a user sees it, on a machine with the CPU and the fake driver's two GPUs.
#include "harness/process.hpp"
#include "support/text.hpp"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

using namespace falx::test;
using testing::IsSubstring;

namespace {

outcome falx_ls(std::vector<std::string> arguments, std::vector<std::string> settings = {}) {
  arguments.insert(arguments.begin(), prefix() / "bin/falx-ls");
  const std::string adapters = prefix() / "lib/falx/libur_adapter_";
  settings.push_back(
      falx::concat("UR_ADAPTERS_FORCE_LOAD=", adapters, "native_cpu.so.0,", adapters, "cuda.so.0"));
  settings.push_back("LD_LIBRARY_PATH=" + (prefix() / "tests/fake-cuda").string());
  return run(arguments, settings);
}

/// The labels, with a * after the default device's.
std::string listed_with(const std::vector<std::string>& settings) {
  const outcome result = falx_ls({"--json"}, settings);
  EXPECT_EQ(result.status, 0) << result.output;
  const auto report = nlohmann::json::parse(result.output);
  std::string labels;
  for (const auto& device : report["devices"])
    labels += device["label"].get<std::string>() + (device["default"] ? "*" : "");
  return labels;
}

const std::string cpu = "[native_cpu:cpu:0]", gpu0 = "[cuda:gpu:0]", gpu1 = "[cuda:gpu:1]";

} // namespace

TEST(falx_ls, prints_a_line_for_each_device_best_first) {
  const outcome result = falx_ls({});
  const auto lines = falx::split(result.output, '\n');
  ASSERT_EQ(lines.size(), 3) << result.output;
  EXPECT_TRUE(lines[0].starts_with(gpu0) && lines[0].ends_with("(default)"));
  EXPECT_TRUE(lines[1].starts_with(gpu1));
  EXPECT_TRUE(lines[2].starts_with(cpu));
  EXPECT_PRED_FORMAT2(IsSubstring, "    sub_group_sizes: 32\n", falx_ls({"--verbose"}).output);
}

TEST(falx_ls, the_cpu_may_list_one_size_of_sub_group) {
  const auto cpu_with = [](const std::string& value) {
    return falx_ls({"--verbose"}, {"SYCL_DEVICE_TYPE=cpu", "ONEAPI_DEVICE_SELECTOR=native_cpu:*",
                                   "FALX_CPU_ONE_SUB_GROUP_SIZE=" + value})
        .output;
  };
  EXPECT_PRED_FORMAT2(IsSubstring, "sub_group_sizes: 32\n", cpu_with("Yes"));
  EXPECT_PRED_FORMAT2(IsSubstring, "sub_group_sizes: 8", cpu_with("0"));
}

TEST(falx_ls, each_setting_has_its_effect) {
  const std::pair<std::string, std::string> cases[] = {
      {"ONEAPI_DEVICE_SELECTOR=*:*;!cuda:0", gpu1 + "*" + cpu},
      {"SYCL_BE=pi_cuda", gpu0 + "*" + gpu1},
      {"SYCL_BE= Native_CPU; ", cpu + "*"},
      {"FALX_PREFER_BACKEND=native_cpu", cpu + "*" + gpu0 + gpu1},
      {"SYCL_DEVICE_TYPE=cpu", gpu0 + gpu1 + cpu + "*"},
      {"SYCL_DEVICE_TYPE=HOST", gpu0 + gpu1 + cpu + "*"},
      {"SYCL_DEVICE_TYPE=ACC", gpu0 + gpu1 + cpu},
      {"SYCL_DEVICE_ALLOWLIST=DeviceVendorId:0x10de", gpu0 + "*" + gpu1},
      {"SYCL_DEVICE_DISABLELIST=DeviceType:gpu,DeviceName:{{.*}}", cpu + "*"}};
  const scratch_folder folder;
  for (const auto& [setting, wanted] : cases) {
    EXPECT_EQ(listed_with({setting}), wanted) << setting;
    EXPECT_EQ(listed_with(
                  {"SYCL_CONFIG_FILE_NAME=" + folder.write("a b.conf", setting + "\r\n").string()}),
              wanted)
        << setting;
  }
}

TEST(falx_ls, ranks_take_turns_with_the_gpus) {
  const std::string usual = gpu0 + "*" + gpu1 + cpu, rotated = gpu1 + "*" + gpu0 + cpu;
  for (const std::string name :
       {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"}) {
    EXPECT_EQ(listed_with({"FALX_DEVICE_PER_RANK=1", name + "=1"}), rotated);
    EXPECT_EQ(listed_with({"FALX_DEVICE_PER_RANK=1", name + "=2"}), usual);
    EXPECT_EQ(listed_with({name + "=1"}), usual);
  }
}

TEST(falx_ls, says_which_setting_hid_a_device) {
  const outcome result = falx_ls({"--all"}, {"ONEAPI_DEVICE_SELECTOR=cuda:1"});
  const std::string hidden = result.output.substr(result.output.find("Not available"));
  EXPECT_PRED_FORMAT2(IsSubstring, gpu0, hidden);
  EXPECT_PRED_FORMAT2(IsSubstring, "[native_cpu]", hidden);
  EXPECT_PRED_FORMAT2(IsSubstring, "reason: ONEAPI_DEVICE_SELECTOR=\"cuda:1\" does not select it",
                      hidden);
  EXPECT_PRED_FORMAT2(IsSubstring, "remedy: change or unset ONEAPI_DEVICE_SELECTOR", hidden);
}

TEST(falx_ls, no_device_is_no_error) {
  const outcome result = falx_ls({}, {"ONEAPI_DEVICE_SELECTOR=*:fpga"});
  EXPECT_EQ(result.status, 0);
  EXPECT_PRED_FORMAT2(IsSubstring, "No device is available", result.output);
  EXPECT_PRED_FORMAT2(IsSubstring, "ONEAPI_DEVICE_SELECTOR", result.output);
}

TEST(falx_ls, a_malformed_setting_is_one) {
  for (const std::string name :
       {"ONEAPI_DEVICE_SELECTOR", "SYCL_BE", "FALX_PREFER_BACKEND", "SYCL_DEVICE_TYPE",
        "SYCL_DEVICE_ALLOWLIST", "SYCL_DEVICE_DISABLELIST", "SYCL_CONFIG_FILE_NAME"}) {
    const outcome result = falx_ls({}, {name + "=nonsense"});
    EXPECT_EQ(result.status, 1);
    EXPECT_PRED_FORMAT2(IsSubstring, name + ": cannot use \"nonsense\"; expected ", result.output);
  }
  EXPECT_EQ(falx_ls({"--nonsense"}).status, 2);
}

TEST(falx_ls, a_setting_stays_text_in_json) {
  const std::string setting = R"(DeviceName:{{"\\.*}})";
  const auto report =
      nlohmann::json::parse(falx_ls({"--json"}, {"SYCL_DEVICE_ALLOWLIST=" + setting}).output);
  EXPECT_PRED_FORMAT2(IsSubstring, setting,
                      report["hidden_devices"][0]["reason"].get<std::string>());
}
