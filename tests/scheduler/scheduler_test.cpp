// The scheduler alone: no test here opens a device.
#include "runtime/commands/box.hpp"
#include "runtime/scheduler/access_history.hpp"
#include "runtime/scheduler/host_pool.hpp"

#include <gtest/gtest.h>

#include <latch>
#include <numeric>
#include <random>
#include <thread>

namespace {

using namespace falx::runtime;

/// Logs its number when it is ready. A manual one then waits for finish().
class probe final : public task {
public:
  probe(std::vector<int>& log, int number, bool manual)
      : log_(log), number_(number), manual_(manual) {}
  void finish() { resolve(); }

private:
  void ready(fence_list) noexcept override {
    log_.push_back(number_);
    if (!manual_) resolve();
  }

  std::vector<int>& log_;
  int number_;
  bool manual_;
};

class scheduler : public testing::Test {
protected:
  ref<task> start(int number, const fence_list& earlier, bool manual = false) {
    const ref<task> made = new probe(log, number, manual);
    made->start(earlier);
    return made;
  }
  static void finish(const ref<task>& which) { static_cast<probe&>(*which).finish(); }

  std::vector<int> log;
};

TEST_F(scheduler, a_task_is_ready_only_after_all_its_dependencies) {
  const auto left = start(1, {}, true);
  const auto right = start(2, {}, true);
  const auto join = start(3, {left, right, left});
  finish(left);
  EXPECT_EQ(log, (std::vector{1, 2}));
  EXPECT_FALSE(join->resolved());
  finish(right);
  start(4, {join});
  EXPECT_EQ(log, (std::vector{1, 2, 3, 4}));
}

TEST_F(scheduler, a_long_chain_is_released_in_order_without_recursion) {
  const auto gate = start(0, {}, true);
  ref<task> last = gate;
  for (int number = 1; number < 100'000; ++number) last = start(number, {last});
  finish(gate);
  std::vector<int> expected(100'000);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_TRUE(log == expected);
}

TEST_F(scheduler, readers_wait_for_the_writer_and_a_writer_for_all) {
  access_history history;
  const auto access = [&](int number, bool writes) {
    fence_list earlier;
    history.add_conflicts(writes, earlier);
    const auto made = start(number, earlier, true);
    history.record(writes, made);
    return made;
  };
  const auto writer = access(1, true);
  const auto first_reader = access(2, false);
  const auto second_reader = access(3, false);
  const auto next_writer = access(4, true);
  EXPECT_EQ(log, (std::vector{1}));
  finish(writer);
  finish(second_reader);
  EXPECT_EQ(log, (std::vector{1, 2, 3}));
  finish(first_reader);
  EXPECT_EQ(log, (std::vector{1, 2, 3, 4}));
}

TEST_F(scheduler, a_fence_set_forgets_what_has_finished_and_nothing_else) {
  fence_set set;
  const auto pending = start(0, {}, true);
  set.add(pending);
  for (int number = 0; number < 10'000; ++number) {
    const auto brief = start(number, {}, true);
    set.add(brief);
    finish(brief);
  }
  EXPECT_LT(set.size(), 20U);
  fence_list left;
  set.append_to(left);
  ASSERT_EQ(left.size(), 1U);
  EXPECT_EQ(left[0].source(), pending.get());
}

TEST(host_pool, blocked_jobs_hold_no_other_up) {
  const auto everyone = std::make_shared<std::latch>(17);
  const auto arrived = std::make_shared<std::atomic<int>>(0);
  for (int job = 0; job < 16; ++job)
    run_on_host([=] {
      ++*arrived;
      everyone->arrive_and_wait();
    });
  everyone->arrive_and_wait();
  EXPECT_EQ(*arrived, 16);
}

std::vector<std::byte*> addresses_of(const box& area) {
  std::vector<std::byte*> all;
  all.reserve(area.bytes());
  for (std::size_t i = 0; i < area.bytes(); ++i)
    all.push_back(area.first + i / area.width / area.height * area.slice_pitch +
                  i / area.width % area.height * area.row_pitch + i % area.width);
  return all;
}

TEST(boxes, pieces_pair_the_bytes_of_any_two_shapes_in_order) {
  static std::byte memory[2][512];
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): repeatable
  const auto any_box = [&](std::byte* first) {
    box area{first, 1 + random() % 4, 1 + random() % 4, 1 + random() % 4};
    area.row_pitch = area.width + random() % 2;
    area.slice_pitch = area.row_pitch * (area.height + random() % 2);
    return area;
  };
  for (int round = 0; round < 2000; ++round) {
    box to = any_box(memory[0]);
    box from = any_box(memory[1]);
    if (to.bytes() < from.bytes()) std::swap(to, from);
    std::pmr::vector<rows> pieces;
    plan_copy(to, from, pieces);
    std::vector<std::byte*> written;
    std::vector<std::byte*> read;
    for (const rows& piece : pieces) {
      ASSERT_GE(std::min(piece.to_pitch, piece.from_pitch), piece.width);
      for (std::size_t i = 0; i < piece.width * piece.height; ++i) {
        written.push_back(piece.to + i / piece.width * piece.to_pitch + i % piece.width);
        read.push_back(const_cast<std::byte*>(piece.from) + i / piece.width * piece.from_pitch +
                       i % piece.width);
      }
    }
    std::vector<std::byte*> expected = addresses_of(to);
    expected.resize(from.bytes());
    ASSERT_EQ(written, expected);
    ASSERT_EQ(read, addresses_of(from));
  }
}

TEST(boxes, a_contiguous_box_is_one_piece) {
  std::byte memory[48];
  std::pmr::vector<rows> pieces;
  plan_copy({memory, 2, 3, 4, 2, 6}, {memory + 24, 24}, pieces);
  ASSERT_EQ(pieces.size(), 1U);
  EXPECT_EQ(pieces[0].width, 24U);
}

} // namespace
