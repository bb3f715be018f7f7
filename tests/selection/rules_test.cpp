#include "refusal.hpp"
#include "selection/rules.hpp"

#include <random>

using namespace falx::selection;

namespace {

constexpr unsigned second_part[] = {1};

/// A letter for each device of a made-up machine that the selector picks.
std::string picked_by(std::string_view text) {
  const device_place machine[] = {{backend::native_cpu, device_type::cpu, 0},
                                  {backend::cuda, device_type::gpu, 0},
                                  {backend::cuda, device_type::gpu, 1},
                                  {backend::opencl, device_type::cpu, 0},
                                  {backend::level_zero, device_type::gpu, 0},
                                  {backend::level_zero, device_type::gpu, 0, second_part}};
  const device_selector selector(text);
  std::string letters;
  for (std::size_t i = 0; i < std::size(machine); ++i)
    if (selector.selects(machine[i])) letters += "nabozs"[i];
  return letters;
}

const device_facts hopper{backend::cuda, device_type::gpu, 0x10de,   "NVIDIA H100, PCIe",
                          "13.0",        "NVIDIA CUDA",    "CUDA 13"};

} // namespace

TEST(device_selector, picks_what_the_grammar_says) {
  const std::pair<const char*, const char*> cases[] = {{"", "naboz"},
                                                       {"*:*", "naboz"},
                                                       {"cuda:*", "ab"},
                                                       {"cuda:1", "b"},
                                                       {"*:gpu", "abz"},
                                                       {"*:cpu", "no"},
                                                       {"cuda:0,1;opencl:*", "abo"},
                                                       {"*:*;!cuda:0", "nboz"},
                                                       {"!*:cpu", "abz"},
                                                       {"!level_zero:*", "nabo"},
                                                       {"*:0;!*:*", ""},
                                                       {"level_zero_v2:*", "z"},
                                                       {"level_zero:0.1", "s"},
                                                       {"level_zero:0,0.*", "zs"},
                                                       {"*:*.*", "s"},
                                                       {"*:*.*;!*:0", ""},
                                                       {"*:fpga", ""},
                                                       {"cuda:0.0.7", ""},
                                                       {"hip:4321", ""},
                                                       {" CUDA : 0 , 1 ; ", "ab"},
                                                       {"Native_CPU:CPU,", "n"},
                                                       {"*:* ; ! cuda : *", "noz"}};
  for (const auto& [text, wanted] : cases) EXPECT_EQ(picked_by(text), wanted) << text;
}

TEST(device_selector, names_the_bad_part) {
  const std::pair<const char*, const char*> cases[] = {{"cuda", "\"cuda\""},
                                                       {"*:", "\"*:\""},
                                                       {"coda:0", "\"coda\""},
                                                       {":gpu", "a back end"},
                                                       {"cuda:card", "\"card\""},
                                                       {"cuda:-1", "\"-1\""},
                                                       {"*:0,,2", "0,,2"},
                                                       {"*:0.1.2.3", "0.1.2.3"},
                                                       {"*:*.", "\"*.\""},
                                                       {"*:*.0", "\"*.0\""},
                                                       {"cuda:0,opencl:0", "; between terms"},
                                                       {"!cuda:0;*:*", "to come last"},
                                                       {";", "backend:devices"},
                                                       {"cuda:99999999999999999999", "9999"}};
  for (const auto& [text, words] : cases) EXPECT_REFUSAL(device_selector{text}, words);
}

TEST(device_selector, tells_which_back_ends_need_no_loading) {
  EXPECT_FALSE(device_selector("*:gpu").may_select(backend::native_cpu));
  EXPECT_FALSE(device_selector("!cuda:gpu").may_select(backend::cuda));
  EXPECT_TRUE(device_selector("!cuda:0").may_select(backend::cuda));
  EXPECT_TRUE(device_selector("level_zero_v2:*").asks_for_level_zero_v2());
  EXPECT_FALSE(device_selector("level_zero:*").asks_for_level_zero_v2());
}

TEST(device_list, matches_whole_values) {
  const std::pair<const char*, bool> cases[] = {
      {"BackendName:cuda", true},
      {"BackendName:cuda,DeviceType:cpu", false},
      {"DeviceType:cpu|DeviceVendorId:0X10DE", true},
      {"DeviceName:{{.*H100, .*}}", true},
      {"DeviceName:{{H100}}", false},
      {"DeviceName:{{((.*)*)*x}}", false},
      {"DeviceName:{{.*h100.*}}", false},
      {"DeviceName:{{.*(A|H)[0-9]{3}.*}},DriverVersion:{{13\\.[0-9]{1}}}", true},
      {" backendname : CUDA , platformname : {{NVIDIA CUDA}} |", true},
      {"PlatformVersion:{{CUDA 12}}", false}};
  for (const auto& [text, wanted] : cases)
    EXPECT_EQ(device_list("LIST", text).matches(hopper), wanted) << text;
}

TEST(device_list, names_the_bad_part) {
  const std::pair<std::string, const char*> cases[] = {
      {"cuda", "Key:value"},
      {"Name:{{x}}", "\"Name\""},
      {"DeviceName:H100", "double braces"},
      {"DeviceName:{{x", "}}"},
      {"DeviceName:{{(}}", "ECMAScript"},
      {"DeviceName:{{(a)\\1}}", "ECMAScript"},
      {"DeviceVendorId:4318", "hexadecimal"},
      {"DeviceType:gpu,DeviceType:cpu", "each key once"},
      {"|", "Key:value"},
      {"DeviceName:{{" + std::string(100'000, '(') + "}}", "at most 1024"}};
  for (const auto& [text, words] : cases) EXPECT_REFUSAL(device_list("LIST", text), words);
}

TEST(selection_syntax, random_text_is_used_or_refused_by_name) {
  const char* pieces[] = {"cuda",       "*",           ":",  ";",    ",",  ".",
                          "!",          "0",           "17", "gpu",  " ",  "|",
                          "{{",         "}}",          "(",  "[",    "\\", "DeviceName",
                          "DeviceType", "BackendName", "0x", "\xff", "{",  "+"};
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): a failure must repeat
  for (int round = 0; round < 20'000; ++round) {
    std::string text;
    for (auto count = random() % 9; count > 0; --count)
      text += pieces[random() % std::size(pieces)];
    try {
      if (round % 2 == 0)
        picked_by(text);
      else
        device_list("SYCL_DEVICE_ALLOWLIST", text).matches(hopper);
    } catch (const falx::setting_error& failure) {
      ASSERT_TRUE(std::string_view(failure.what())
                      .starts_with(round % 2 == 0 ? "ONEAPI_DEVICE_SELECTOR: "
                                                  : "SYCL_DEVICE_ALLOWLIST: "));
    }
  }
}
