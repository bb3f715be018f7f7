// Cases that show only in optimised kernels, which say what their types imply about memory.
#include "harness/every_device.hpp"

FALX_DEVICE_SUITE(optimised);

TEST_P(optimised, local_memory_may_change_its_type_at_a_barrier) {
  int* const tiles = shared<int>();
  *tiles = 4;
  for (const unsigned size : {16, 32, 64, 256}) {
    auto* const words = shared<unsigned>(4UL * size);
    auto* const sums = shared<float>(size);
    for (unsigned i = 0; i < 4 * size; ++i) words[i] = (i + 1) * 0x10001U;
    queue.submit([&](sycl::handler& handler) {
      const sycl::local_accessor<unsigned short> halves(2UL * size, handler);
      handler.parallel_for(sycl::nd_range<1>(size, size),
                           [=, count = *tiles](sycl::nd_item<1> item) {
                             const std::size_t self = item.get_local_id(0);
                             for (int tile = 0; tile < count; ++tile) {
                               reinterpret_cast<unsigned*>(&halves[0])[self] =
                                   words[tile * item.get_local_range(0) + self];
                               sycl::group_barrier(item.get_group());
                               sums[self] += halves[0];
                               sycl::group_barrier(item.get_group());
                             }
                           });
    });
    queue.wait_and_throw();
    EXPECT_EQ(sums[0], 4 + 6 * size);
    EXPECT_EQ(sums[size - 1], 4 + 6 * size);
  }
}

namespace {

struct sets_a_mutable_member {
  void operator()(sycl::nd_item<1> item) const {
    value += int(item.get_global_id(0));
    sycl::group_barrier(item.get_group());
    out[item.get_global_id(0)] = value;
  }
  int* out;
  mutable int value = 7;
};

struct casts_const_away {
  void operator()(sycl::id<1> i) const {
    const_cast<casts_const_away*>(this)->cursor += i;
    *cursor = int(i) + 7;
  }
  int* cursor;
};

struct counts_in_a_member {
  void operator()(sycl::id<1>, auto& sum) const { sum += ++calls; }
  mutable int calls = 0;
};

} // namespace

TEST_P(optimised, each_work_item_writes_its_own_members) {
  constexpr int count = 128;
  int* const out = shared<int>(2UL * count);
  int* const sum = shared<int>();
  queue.parallel_for(sycl::nd_range<1>(count, 64), sets_a_mutable_member{out});
  queue.parallel_for(count, casts_const_away{out + count});
  queue.parallel_for(sycl::range<1>(100'000), sycl::reduction(sum, sycl::plus<>()),
                     counts_in_a_member{});
  queue.wait_and_throw();
  for (int i = 0; i < 2 * count; ++i) ASSERT_EQ(out[i], i % count + 7) << i;
  EXPECT_EQ(*sum, 100'000);
}
