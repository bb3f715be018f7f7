// The scheduler alone: no test here opens a device.
#include "runtime/commands/box.hpp"
#include "runtime/kernels/cached_form.hpp"
#include "runtime/scheduler/host_pool.hpp"
#include "runtime/scheduler/ordering.hpp"

#include <gtest/gtest.h>

#include <latch>
#include <numeric>
#include <random>
#include <set>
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

struct byte_use {
  std::size_t begin;
  std::size_t end;
  bool writes;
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
  access_order<fence> order(8);
  const auto access = [&](int number, bool writes) {
    fence_list earlier;
    order.add_conflicts(byte_use{0, 8, writes}, earlier);
    const auto made = start(number, earlier, true);
    order.record(byte_use{0, 8, writes}, made);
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

using names = std::set<std::string_view>;

TEST(ordering, an_access_follows_only_those_that_overlap_it) {
  access_order<const char*> order(100);
  const auto add = [&](const char* name, byte_use use) {
    std::vector<const char*> earlier;
    order.add_conflicts(use, earlier);
    order.record(use, name);
    return names(earlier.begin(), earlier.end());
  };
  EXPECT_EQ(add("left", {0, 50, true}), names{});
  EXPECT_EQ(add("right", {50, 100, true}), names{});
  EXPECT_EQ(add("middle", {40, 60, false}), (names{"left", "right"}));
  EXPECT_EQ(add("nothing", {45, 45, true}), names{});
  EXPECT_EQ(add("edge", {0, 40, true}), names{"left"});
  EXPECT_EQ(add("whole", {0, 100, true}), (names{"edge", "left", "middle", "right"}));
  EXPECT_EQ(add("last", {99, 100, false}), names{"whole"});
}

TEST(ordering, a_queue_orders_by_its_kind_and_its_barriers) {
  queue_order<const char*> order(false);
  const auto add = [&](const char* name, barrier_kind kind = barrier_kind::none) {
    std::vector<const char*> earlier;
    order.add_predecessors(kind, earlier);
    order.record(kind, name);
    return names(earlier.begin(), earlier.end());
  };
  EXPECT_EQ(add("a"), names{});
  EXPECT_EQ(add("partial", barrier_kind::after_events), names{});
  EXPECT_EQ(add("b"), names{"partial"});
  EXPECT_EQ(add("full", barrier_kind::after_all), (names{"a", "b", "partial"}));
  EXPECT_EQ(add("c"), names{"full"});

  order = queue_order<const char*>(true);
  EXPECT_EQ(add("first"), names{});
  EXPECT_EQ(add("second"), names{"first"});
  EXPECT_EQ(add("third", barrier_kind::after_all), names{"second"});
}

TEST(stored_kernels, open_with_fewer_traits_and_not_with_unknown_ones) {
  falx::jit::compiled_kernel kernel{{std::byte{1}, std::byte{0}}, "entry"};
  kernel.traits.steering_fields = 5;
  kernel.traits.relaxed_arithmetic = 1;
  const std::vector<std::byte> entry = pack(kernel);
  const auto with_traits_of = [&](std::uint32_t bytes, std::byte added) {
    std::vector<std::byte> other(entry.begin(), entry.begin() + 4 + sizeof kernel.traits);
    other.resize(4 + bytes, added);
    std::memcpy(other.data(), &bytes, 4);
    other.insert(other.end(), entry.begin() + 4 + sizeof kernel.traits, entry.end());
    return unpack(other);
  };
  for (const std::uint32_t bytes :
       {first_traits_bytes, std::uint32_t{sizeof kernel.traits}, 200U}) {
    const auto opened = with_traits_of(bytes, std::byte{0}).value_or(falx::jit::compiled_kernel{});
    EXPECT_EQ(opened.code, kernel.code);
    EXPECT_EQ(opened.entry_name, "entry");
    EXPECT_EQ(opened.traits.steering_fields, 5U);
    EXPECT_EQ(opened.traits.relaxed_arithmetic, bytes > first_traits_bytes ? 1U : 0U);
  }
  EXPECT_FALSE(with_traits_of(200, std::byte{1}));
  for (std::size_t cut = 0; cut < 4 + sizeof kernel.traits + 6; ++cut)
    EXPECT_FALSE(unpack(std::vector(entry.begin(), entry.begin() + cut)));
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
