// FALX_TRACE, on runs of graph_test.
#include "harness/process.hpp"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <fstream>
#include <set>

namespace {

using namespace falx::test;

outcome run_traced(const std::filesystem::path& trace, const std::string& cache) {
  return run({prefix() / "tests/bin/graph_test",
              "--gtest_filter=*print_graph*:*then_replays*:*owns*:*whole_graph*"},
             {"FALX_TRACE=" + trace.string(), "FALX_CACHE_DIR=" + cache});
}

TEST(trace, shows_each_kind_of_work_under_its_name_on_one_clock) {
  const scratch_folder folder;
  const outcome result = run_traced(folder.path() / "a run.json", folder.path() / "cache");
  ASSERT_EQ(result.status, 0) << result.output;

  std::set<std::string> seen;
  std::map<int, double> row_free_from;
  std::map<std::string, double> first_start;
  for (const nlohmann::json& entry :
       nlohmann::json::parse(std::ifstream(folder.path() / "a run.json"))) {
    if (entry["ph"] != "X") continue;
    const std::string category = entry["cat"];
    seen.insert(category + " " + entry["name"].get<std::string>());
    const double start = entry["ts"];
    EXPECT_GE(start + 0.01, row_free_from[entry["tid"]]) << entry;
    row_free_from[entry["tid"]] = start + entry["dur"].get<double>();
    first_start.try_emplace(category, start);
  }
  const auto has = [&](std::string_view start, std::string_view part) {
    return std::ranges::any_of(seen, [&](const std::string& each) {
      return each.starts_with(start) && contains(each, part);
    });
  };
  EXPECT_TRUE(has("kernel ", "replay_test.cpp:"));
  EXPECT_TRUE(has("jit compiled ", "tricky_name<'\"'>"));
  EXPECT_TRUE(has("node ", "tricky_name<'\"'>"));
  for (const char* each : {"node host_task", "node memcpy", "copy copy", "fill fill", "graph graph",
                           "submit submit graph"})
    EXPECT_TRUE(seen.contains(each)) << each;
  EXPECT_LT(first_start["jit"], first_start["node"]);
  EXPECT_LT(first_start["node"], first_start["jit"] + 60e6);
}

TEST(trace, a_file_that_cannot_be_written_is_named) {
  const scratch_folder folder;
  const outcome result = run_traced(folder.path() / "missing/run.json", folder.path() / "cache");
  EXPECT_NE(result.status, 0);
  EXPECT_PRED2(contains, result.output, "FALX_TRACE: cannot write");
}

} // namespace
