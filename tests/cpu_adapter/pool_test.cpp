// Teams and streams, with C++ functions for kernels.
#include "adapters/cpu/commands/plan.hpp"
#include "adapters/cpu/commands/stream.hpp"

#include <gtest/gtest.h>

#include <sys/wait.h>

#include <algorithm>
#include <cfenv>
#include <cstring>
#include <deque>
#include <functional>
#include <set>
#include <thread>

namespace falx::cpu {
namespace {

using namespace std::chrono_literals;
using body = std::function<void(std::uint64_t first, std::uint64_t last)>;

/// `threads` seats on this machine's CPUs, said to be on that many NUMA nodes.
team& team_of(std::size_t threads, std::size_t nodes = 1) {
  compute_unit everywhere = discover_topology(1, {}).units.front();
  std::vector<compute_unit> units;
  for (std::size_t index = 0; index < threads; ++index) {
    everywhere.domains[0] = index * nodes / threads;
    units.push_back(everywhere);
  }
  return team::of(units);
}

void call_body(const abi::launch_block*, const void* closure, std::uint64_t first,
               std::uint64_t last, void*) {
  (**static_cast<const body* const*>(closure))(first, last);
}

constexpr abi::cpu_kernel any_body{abi::version, 0, 4, 4, 0, 0, 0, call_body};

/// A stream that keeps the bodies of its launches.
class launcher {
public:
  explicit launcher(team& crew) : line(stream::acquire(crew)) {}
  ~launcher() {
    finish();
    line.recycle();
  }

  milestone launch(std::uint64_t items, body code, std::span<const milestone> after = {},
                   pace* history = nullptr) {
    return line.push(task_of(items, std::move(code), history), after);
  }
  task task_of(std::uint64_t items, body code, pace* history = nullptr) {
    closures_.push_back(&bodies_.emplace_back(std::move(code)));
    return launch_task{&any_body,
                       history ? history : &histories_.emplace_back(),
                       std::as_bytes(std::span(&closures_.back(), 1)),
                       {.global_size{items, 1, 1}}};
  }
  milestone once(std::function<void()> code, std::span<const milestone> after = {}) {
    return launch(1, [code](auto, auto) { code(); }, after);
  }
  void finish() { line.wait(line.end().ticket); }

