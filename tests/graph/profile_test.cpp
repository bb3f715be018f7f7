// FALX_PROFILE, on runs of the examples.
#include "harness/process.hpp"

#include <gtest/gtest.h>

#include <regex>

namespace {

using namespace falx::test;

class profile : public testing::Test {
protected:
  std::string of(const char* example, std::vector<std::string> settings = {}) {
    settings.insert(settings.begin(), {"FALX_PROFILE= On", "FALX_COMPILE_THREADS=0",
                                       "ONEAPI_DEVICE_SELECTOR=native_cpu:*",
                                       "FALX_CACHE_DIR=" + folder_.path().string()});
    return run({prefix() / "examples" / example}, settings).output;
  }

  static bool has(const std::string& text, const std::string& pattern) {
    return std::regex_search(text, std::regex(pattern));
  }

  const std::string time = " +[0-9.]+ [um]?s";

private:
  scratch_folder folder_;
};

TEST_F(profile, gives_each_kernels_calls_times_and_plan) {
  const std::string kernel = " +-  vector_add.cpp:[0-9]+ \\[lanes=[0-9]+";
  EXPECT_PRED2(has, of("vector_add"), "\n +1" + time + time + time + kernel);
  EXPECT_PRED2(has, of("vector_add"), "\n +1" + time + time + " +cached" + kernel);
}

TEST_F(profile, counts_a_graphs_nodes_at_each_replay) {
  const std::string text = of("replay");
  EXPECT_PRED2(has, text, "\n +100 .* halve \\[");
  EXPECT_PRED2(has, text, "\n +100 .* add_one \\[");
}

TEST_F(profile, hints_at_a_kernel_that_is_not_vectorised) {
  EXPECT_FALSE(contains(of("monte_carlo_pi"), "hint"));
  EXPECT_PRED2(contains, of("monte_carlo_pi", {"FALX_CPU_LANES=1"}),
               "hint: it runs one work-item at a time");
}

TEST_F(profile, is_silent_when_off_and_refuses_other_words) {
  EXPECT_FALSE(contains(of("vector_add", {"FALX_PROFILE=no"}), "profile"));
  EXPECT_PRED2(contains, of("vector_add", {"FALX_PROFILE=maybe"}), "FALX_PROFILE: cannot use");
}

} // namespace
