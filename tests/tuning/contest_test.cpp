// The choice among plans, with times that the test makes up.
#include "runtime/kernels/contest.hpp"

#include <gtest/gtest.h>

#include <random>

namespace falx::runtime {
namespace {

const jit::plan unrolled{.unrolling = 8};
const jit::plan coarse{.scheme = jit::coarsening::items, .factor = 2};
const jit::plan coarser{.scheme = jit::coarsening::items, .factor = 4};
const jit::plan both{.scheme = jit::coarsening::items, .factor = 4, .unrolling = 8};

/// `work` gives each launch's amount of work, and `cost` a plan's time for a unit of that.
jit::plan winner_of(const auto& cost, const auto& work) {
  contest plans;
  plans.begin({}, std::array{unrolled, coarse, coarser});
  while (!plans.is_over()) {
    const double usual = cost(plans.incumbent().value_or(jit::plan{}));
    for (std::size_t index = 0; index < plans.challengers.size(); ++index)
      while (plans.challengers[index].is_open()) {
        const double before = usual * work();
        const double time = cost(plans.challengers[index].plan) * work();
        plans.compare(index, before, time, usual * work());
      }
    // Each stage may fall in another run.
    cache::record_writer write;
    plans.save(write);
    cache::record_reader read(write.bytes);
    plans = {};
    EXPECT_TRUE(plans.restore(read));
    plans.advance();
  }
  return plans.incumbent().value_or(jit::plan{});
}

double even_work() { return 1; }
double slower_if_changed(const jit::plan& plan) { return plan == jit::plan{} ? 100 : 110; }

TEST(contest, merges_the_changes_that_win) {
  const auto cost = [](const jit::plan& plan) { return 100.0 - plan.unrolling - 5 * plan.factor; };
  EXPECT_EQ(winner_of(cost, even_work), both);
}

TEST(contest, keeps_a_winner_whose_merger_is_slower) {
  const auto cost = [](const jit::plan& plan) {
    return plan == both ? 99.0 : 100.0 - plan.unrolling - 5 * plan.factor;
  };
  EXPECT_EQ(winner_of(cost, even_work), coarser);
}

TEST(contest, ignores_a_gain_within_the_noise) {
  EXPECT_EQ(
      winner_of([](const jit::plan& plan) { return plan == jit::plan{} ? 100 : 99.5; }, even_work),
      jit::plan{});
}

TEST(contest, is_not_misled_by_work_that_shrinks) {
  double amount = 1;
  EXPECT_EQ(winner_of(slower_if_changed, [&] { return amount *= 0.7; }), jit::plan{});
}

TEST(contest, is_seldom_misled_by_work_that_varies_at_random) {
  std::mt19937 random(1);
  int misled = 0;
  for (int trial = 0; trial < 1000; ++trial)
    misled += winner_of(slower_if_changed, [&] { return 1.0 + random() % 100; }) != jit::plan{};
  EXPECT_LT(misled, 20);
}

TEST(contest, refuses_a_record_that_is_cut_short) {
  contest plans;
  plans.begin({}, std::array{unrolled});
  cache::record_writer write;
  plans.save(write);
  write.bytes.pop_back();
  cache::record_reader read(write.bytes);
  EXPECT_FALSE(contest().restore(read));
}

} // namespace
} // namespace falx::runtime
