#include "adapters/common/failure.hpp"
#include "adapters/cpu/partition.hpp"

#include <gtest/gtest.h>

#include <sched.h>

#include <filesystem>
#include <fstream>
#include <numeric>

namespace falx::cpu {
namespace {

using files = std::vector<std::pair<std::string, std::string>>;

cgroup_limits limits_of(const std::string& membership, files contents) {
  const std::filesystem::path root = concat(testing::TempDir(), "falx cgroup ", getpid());
  contents.emplace_back("membership", membership);
  for (const auto& [name, text] : contents) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  }
  const cgroup_limits limits = read_cgroup_limits(root / "membership", root);
  std::filesystem::remove_all(root);
  return limits;
}

TEST(cgroup, finds_the_tightest_quota) {
  const struct {
    std::string membership;
    files contents;
    std::optional<std::uint64_t> cpus;
  } cases[] = {
      {"0::/\n", {{"cpu.max", "max 100000\n"}}, std::nullopt},
      {"0::/\n", {{"cpu.max", "200000 100000\n"}}, 2},
      {"0::/\n", {{"cpu.max", "250000 100000\n"}}, 3},
      {"0::/\n", {{"cpu.max", "1000 100000\n"}}, 1},
      {"0::/a/b:c\n", {{"a/cpu.max", "300000 100000"}, {"a/b:c/cpu.max", "800000 100000"}}, 3},
      {"0::/outside/the/container\n", {{"cpu.max", "400000 100000"}}, 4},
      {"2:cpuset:/\n1:cpu,cpuacct:/job\n",
       {{"cpu,cpuacct/job/cpu.cfs_quota_us", "500000"},
        {"cpu,cpuacct/job/cpu.cfs_period_us", "100000"}},
       5},
      {"1:cpu:/\n", {{"cpu/cpu.cfs_quota_us", "-1"}, {"cpu/cpu.cfs_period_us", "1000"}}, {}},
      {"0::/\n", {{"cpu.max", "100000 0"}}, std::nullopt},
      {"0::/\n", {{"cpu.max", "100000"}}, std::nullopt},
      {"nonsense\n\n", {}, std::nullopt},
  };
  for (const auto& [membership, contents, cpus] : cases)
    EXPECT_EQ(limits_of(membership, contents).cpus, cpus) << testing::PrintToString(contents);
}

TEST(cgroup, finds_the_memory_limit) {
  EXPECT_EQ(limits_of("0::/a", {{"memory.max", "4096"}, {"a/memory.max", "max"}}).memory_bytes,
            4096);
  EXPECT_EQ(limits_of("4:memory:/a", {{"memory/a/memory.limit_in_bytes", "99"}}).memory_bytes, 99);
}

constexpr const char* two_sockets = "package:2 [numa] l3:2 l2:2 core:1 pu:2";

TEST(topology, gives_each_rank_its_own_cpus) {
  for (const std::uint64_t ranks : {1, 2, 3, 8, 16}) {
    std::vector<unsigned> all;
    for (std::uint64_t rank = 0; rank < ranks; ++rank)
      for (const compute_unit& unit : discover_topology({}, {}, two_sockets, {{rank, ranks}}).units)
        all.insert(all.end(), unit.cpus.begin(), unit.cpus.end());
    std::vector<unsigned> each_once(16);
    std::iota(each_once.begin(), each_once.end(), 0);
    EXPECT_EQ(all, each_once) << ranks << " ranks";
  }
  EXPECT_EQ(discover_topology({}, {}, two_sockets, {{39, 40}}).units.size(), 1);
  EXPECT_EQ(discover_topology({}, {.cpus = 6}, two_sockets, {{1, 2}}).units.size(), 3);
}

std::vector<unsigned> nodes_of(const std::vector<compute_unit>& units) {
  std::vector<unsigned> nodes;
  nodes.reserve(units.size());
  for (const compute_unit& unit : units) nodes.push_back(unit.in(domain::numa_node));
  return nodes;
}

TEST(topology, counts_threads_from_the_cpus_the_quota_and_the_setting) {
  EXPECT_EQ(discover_topology({}, {}, two_sockets).units.size(), 16);
  EXPECT_EQ(discover_topology({}, {.cpus = 100}, two_sockets).units.size(), 16);
  EXPECT_EQ(discover_topology({}, {.cpus = 3}, two_sockets).units.size(), 3);
  EXPECT_EQ(discover_topology(20, {.cpus = 3}, two_sockets).units.size(), 20);
}

TEST(topology, spreads_few_threads_over_every_node) {
  const topology machine = discover_topology(4, {}, two_sockets);
  EXPECT_EQ(nodes_of(machine.units), (std::vector<unsigned>{0, 0, 1, 1}));
  EXPECT_EQ(machine.units[2].cpus, (std::vector<unsigned>{8, 9, 10, 11}));
}

TEST(topology, keeps_to_the_affinity_mask) {
  EXPECT_EXIT(
      {
        const unsigned own = sched_getcpu();
        cpu_set_t only{};
        CPU_SET(own, &only);
        sched_setaffinity(0, sizeof only, &only);
        const topology machine = discover_topology({}, {});
        _exit(machine.units.size() == 1 && machine.units[0].cpus == std::vector{own} ? 0 : 1);
      },
      testing::ExitedWithCode(0), "");
}

std::vector<std::size_t> sizes_after(std::vector<ur_device_partition_property_t> how) {
  std::vector<std::size_t> sizes;
  for (const auto& part : divide(discover_topology({}, {}, two_sockets).units, how))
    sizes.push_back(part.size());
  return sizes;
}

TEST(partition, divides_in_each_way) {
  using sizes = std::vector<std::size_t>;
  const auto by = [](ur_device_affinity_domain_flags_t level) {
    return sizes_after({{UR_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, {.affinity_domain = level}}});
  };
  constexpr auto counts = UR_DEVICE_PARTITION_BY_COUNTS;
  EXPECT_EQ(sizes_after({{UR_DEVICE_PARTITION_EQUALLY, {5}}}), (sizes{5, 5, 5}));
  EXPECT_EQ(sizes_after({{counts, {1}}, {counts, {15}}}), (sizes{1, 15}));
  EXPECT_EQ(by(UR_DEVICE_AFFINITY_DOMAIN_FLAG_NEXT_PARTITIONABLE), (sizes{8, 8}));
  EXPECT_EQ(by(UR_DEVICE_AFFINITY_DOMAIN_FLAG_L3_CACHE), (sizes{4, 4, 4, 4}));

  EXPECT_THROW(by(UR_DEVICE_AFFINITY_DOMAIN_FLAG_L4_CACHE), adapter::failure);
  EXPECT_THROW(sizes_after({{UR_DEVICE_PARTITION_EQUALLY, {0}}}), adapter::failure);
  EXPECT_THROW(sizes_after({{UR_DEVICE_PARTITION_EQUALLY, {17}}}), adapter::failure);
  EXPECT_THROW(sizes_after({{counts, {9}}, {counts, {8}}}), adapter::failure);
  EXPECT_THROW(sizes_after({}), adapter::failure);
}

} // namespace
} // namespace falx::cpu
