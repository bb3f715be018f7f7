// What one run of a program leaves for the next. The CPU mostly stands in for a GPU, and no test
// depends on which plan is faster there.
#include "harness/process.hpp"

#include <gtest/gtest.h>

namespace falx::test {
namespace {

namespace fs = std::filesystem;

class runs : public testing::Test {
protected:
  /// The program's log.
  std::string run_program(const std::string& launches,
                          std::vector<std::string> settings = {}) const {
    settings.insert(settings.begin(),
                    {"FALX_CACHE_DIR=" + (folder.path() / "cache").string(), "FALX_LOG=jit,cache",
                     "FALX_CPU_GRID=1", "ONEAPI_DEVICE_SELECTOR=native_cpu:*"});
    const outcome result = run({program, launches}, settings);
    EXPECT_EQ(result.status, 0) << result.output;
    EXPECT_TRUE(contains(result.output, "right\n")) << result.output;
    return result.output;
  }

  /// The logs of as many runs as it takes for one to hold `words`.
  std::string run_until(std::string_view words, const std::string& launches,
                        const std::vector<std::string>& settings = {}) const {
    std::string logs;
    for (int count = 0; count < 200 && !contains(logs, words); ++count)
      logs += run_program(launches, settings);
    EXPECT_TRUE(contains(logs, words)) << logs;
    return logs;
  }

  scratch_folder folder;
  std::string program = prefix() / "tests/bin/tuned_program";
  const std::string no_background = "FALX_COMPILE_THREADS=0";
};

TEST_F(runs, time_other_plans_and_then_keep_the_choice) {
  EXPECT_TRUE(contains(run_until("tuned step: the choice is", "200"), "timed step: "));
  const std::string settled = run_program("200", {no_background});
  EXPECT_TRUE(contains(settled, "a range of 131072x1x1")) << settled;
  EXPECT_FALSE(contains(settled, "timed ")) << settled;
}

TEST_F(runs, time_a_cpus_own_plans_with_the_launchs_local_memory) {
  const std::string logs =
      run_until("tuned mirror: the choice is", "100",
                {"FALX_CPU_GRID=0", "FALX_CPU_THREADS=1", "FALX_TEST_LARGE=1", no_background});
  EXPECT_TRUE(contains(logs, "timed mirror: lanes=")) << logs;
}

TEST_F(runs, tune_a_kernel_whose_range_drifts_without_compiling_each_size) {
  const std::string logs = run_until("tuned step: the choice is", "200", {"FALX_TEST_DRIFT=1"});
  EXPECT_FALSE(contains(logs, "a range of 131136") || contains(logs, "a range of 131200")) << logs;
}

TEST_F(runs, time_nothing_if_tuning_is_off) {
  for (int count = 0; count < 3; ++count) {
    const std::string log = run_program("200", {"FALX_TUNE= Off", no_background});
    EXPECT_TRUE(contains(log, "a range of")) << log;
    EXPECT_FALSE(contains(log, "timed ") || contains(log, "coarsen=")) << log;
  }
}

TEST_F(runs, that_end_before_a_compile_still_reach_the_better_code) {
  run_until("(a range of", "6", {"FALX_TUNE=0"});
}

TEST_F(runs, guess_at_kernels_that_have_not_been_launched) {
  EXPECT_TRUE(
      contains(run_program("200", {"FALX_CACHE=0", "FALX_COMPILE_THREADS=4"}), "ms (general)"));
  EXPECT_FALSE(contains(run_program("200", {"FALX_CACHE=0", no_background}), "ms (general)"));
}

TEST_F(runs, find_kernels_that_have_moved_or_use_a_device_global) {
  program = prefix() / "tests/bin/edited_program";
  EXPECT_TRUE(contains(run_program("", {no_background}), "compiled edited.cpp:"));
  program = prefix() / "tests/bin/moved_program";
  const std::string log = run_program("", {no_background});
  EXPECT_TRUE(contains(log, "loaded edited.cpp:113")) << log;
  EXPECT_FALSE(contains(log, "compiled")) << log;
}

TEST_F(runs, ship_their_variants_to_a_machine_with_no_jit) {
  fs::create_directories(folder.path() / "tests/bin");
  fs::copy(program, folder.path() / "tests/bin");
  program = folder.path() / "tests/bin/tuned_program";
  fs::create_directory_symlink(prefix() / "lib", folder.path() / "lib");
  run_program("20", {"FALX_SHIP=1", no_background});

  fs::remove(folder.path() / "lib");
  fs::create_directories(folder.path() / "lib/falx");
  for (const auto& file : fs::recursive_directory_iterator(prefix() / "lib"))
    if (const std::string name = file.path().filename();
        contains(name, ".so") && !contains(name, "_jit") && !contains(name, "plugin") &&
        !contains(file.path().parent_path().string(), "falx/intel") && !contains(name, "sycl"))
      fs::copy_file(file, folder.path() / "lib" / file.path().lexically_relative(prefix() / "lib"));
  EXPECT_FALSE(contains(run_program("20", {"FALX_CACHE=0"}), "compiled"));
}

TEST_F(runs, refuse_a_malformed_count_of_threads) {
  const outcome result = run({program, "1"}, {"FALX_COMPILE_THREADS=many"});
  EXPECT_TRUE(contains(result.output, "FALX_COMPILE_THREADS: cannot use")) << result.output;
}

} // namespace
} // namespace falx::test
