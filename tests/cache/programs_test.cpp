// The cache and falx-compile, as a whole program meets them.
#include "harness/process.hpp"

#include <gtest/gtest.h>

#include <future>

namespace falx::test {
namespace {

namespace fs = std::filesystem;
using settings = std::vector<std::string>;

constexpr const char* compiled = "compiled ";

class cached_program : public testing::Test {
protected:
  outcome start(const settings& more = {}) const {
    settings all{"ONEAPI_DEVICE_SELECTOR=native_cpu:*", "FALX_LOG=jit,cache",
                 "FALX_CACHE_DIR=" + cache.string()};
    all.insert(all.end(), more.begin(), more.end());
    return run({program}, all);
  }

  /// The log of a run that must give the right result.
  std::string log_of(const settings& more = {}) const {
    const outcome result = start(more);
    EXPECT_EQ(result.status, 0) << result.output;
    EXPECT_TRUE(contains(result.output, "300 right in USM, 300 in the buffer")) << result.output;
    return result.output;
  }

  /// Moves to a copy of the program in an installation that lacks the JIT.
  void install_without_jit() {
    const fs::path root = scratch.path() / "an install";
    fs::create_directories(root / "tests/bin");
    fs::create_directories(root / "lib/falx");
    for (const char* folder : {"lib", "lib/falx"})
      for (const auto& each : fs::directory_iterator(prefix() / folder))
        if (const std::string name = each.path().filename();
            name.starts_with("libfalx.so") || name.starts_with("libur_"))
          fs::copy(each, root / folder / name, fs::copy_options::copy_symlinks);
    fs::copy(program, root / "tests/bin");
    program = root / "tests/bin" / program.filename();
  }

  static outcome falx_compile(const std::string& target, const fs::path& file) {
    return run({prefix() / "bin/falx-compile", "--target", target, file});
  }

  scratch_folder scratch;
  fs::path cache = scratch.path() / "cache";
  fs::path program = prefix() / "tests/bin/global_objects";
};

TEST_F(cached_program, starts_warm_without_the_jit_until_something_changes_the_code) {
  EXPECT_TRUE(contains(log_of(), "libfalx_jit"));
  EXPECT_FALSE(contains(log_of(), "libfalx_jit"));
  for (const char* change : {"FALX_CPU_ARCH=x86-64-v2", "FALX_SPECIALISE=0", "FALX_COARSEN=2"})
    EXPECT_TRUE(contains(log_of({change}), compiled)) << change;
  EXPECT_FALSE(contains(log_of(), "libfalx_jit"));
}

TEST_F(cached_program, compiles_again_what_was_damaged) {
  log_of();
  for (const auto& each : fs::directory_iterator(cache))
    fs::resize_file(each, each.file_size() / 2);
  EXPECT_TRUE(contains(log_of(), "ignoring the damaged entry"));
  EXPECT_FALSE(contains(log_of(), compiled));
}

TEST_F(cached_program, runs_with_no_usable_home) {
  // Nobody can make a folder in /proc, not even root.
  for (const std::string home : {"", "/proc", "/dev/null/absent"})
    EXPECT_TRUE(contains(log_of({"FALX_CACHE_DIR=", "XDG_CACHE_HOME=", "HOME=" + home}), "off: "));
}

TEST_F(cached_program, processes_that_start_together_compile_once) {
  std::vector<std::future<std::string>> logs(32);
  for (auto& log : logs) log = std::async(std::launch::async, [&] { return log_of(); });
  int compiles = 0;
  for (auto& log : logs) {
    const std::string text = log.get();
    for (std::size_t at = 0; (at = text.find(compiled, at)) != std::string::npos; ++at) ++compiles;
  }
  EXPECT_EQ(compiles, std::distance(fs::directory_iterator(cache), {}) - 1) << "less the ledger";
}

TEST_F(cached_program, shipped_kernels_need_no_jit) {
  install_without_jit();
  const fs::path shipped = program.string() + ".falx";
  const outcome other_target = falx_compile("CUDA: sm_80", program);
  EXPECT_EQ(other_target.status, 0) << other_target.output;
  const outcome unprepared = start();
  EXPECT_NE(unprepared.status, 0);
  EXPECT_TRUE(contains(unprepared.output, "run falx-compile")) << unprepared.output;

  EXPECT_EQ(falx_compile("cpu:x86-64-v2", program).status, 0);
  EXPECT_TRUE(contains(log_of({"FALX_CACHE=0"}), "took the shipped"));
  fs::permissions(shipped, fs::perms::all);
  EXPECT_TRUE(contains(start().output, "other users can write to it"));
}

TEST_F(cached_program, falx_compile_names_what_is_wrong) {
  const auto refuses = [](const outcome& result, const char* words) {
    EXPECT_NE(result.status, 0);
    EXPECT_TRUE(contains(result.output, words)) << result.output;
  };
  for (const char* target : {"cuda", "cuda:sm_50", "cpu:znver4", "fpga:x"})
    refuses(falx_compile(target, program), "expected cuda:sm_70 or later");
  refuses(falx_compile("cpu:x86-64", scratch.path() / "absent"), "No such file");
  refuses(falx_compile("cpu:x86-64", scratch.path()), "Is a directory");
  refuses(falx_compile("cpu:x86-64", scratch.write("text", std::string(99, ' ') + "FALXFALX")),
          "holds no kernel");
  refuses(run({prefix() / "bin/falx-compile", program}), "no target");
}

} // namespace
} // namespace falx::test
