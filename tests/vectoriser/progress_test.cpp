// Work-items that wait for each other. Where one of these fails, it hangs until the alarm.
#include "vectoriser/on_cpu.hpp"

#include <unistd.h>

namespace falx::test {
namespace {

using word = sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::device>;

class progress : public on_cpu {
protected:
  void SetUp() override { alarm(120); }
  void TearDown() override {
    alarm(0);
    on_cpu::TearDown();
  }

  /// `lock` and `unlock` get two words that start as 0.
  template <class Lock, class Unlock> void expect_exclusion(Lock lock, Unlock unlock) {
    int* state = shared<int>(3);
    const auto count = [=] {
      lock(state);
      ++state[2];
      unlock(state);
    };
    queue.parallel_for(100, [=](sycl::id<1>) { count(); });
    queue.parallel_for(sycl::nd_range<1>(128, 64), [=](sycl::nd_item<1> item) {
      count();
      sycl::group_barrier(item.get_group());
      count();
    });
    queue.wait();
    EXPECT_EQ(state[2], 100 + 2 * 128);
  }

  template <class Lock> void expect_exclusion(Lock lock) {
    expect_exclusion(lock, [](int* state) { word(*state).store(0); });
  }
};

TEST_F(progress, a_lock_may_be_a_bit) {
  expect_exclusion([](int* state) {
    while (word(*state).fetch_or(1) != 0) {
    }
  });
}

TEST_F(progress, a_lock_may_give_out_tickets) {
  expect_exclusion(
      [](int* state) {
        for (const int ticket = word(state[0])++; word(state[1]).load() != ticket;) {
        }
      },
      [](int* state) { ++word(state[1]); });
}

TEST_F(progress, a_lock_may_look_like_an_update) {
  expect_exclusion([](int* state) {
    int seen = word(*state).load();
    while (!word(*state).compare_exchange_weak(seen, seen | 1) || (seen & 1) != 0) {
    }
  });
}

TEST_F(progress, a_lock_may_keep_its_answer_in_private_memory) {
  expect_exclusion([](int* state) {
    bool held[4] = {};
    while (!held[state[1]])
      if (word(*state).fetch_max(1) == 0) held[state[1] % 4] = true;
  });
}

TEST_F(progress, a_work_item_may_wait_for_a_later_one_of_its_group) {
  int* turns = shared<int>(2);
  int* order = shared<int>(2UL * 45);
  queue.parallel_for(sycl::nd_range<2>({6, 15}, {3, 15}), [=](sycl::nd_item<2> item) {
    const int own = item.get_local_linear_id();
    volatile int& turn = turns[item.get_group_linear_id()];
    // Neighbours wait in different loops.
    if (own % 2 == 0) {
      while (turn != 44 - own) {
      }
    } else {
      while (turn < 44 - own) {
      }
    }
    order[item.get_global_linear_id()] = turn;
    turn = turn + 1;
  });
  queue.wait();
  for (int i = 0; i < 2 * 45; ++i) EXPECT_EQ(order[i], 44 - i % 45) << i;
}

TEST_F(progress, a_sub_group_may_hold_a_lock_while_it_works_together) {
  int* state = shared<int>(2);
  queue.parallel_for(sycl::nd_range<1>(200, 100), [=](sycl::nd_item<1> item) {
    const sycl::sub_group team = item.get_sub_group();
    while (team.leader() && word(state[0]).fetch_or(1) != 0) {
    }
    sycl::group_barrier(team);
    const int before = state[1];
    const int sum = sycl::reduce_over_group(team, int(item.get_local_id(0)), sycl::plus<int>());
    if (team.get_local_linear_id() == 1) state[1] = before + sum;
    sycl::group_barrier(team);
    if (team.leader()) word(state[0]).store(0);
  });
  queue.wait();
  EXPECT_EQ(state[1], 99 * 100);
}

} // namespace
} // namespace falx::test