  stream& line;

private:
  std::deque<body> bodies_;
  std::deque<const body*> closures_;
  std::deque<pace> histories_;
};

/// Gives up after a time that only a broken pool takes.
bool eventually(const std::function<bool()>& condition) {
  for (const auto end = std::chrono::steady_clock::now() + 30s; !condition();) {
    if (std::chrono::steady_clock::now() > end) return false;
    std::this_thread::sleep_for(100us);
  }
  return true;
}

/// A body whose first `count` callers return only once all of them have arrived.
body rendezvous(std::atomic<std::size_t>& arrived, std::size_t count) {
  return [&arrived, count](auto, auto) {
    ++arrived;
    EXPECT_TRUE(eventually([&] { return arrived >= count; }));
  };
}

class teams : public testing::TestWithParam<std::pair<int, int>> {
protected:
  team& crew = team_of(GetParam().first, GetParam().second);
};

INSTANTIATE_TEST_SUITE_P(pool, teams,
                         testing::Values(std::pair{1, 1}, std::pair{2, 1}, std::pair{7, 2},
                                         std::pair{37, 3}));

TEST_P(teams, run_each_item_once) {
  launcher queue(crew);
  pace history;
  for (const std::uint64_t items : {1, 2, 3, 5, 64, 1009, 100'003, 17, 300'007}) {
    std::vector<int> visits(items);
    queue.launch(
        items,
        [&](std::uint64_t first, std::uint64_t last) {
          while (first < last) ++visits.at(first++);
        },
        {}, &history);
    queue.finish();
    EXPECT_EQ(std::count(visits.begin(), visits.end(), 1), items);
  }
}

TEST_P(teams, use_every_seat_with_or_without_a_waiting_thread) {
  for (const bool waits : {false, true}) {
    std::atomic<std::size_t> arrived = 0;
    launcher queue(crew);
    const milestone done = queue.launch(crew.size(), rendezvous(arrived, crew.size()));
    if (!waits) EXPECT_TRUE(eventually([&] { return done.reached(); }));
  }
}

TEST_P(teams, never_use_more_threads_than_seats) {
  std::atomic<std::size_t> running = 0;
  std::vector<std::jthread> users;
  users.reserve(10);
  for (int user = 0; user < 10; ++user)
    users.emplace_back([&] {
      launcher(crew).launch(40, [&](auto, auto) {
        EXPECT_LE(++running, crew.size());
        std::this_thread::sleep_for(50us);
        --running;
      });
    });
}

TEST_P(teams, run_streams_side_by_side) {
  std::atomic<std::size_t> arrived = 0;
  std::deque<launcher> queues;
  for (std::size_t index = 0; index < crew.size(); ++index)
    queues.emplace_back(crew).launch(1, rendezvous(arrived, crew.size()));
  EXPECT_TRUE(eventually([&] { return arrived == crew.size(); }));
}

TEST_P(teams, order_commands_across_streams) {
  int turn = 0;
  std::deque<launcher> queues;
  for (int index = 0; index < 3; ++index) queues.emplace_back(index == 0 ? team_of(3) : crew);
  milestone last = queues[0].line.end();
  for (int step = 0; step < 600; ++step)
    last = queues[step * step % 7 % 3].once([&, step] { EXPECT_EQ(turn++, step); }, {&last, 1});
  last.line->wait(last.ticket);
  EXPECT_EQ(turn, 600);
}

TEST_P(teams, keep_each_threads_commands_in_order_on_one_stream) {
  launcher shared(crew);
  std::vector<std::jthread> users;
  users.reserve(16);
  for (int user = 0; user < 16; ++user)
    users.emplace_back([&] {
      std::vector<std::byte> source(3000), target(3000);
      for (std::size_t round = 1; round < 60; ++round) {
        const std::vector pattern(round * 50, static_cast<std::byte>(round));
        shared.line.push(adapter::fill_operation{source.data(), pattern, pattern.size()});
        const milestone copied =
            shared.line.push(adapter::copy_operation{target.data(), source.data(), pattern.size()});
        if (round % 8 != 3) continue;
        shared.line.wait(copied.ticket);
        EXPECT_TRUE(std::equal(pattern.begin(), pattern.end(), target.begin()));
      }
      shared.finish();
    });
}

TEST_P(teams, accept_a_long_backlog_behind_a_kernel_that_waits_for_the_host) {
  std::atomic<bool> open = false;
  std::uint32_t value = 0;
  launcher queue(crew);
  queue.once([&] { EXPECT_TRUE(eventually([&] { return open.load(); })); });
  for (std::uint32_t step = 1; step <= 30'000; ++step)
    queue.line.push(adapter::fill_operation{&value, std::as_bytes(std::span(&step, 1)), 4});
  open = true;
  queue.finish();
  EXPECT_EQ(value, 30'000);
}

TEST_P(teams, do_not_make_a_waiter_run_later_commands) {
  std::atomic<bool> open = false;
  launcher queue(crew);
  const milestone first = queue.once([] {});
  queue.launch(100, [&](auto, auto) { EXPECT_TRUE(eventually([&] { return open.load(); })); });
  queue.line.wait(first.ticket);
  open = true;
}

TEST_P(teams, finish_pending_work_on_both_sides_of_a_fork) {
  int count = 0;
  launcher queue(crew);
  for (int step = 0; step < 50; ++step)
    queue.once([&] {
      std::this_thread::sleep_for(100us);
      ++count;
    });
  const pid_t child = fork();
  queue.finish();
  if (child == 0) {
#if !__has_feature(thread_sanitizer) // which allows no thread in the child of a threaded process
    std::atomic<std::size_t> arrived = 0;
    queue.launch(crew.size(), rendezvous(arrived, crew.size()));
    queue.finish();
#endif
    _exit(count == 50 && !HasFailure() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(count, 50);
}

TEST(plan, runs_branches_side_by_side_and_spreads_their_kernels) {
  const std::uint32_t root[] = {0}, branches[] = {1, 2};
  const std::span<const std::uint32_t> edges[] = {{}, root, root, branches};
  plan diamond(edges);
  std::atomic<std::size_t> arrived = 0;
  launcher queue(team_of(4));
  diamond.set(1, queue.task_of(1, rendezvous(arrived, 4)));
  diamond.set(2, queue.task_of(3, rendezvous(arrived, 4)));
  diamond.set(3, queue.task_of(1, [&](auto, auto) { arrived = arrived * 10; }));
  queue.line.push(replay_task{&diamond, nullptr});
  queue.finish();
  EXPECT_EQ(arrived, 40);
}

TEST(pool, keeps_a_part_on_the_node_that_began_it) {
  // The first node's seat is slow, and the other would long have taken over its work.
  std::atomic<std::size_t> arrived = 0;
  std::mutex mutex;
  std::set<std::thread::id> runners[2];
  launcher(team_of(2, 2)).launch(512, [&](std::uint64_t first, std::uint64_t last) {
    rendezvous(arrived, 2)(first, last);
    if (first < 256) std::this_thread::sleep_for(200us);
    const std::lock_guard lock(mutex);
    runners[first / 256].insert(std::this_thread::get_id());
  });
  EXPECT_EQ(runners[0].size(), 1);
  EXPECT_EQ(runners[1].size(), 1);
}

TEST(pool, shares_a_kernel_that_has_become_slow) {
  pace history(0.001F);
  std::atomic<std::size_t> arrived = 0;
  launcher(team_of(2))
      .launch(
          4096,
          [&](std::uint64_t first, std::uint64_t last) {
            if (first == 0) return std::this_thread::sleep_for(1ms);
            rendezvous(arrived, 2)(first, last);
          },
          {}, &history);
  EXPECT_GE(arrived, 2);
}

TEST(pool, runs_kernels_in_the_default_float_mode_and_leaves_the_callers_alone) {
  std::fenv_t original;
  std::fegetenv(&original);
  std::feclearexcept(FE_ALL_EXCEPT);
  std::fesetround(FE_UPWARD);
  feenableexcept(FE_OVERFLOW);
  // No other test has five seats, so the workers start in this thread's mode.
  for (int round = 0; round < 20; ++round)
    launcher(team_of(5)).launch(64, [](auto, auto) {
      const volatile float tiny = 1e-20F;
      EXPECT_TRUE(1 + tiny == 1);
      EXPECT_EQ(std::fegetround(), FE_TONEAREST);
      EXPECT_EQ(fegetexcept(), 0);
      std::feraiseexcept(FE_OVERFLOW | FE_INVALID);
    });
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  EXPECT_EQ(fegetexcept(), FE_OVERFLOW);
  EXPECT_EQ(std::fetestexcept(FE_OVERFLOW | FE_INVALID), 0);
  std::fesetenv(&original);
}

TEST(pool, goes_to_sleep_when_idle) {
  launcher(team_of(4)).launch(1000, [](auto, auto) {});
  EXPECT_TRUE(eventually([] {
    const std::clock_t before = std::clock();
    std::this_thread::sleep_for(20ms);
    return std::clock() - before < CLOCKS_PER_SEC / 2000;
  }));
}

TEST(record_ring, reuses_its_memory_and_keeps_records_in_order) {
  constexpr std::uint64_t lag = 300;
  record_ring ring;
  std::set<std::byte*> places;
  std::uint64_t consumed = 0;
  for (std::uint64_t number = 1; number <= 100'000; ++number) {
    std::byte* const place =
        ring.append(number == 777 ? 100'000 : 8 + number % 300, number, consumed);
    places.insert(place);
    std::memcpy(place, &number, sizeof number);
    if (number <= lag) continue;
    ++consumed;
    ASSERT_EQ(std::memcmp(ring.front(), &consumed, sizeof consumed), 0);
    ring.pop();
  }
  EXPECT_LT(places.size(), 10 * lag);
}

TEST(job, cuts_ranges_near_the_limit_without_overflow) {
  job shared(3);
  // So many rounds take the cursors round their whole range.
  for (int round = 0; round < 100; ++round) {
    shared.open({nullptr, nullptr, UINT64_MAX, 16}, {}, 3, 1);
    std::uint64_t next = 0;
    for (std::size_t part = 0; part < 3; ++part)
      while (const auto piece = shared.take(part)) {
        ASSERT_EQ(piece->first, next);
        ASSERT_EQ(piece->first % 16, 0);
        next = piece->last;
      }
    EXPECT_EQ(next, UINT64_MAX);
    shared.close();
  }
}

} // namespace
} // namespace falx::cpu
