#include "harness/process.hpp"
#include "refusal.hpp"
#include "support/config_file.hpp"
#include "support/setting_names.hpp"
#include "support/settings.hpp"

#include <fstream>
#include <set>

using namespace falx::settings;
using namespace falx::test;
using namespace std::string_literals;

TEST(settings, values_ignore_case_and_spaces) {
  const scoped_variable on("FALX_A", " Yes "), count("FALX_B", "\t12 "), word("FALX_C", " HoSt"),
      blank("FALX_D", "  ");
  EXPECT_EQ(flag("FALX_A"), true);
  EXPECT_EQ(number("FALX_B", 1, 12), 12);
  EXPECT_EQ(choice("FALX_C", {"managed", "host"}), "host");
  EXPECT_EQ(text("FALX_D"), std::nullopt);
}

TEST(settings, a_bad_value_is_named_with_what_is_accepted) {
  const scoped_variable value("FALX_A", "13");
  EXPECT_REFUSAL(flag("FALX_A"), "FALX_A: cannot use \"13\"");
  EXPECT_REFUSAL(number("FALX_A", 1, 12), "12");
  EXPECT_REFUSAL(choice("FALX_A", {"managed", "host"}), "managed");
}

TEST(settings, a_switch_may_have_further_words) {
  const scoped_variable on("FALX_A", "True"), off("FALX_B", "0"), word("FALX_C", "Full;");
  EXPECT_EQ(flag_or_choice("FALX_A", {"full"}), "on");
  EXPECT_EQ(flag_or_choice("FALX_B", {"full"}), "off");
  EXPECT_EQ(flag_or_choice("FALX_C", {"full"}), "full");
  EXPECT_REFUSAL(flag("FALX_C"), "yes, 0, off");
}

TEST(settings, paths_reach_the_home_folder_from_the_environment_and_the_file) {
  const scratch_folder folder;
  folder.write("falx.conf", "FALX_DUMP=\"${HOME}/my dumps\"\r\nFALX_LOG=~\r\n");
  const scoped_variable home("HOME", folder.path()), file(config_file_setting, "~/falx.conf"),
      trace("FALX_TRACE", " $HOME/run.json");
  EXPECT_EQ(text("FALX_DUMP"), folder.path() / "my dumps");
  EXPECT_EQ(text("FALX_TRACE"), folder.path() / "run.json");
  EXPECT_EQ(text("FALX_LOG"), "~");
}

TEST(settings, the_manual_lists_exactly_the_known_ones) {
  std::set<std::string> documented, known;
  std::ifstream manual(FALX_MANUAL "/settings.md");
  for (std::string line; std::getline(manual, line);) {
    if (!line.starts_with("| `")) continue;
    for (const std::string_view word : falx::split(line, '`'))
      if (falx::is_identifier(word) && contains(word, "_") && word == falx::to_upper(word))
        documented.emplace(word);
  }
  for (const known_setting& setting : known_settings) known.emplace(setting.name);
  EXPECT_EQ(documented, known);
}

TEST(settings, an_unknown_name_gets_one_warning_with_the_nearest) {
  const scratch_folder folder;
  const std::string file = folder.write("conf", "falx_cache=on\nfalx_specialize=0\nFALX_THREADS=2");
  const outcome result = run({prefix() / "bin/falx-ls"},
                             {"SYCL_CONFIG_FILE_NAME=" + file, "FALX_SPECIALIZE=0", "falx_check=1",
                              "FALX_CAHCE_DIR=x", "FALX_UNUSED=", "FALX_CPU_LANES=4"});
  std::vector<std::string_view> warnings = falx::split(result.output, '\n');
  std::erase_if(warnings, [](std::string_view line) { return !contains(line, "not a setting"); });
  const auto warning = [](const char* name, const char* nearest) {
    return falx::concat("falx: warning: ", name, " is not a setting, and is ignored; did you mean ",
                        nearest, "?");
  };
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(std::vector<std::string>(warnings.begin(), warnings.end()),
            std::vector({warning("FALX_CAHCE_DIR", "FALX_CACHE_DIR"),
                         warning("FALX_SPECIALIZE", "FALX_SPECIALISE"),
                         warning("FALX_THREADS", "FALX_CPU_THREADS"),
                         warning("falx_check", "FALX_CHECK")}));
}

TEST(config_file, reads_the_same_however_it_was_saved) {
  const config_values wanted{{"sycl_be", "cuda"},
                             {"sycl_device_allowlist", "DeviceName:{{a=b#c}}"}};
  for (const char* file :
       {"SYCL_BE=cuda\nSYCL_DEVICE_ALLOWLIST=DeviceName:{{a=b#c}}",
        "\xEF\xBB\xBFSYCL_BE=cuda\r\n\r\nSYCL_DEVICE_ALLOWLIST=DeviceName:{{a=b#c}}\r\n",
        "# mine\r  sycl_be = cuda # the card\rSycl_Device_Allowlist\t=\tDeviceName:{{a=b#c}}\r",
        "SYCL_BE=hip\nexport SYCL_BE=\"cuda\"\nexport SYCL_DEVICE_ALLOWLIST='DeviceName:{{a=b#c}}' "
        "# x\n"})
    EXPECT_EQ(parse_config(file, "file"), wanted) << file;
}

TEST(config_file, a_bad_line_is_named_by_number) {
  EXPECT_REFUSAL(parse_config("A=1\r\n\r\nSYCL_BE cuda\r\n", "my.conf"), "my.conf:3");
  EXPECT_REFUSAL(parse_config("=cuda", "my.conf"), "NAME=value");
  EXPECT_REFUSAL(parse_config("A\0=\0001\0"s, "my.conf"), "UTF-8");
}

TEST(config_file, the_environment_wins) {
  const scratch_folder folder;
  const scoped_variable file(config_file_setting,
                             folder.write("my settings (1).conf", "FALX_A=file\nFALX_B=file\n"));
  const scoped_variable value("FALX_A", "environment");
  EXPECT_EQ(text("FALX_A"), "environment");
  EXPECT_EQ(text("FALX_B"), "file");
}

TEST(config_file, one_that_is_missing_or_endless_is_refused) {
  const scratch_folder folder;
  EXPECT_REFUSAL(read_config_file(folder.path() / "absent"), "No such file");
  EXPECT_REFUSAL(read_config_file(folder.path()), "Is a directory");
  EXPECT_REFUSAL(read_config_file("/dev/zero"), "at most 64 KiB");
}
