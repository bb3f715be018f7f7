// The extensions that declare local memory, or move a group's data.
#include "harness/every_device.hpp"

namespace {

namespace ext = sycl::ext::oneapi::experimental;

ext::work_group_static<int[64]> shared_row;

int opposite_of(std::size_t own) { return shared_row[63 - own]; }

FALX_DEVICE_SUITE(group_memory);

TEST_P(group_memory, a_static_variable_belongs_to_the_work_group) {
  int* const out = shared<int>(256);
  queue
      .parallel_for(sycl::nd_range<1>(256, 64),
                    [=](sycl::nd_item<1> item) {
                      ext::work_group_static<int> automatic;
                      static ext::work_group_static<int> lasting;
                      const std::size_t own = item.get_local_id(0);
                      shared_row[own] = int(item.get_global_id(0));
                      if (own == 3) automatic = 1000;
                      if (own == 40) lasting = 10'000 * int(item.get_group(0));
                      sycl::group_barrier(item.get_group());
                      out[item.get_global_id(0)] = opposite_of(own) + automatic + lasting;
                    })
      .wait();
  for (int i = 0; i < 256; ++i) EXPECT_EQ(out[i], (i ^ 63) + 1000 + 10'000 * (i / 64)) << i;
}

TEST_P(group_memory, a_handler_sets_it_aside_with_or_without_a_bound) {
  int* const out = shared<int>(64);
  queue
      .submit([&](sycl::handler& group) {
        const ext::work_group_memory<int> one(group);
        const ext::work_group_memory<int[2][32]> table(group);
        const ext::work_group_memory<int[]> row(64, group);
        group.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
          const int own = int(item.get_local_id(0));
          if (own == 0) one = 10'000;
          table[own / 32][own % 32] = 100 * own;
          row[own] = own;
          sycl::group_barrier(item.get_group());
          out[own] = one + table.get_multi_ptr()[63 - own] + row[own ^ 1];
        });
      })
      .wait();
  for (int i = 0; i < 64; ++i) EXPECT_EQ(out[i], 10'000 + 100 * (63 - i) + (i ^ 1)) << i;
}

TEST_P(group_memory, a_large_group_on_a_gpu_gets_a_whole_kibibyte) {
  if (!device.is_gpu() || device.get_info<sycl::info::device::max_work_group_size>() < 512)
    GTEST_SKIP() << "the device is no GPU with groups of 512";
  constexpr int groups = 4096;
  int* const out = shared<int>(groups);
  queue
      .submit([&](sycl::handler& group) {
        const sycl::local_accessor<int> too_short(16, group);
        group.parallel_for(sycl::nd_range<1>(groups * 512, 512), [=](sycl::nd_item<1> item) {
          int* const words = &too_short[0];
          const int own = int(item.get_local_id(0));
          if (own < 256) words[own] = int(item.get_group(0)) + own;
          sycl::group_barrier(item.get_group());
          if (own == 0) out[item.get_group(0)] = words[255 - out[item.get_group(0)]];
        });
      })
      .wait();
  for (int i = 0; i < groups; ++i) ASSERT_EQ(out[i], i + 255) << i;
}

// As Kokkos writes it: no barrier comes before the first step. The
// wait on a flag keeps a CPU from running the work-items in lanes.
TEST_P(group_memory, a_careless_tree_of_sub_group_barriers_gives_the_sum) {
  constexpr unsigned size = 64;
  int* const words = shared<int>(2);
  words[0] = 1;
  queue
      .submit([&](sycl::handler& group) {
        const sycl::local_accessor<double> sums(size, group);
        group.parallel_for(sycl::nd_range<1>(size, size), [=](sycl::nd_item<1> item) {
          while (*static_cast<volatile int*>(words) == 0) {
          }
          const sycl::sub_group lanes = item.get_sub_group();
          double* const own = &sums[item.get_local_id(0)];
          *own = 1;
          for (unsigned step = 1; step < lanes.get_local_linear_range(); step *= 2) {
            if (lanes.get_local_linear_id() % (2 * step) == 0) *own += own[step];
            sycl::group_barrier(lanes);
          }
          if (item.get_local_id(0) == 0) words[1] = *own == lanes.get_local_linear_range();
        });
      })
      .wait();
  EXPECT_EQ(words[1], 1);
}

TEST_P(group_memory, a_blocked_load_and_a_striped_store_transpose) {
  int* const data = shared<int>(64 * 3 + 64);
  std::iota(data, data + 64 * 3, 0);
  queue
      .parallel_for(
          sycl::nd_range<1>(64, 64),
          [=](sycl::nd_item<1> item) {
            const sycl::group<1> all = item.get_group();
            int own[3];
            sycl::int2 pair;
            ext::group_load(all, data, pair, ext::properties{ext::data_placement_striped});
            ext::group_load(all, data, sycl::span{own});
            ext::group_store(all, sycl::span{own}, data,
                             ext::properties{ext::data_placement_striped, ext::full_group});
            ext::group_store(all, pair.y(), data + 64 * 3);
          })
      .wait();
  for (int i = 0; i < 64 * 3; ++i) EXPECT_EQ(data[i], i % 64 * 3 + i / 64) << i;
  for (int i = 0; i < 64; ++i) EXPECT_EQ(data[64 * 3 + i], 64 + i) << i;
}

} // namespace
