#include "harness/process.hpp"

#include <gtest/gtest.h>

#include <fstream>

namespace falx::test {
namespace {

std::string program() { return prefix() / "tests/bin/checked_mode_mistakes"; }

/// The line whose comment is `name`, as in "mistakes.cpp:12".
std::string place_of(const std::string& name) {
  std::ifstream source(SOURCE);
  int number = 1;
  for (std::string line; std::getline(source, line) && !line.ends_with("// " + name);) ++number;
  return "mistakes.cpp:" + std::to_string(number);
}

void expect_report(const std::string& name, const std::string& text,
                   const std::string& level = "1") {
  for (const std::string lanes : {"", "1"}) {
    const outcome result =
        run({program(), name}, {"FALX_CHECK=" + level, "FALX_CPU_LANES=" + lanes});
    EXPECT_EQ(result.status, 1) << name << ": " << result.output;
    EXPECT_TRUE(contains(result.output, place_of(name) + ": error: kernel ")) << result.output;
    EXPECT_TRUE(contains(result.output, text)) << result.output;
  }
}

TEST(checked_mode, reports_accesses_out_of_bounds) {
  expect_report("usm_overflow", "overflow, work-item (5, 0): out of bounds: it writes 4 bytes at "
                                "offset 400 of a USM allocation of 400 bytes");
  expect_report("into_another_allocation", "of a USM allocation of 400 bytes");
  expect_report("indirect_underflow", "work-item 0: out of bounds: it writes 4 bytes at offset -4");
  expect_report(
      "accessor_overflow",
      "work-item 29: out of bounds: it reads 4 bytes at offset 120 of an accessor of 120 bytes");
  expect_report("local_overflow",
                "work-item 63: out of bounds: it writes 4 bytes at offset 256 of a local accessor");
  expect_report("shrunken_tile", "at offset 252 of a local accessor of 252 bytes");
}

TEST(checked_mode, reports_pointers_that_a_kernel_may_not_use) {
  expect_report("use_after_free", "use after free: it reads 4 bytes at offset 8");
  expect_report("host_pointer", "host pointer: it writes 4 bytes at 0x");
  expect_report("stray_pointer", "pointer that lies 1099511627776 bytes outside it");
  expect_report("null_pointer", "null pointer: it writes");
  expect_report("null_local_pointer", "null pointer: it writes");
}

TEST(unchecked_mode, warns_of_a_branch_that_a_null_pointer_may_remove) {
  const outcome result = run({program(), "null_local_pointer"}, {"FALX_CACHE=0"});
  EXPECT_TRUE(contains(result.output, place_of("null_local_pointer") + ": kernel "))
      << result.output;
  EXPECT_TRUE(contains(result.output, "writes through a null or undefined pointer"));
}

TEST(checked_mode, reports_a_barrier_that_part_of_a_group_reaches) {
  expect_report("early_return", "work-item 6445: partial barrier: it ends without reaching a "
                                "barrier at which 63 of the group's 64");
}

TEST(checked_mode, reports_races_in_local_memory) {
  expect_report("race", "data race");
  for (const std::string level : {"1", " Full"})
    expect_report("rare_race", "data race: it writes local memory that work-item 6400 writes",
                  level);
  expect_report("race_across_iterations", "work-item 63: data race: it writes");
  expect_report("race_with_an_atomic", "work-item 40: data race: it reads");
  expect_report("race_on_part_of_a_word", "work-item 40: data race: it writes");
  expect_report("late_race", "data race");
}

TEST(checked_mode, accepts_valid_code) {
  for (const std::string lanes : {"", "1"}) {
    const outcome result = run({program(), "none"}, {"FALX_CHECK=full", "FALX_CPU_LANES=" + lanes});
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(result.output, "sum 164\n");
  }
}

TEST(checked_mode, shares_no_code_with_unchecked_runs) {
  for (const std::string level : {"0", "1", "0"})
    EXPECT_EQ(run({program(), "host_pointer"}, {"FALX_CHECK=" + level}).status, level == "1");
}

TEST(checked_mode, names_a_malformed_setting) {
  const outcome result = run({program(), "none"}, {"FALX_CHECK=maybe"});
  EXPECT_EQ(result.status, 2);
  EXPECT_TRUE(contains(result.output, "FALX_CHECK")) << result.output;
}

TEST(debugger, stops_at_a_line_of_a_kernel_and_shows_its_variables) {
  if (run({"sh", "-c", "command -v gdb"}).status != 0) GTEST_SKIP() << "gdb is not installed";
  const outcome result =
      run({"gdb", "-nx", "-batch", "-ex", "break " + place_of("debugged"), "-ex", "ignore 1 7",
           "-ex", "run", "-ex", "info locals", "--args", program(), "debugged"},
          {"FALX_CPU_LANES=1", "FALX_CPU_THREADS=1"});
  if (contains(result.output, "ptrace")) GTEST_SKIP() << "gdb may not trace processes here";
  EXPECT_TRUE(contains(result.output, "\ntwice = 9")) << result.output;
}

} // namespace
} // namespace falx::test
