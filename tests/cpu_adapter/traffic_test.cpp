// The cache lines that a launch and a steal share do not grow with the threads. It prints the
// counts.
#include "adapters/cpu/pool/team.hpp"
#include "cpu_adapter/watched_atomics.hpp"

#include <gtest/gtest.h>

#include <latch>
#include <numeric>
#include <thread>

namespace falx::cpu {
namespace {

constexpr std::size_t seats_on_a_node = 64;
constexpr std::size_t seats_in_a_cluster = 16;

class traffic : public testing::TestWithParam<std::size_t> {
protected:
  const std::size_t seats = GetParam();
};

INSTANTIATE_TEST_SUITE_P(pool, traffic, testing::Values(4, 16, 64, 256));

TEST_P(traffic, of_a_launch) {
  std::vector<compute_unit> units(seats, {std::vector<unsigned>(CPU_SETSIZE)});
  for (std::size_t index = 0; index < seats; ++index) {
    std::iota(units[index].cpus.begin(), units[index].cpus.end(), 0);
    units[index].domains[0] = index / seats_on_a_node;
  }
  // Workers that never tire would slow the next team, so each team has a process of its own.
  const auto count = [&] {
    guest visitor(team::of(units));
    test::traffic found;
    // The first launch starts the workers. Every seat takes part in each.
    for (int launch = 0; launch < 3; ++launch) {
      std::latch all_here(static_cast<std::ptrdiff_t>(seats));
      std::latch* const meeting = &all_here;
      const auto meet = [](const void* data, std::uint64_t, std::uint64_t, seat&) noexcept {
        (*static_cast<std::latch* const*>(data))->arrive_and_wait();
      };
      pace history;
      visitor.sit()->spread({meet, &meeting, seats}, history);
      found = test::take_traffic();
    }
    std::printf(
        "%zu threads: a launch takes its owner to %zu lines and a helper to at most %zu; at most "
        "%zu threads write one\n",
        seats, found.own_lines, found.most_other_lines, found.most_writers);
    std::fflush(stdout);
    const bool is_flat = found.own_lines <= 16 + seats / seats_in_a_cluster &&
                         found.most_other_lines <= 24 &&
                         found.most_writers <= 2 * seats_in_a_cluster + 1;
    _exit(is_flat ? 0 : 1);
  };
  EXPECT_EXIT(count(), testing::ExitedWithCode(0), "");
}

TEST_P(traffic, of_a_steal_from_the_farthest_part) {
  job shared(seats);
  shared.open({nullptr, nullptr, 100 * seats}, {}, seats, 1);
  for (std::size_t part = 0; part + 1 < seats; ++part)
    while (shared.take(part)) {
    }
  shared.take(seats - 1);
  test::take_traffic();
  const std::size_t victim = shared.next_unfinished(0, seats);
  EXPECT_EQ(victim, seats - 1);
  EXPECT_TRUE(shared.take(victim));
  const std::size_t lines = test::take_traffic().own_lines;
  std::printf("%zu threads: a steal takes %zu lines\n", seats, lines);
  EXPECT_LE(lines, 3);
}

} // namespace
} // namespace falx::cpu
