#include "harness/process.hpp"
#include "refusal.hpp"
#include "support/config_file.hpp"
#include "support/settings.hpp"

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
