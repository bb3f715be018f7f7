#include "harness/every_device.hpp"
#include "kernel_api/shared_array.hpp"

namespace {

using falx::test::shared_array;
using sycl::memory_order;
using sycl::memory_scope;

template <class T> using atomic = sycl::atomic_ref<T, memory_order::relaxed, memory_scope::device>;

template <class T> void contend(T* values, int i) {
  atomic<T>(values[0]) += T(i);
  atomic<T>(values[1]).fetch_sub(T(2));
  atomic<T>(values[2]).fetch_min(T(i - 5));
  atomic<T>(values[3]).fetch_max(T(i - 5));
  const atomic<T> counter(values[4]);
  for (T seen = counter.load(); !counter.compare_exchange_weak(seen, seen + 1);) {
  }
  atomic<T>(values[5]) += atomic<T>(values[6]).exchange(T(3));
}

template <class T> void check_updates(sycl::queue& queue) {
  constexpr int count = 1000;
  const bool has_sign = std::is_signed_v<T>;
  const std::vector<T> expected{10 + 499'500,
                                T(10 - 2 * count),
                                has_sign ? T(-5) : T(0),
                                has_sign ? T(994) : T(-1),
                                10 + count,
                                20 + 3 * (count - 1),
                                3};
  const shared_array<T> array(queue, 7, 10);
  queue.parallel_for(count, [values = array.data()](int i) { contend(values, i); });
  EXPECT_EQ(array.result(), expected);

  std::vector<T> on_host(7, 10);
  for (int i = 0; i < count; ++i) contend(on_host.data(), i);
  EXPECT_EQ(on_host, expected);
}

FALX_DEVICE_SUITE(atomics);

TEST_P(atomics, no_update_is_lost) {
  check_updates<int>(queue);
  check_updates<float>(queue);
  if (!device.has(sycl::aspect::atomic64)) GTEST_SKIP() << "no 64-bit atomics";
  check_updates<unsigned long>(queue);
  check_updates<double>(queue);
}

TEST_P(atomics, operators_give_the_new_value_and_pointers_move_by_elements) {
  const shared_array<int> array(queue, 8);
  int* const out = array.data();
  const shared_array<int*> cursor(queue, 1, out);
  queue.single_task([=, at = cursor.data()] {
    const atomic<int> bits(out[0]);
    bits = 0b1100;
    out[1] = bits &= 0b0110;
    out[2] = bits |= 0b0001;
    out[3] = bits ^= 0b1111;
    out[4] = bits--;
    const atomic<int*> pointer(*at);
    out[5] = (pointer += 7) - out;
    out[6] = --pointer - out;
    out[7] = sycl::atomic<int>(sycl::global_ptr<int>(out)).fetch_add(10);
  });
  EXPECT_EQ(array.result(), (std::vector{19, 4, 5, 10, 10, 7, 6, 9}));
  EXPECT_EQ(cursor.result()[0], out + 6);
}

TEST_P(atomics, the_last_group_sees_what_the_others_released) {
  constexpr int groups = 200;
  const shared_array<int> array(queue, groups + 2);
  int* const parts = array.data();
  queue.submit([&](sycl::handler& group) {
    const sycl::local_accessor<int, 0> count(group);
    group.parallel_for(sycl::nd_range(groups * 48, 48), [=](sycl::nd_item<1> item) {
      const sycl::atomic_ref<int, memory_order::relaxed, memory_scope::work_group,
                             sycl::addrspace_local>
          arrivals(count);
      if (item.get_group().leader()) arrivals = 0;
      item.barrier();
      ++arrivals;
      sycl::group_barrier(item.get_group(), memory_scope::device);
      if (!item.get_group().leader()) return;
      parts[item.get_group(0)] = arrivals;
      sycl::atomic_fence(memory_order::release, memory_scope::device);
      if (++atomic<int>(parts[groups]) != groups) return;
      sycl::atomic_fence(memory_order::acquire, memory_scope::device);
      for (int g = 0; g < groups; ++g) parts[groups + 1] += parts[g];
    });
  });
  EXPECT_EQ(array.result().back(), groups * 48);
}

} // namespace
