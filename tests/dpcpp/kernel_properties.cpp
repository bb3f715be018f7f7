// Each way to give a kernel properties has the effect of the attribute.
#include "harness/every_device.hpp"

namespace {

namespace ext = sycl::ext::oneapi::experimental;

struct measure {
  void operator()(sycl::nd_item<1> item) const {
    *size = item.get_sub_group().get_max_local_range()[0];
  }

  std::size_t* size;
};

struct measure_in_eights : measure {
  auto get(ext::properties_tag) const { return ext::properties{ext::sub_group_size<8>}; }
};

class kernel_properties : public falx::test::on_device {
protected:
  bool runs_sub_groups_of(std::size_t size) const {
    return device.get_backend() == sycl::backend::cuda ||
           std::ranges::count(device.get_info<sycl::info::device::sub_group_sizes>(), size) != 0;
  }
};
INSTANTIATE_TEST_SUITE_P(on, kernel_properties,
                         testing::Range<std::size_t>(0, sycl::device::get_devices().size()),
                         falx::test::device_label);

static_assert(ext::work_group_size<2, 8>[1] == 8);

TEST_P(kernel_properties, set_the_size_of_sub_groups) {
  if (!runs_sub_groups_of(8) || !runs_sub_groups_of(16))
    GTEST_SKIP() << "the device lacks the sizes";
  auto* const sizes = shared<std::size_t>(3);
  const sycl::nd_range<1> items(64, 64);
  const ext::properties sixteen{ext::sub_group_size<16>};
  queue.parallel_for(items, measure_in_eights{sizes});
  queue.parallel_for(items, sixteen, measure{sizes + 1});
  ext::nd_launch(queue, ext::launch_config{items, ext::properties{ext::sub_group_size<8>}},
                 measure{sizes + 2});
  queue.wait();
  EXPECT_EQ(std::vector(sizes, sizes + 3), (std::vector<std::size_t>{8, 16, 8}));
}

TEST_P(kernel_properties, let_small_sub_groups_go_their_own_ways) {
  if (!runs_sub_groups_of(8)) GTEST_SKIP() << "the device lacks the size";
  constexpr int count = 128;
  int* const out = shared<int>(count);
  queue
      .parallel_for(sycl::nd_range<1>(count, 64), ext::properties{ext::sub_group_size<8>},
                    [=](sycl::nd_item<1> item) {
                      const sycl::sub_group lanes = item.get_sub_group();
                      const int own = int(item.get_global_id(0));
                      unsigned votes = 0;
                      switch (lanes.get_group_linear_id() % 4) {
                      case 0: out[own] = sycl::reduce_over_group(lanes, own, sycl::plus<>()); break;
                      case 1: out[own] = sycl::shift_group_left(lanes, own, 3); break;
                      case 2:
                        sycl::ext::oneapi::group_ballot(lanes, own % 8 < 3).extract_bits(votes);
                        out[own] = int(votes);
                        break;
                      default: out[own] = sycl::select_from_group(lanes, own, own * own % 8);
                      }
                    })
      .wait();
  for (int own = 0; own < count; ++own) {
    const int first = own / 8 * 8;
    const std::array wanted{8 * first + 28, own % 8 < 5 ? own + 3 : own, 7, first + own * own % 8};
    EXPECT_EQ(out[own], wanted[own / 8 % 4]) << own;
  }
}

TEST_P(kernel_properties, refuse_launches_that_break_them) {
  const auto launch = [&](auto... values) {
    queue.parallel_for(sycl::nd_range<2>({8, 16}, {4, 8}), ext::properties{values...}, [](auto) {})
        .wait();
  };
  launch(ext::work_group_size<4, 8>, ext::work_group_size_hint<2, 2>);
  launch(ext::max_work_group_size<4, 8>, ext::max_linear_work_group_size<32>);
  EXPECT_SYCL_ERROR(launch(ext::work_group_size<8, 4>), nd_range, "reqd_work_group_size");
  EXPECT_SYCL_ERROR(launch(ext::max_work_group_size<8, 4>), nd_range, "exceeds the 4");
  EXPECT_SYCL_ERROR(launch(ext::max_linear_work_group_size<31>), nd_range, "exceeds the 31");
  EXPECT_SYCL_ERROR(
      queue.single_task(ext::properties{ext::device_has<sycl::aspect::custom>}, [] {}),
      kernel_not_supported, "aspect::custom");
}

TEST_P(kernel_properties, may_precede_reductions) {
  int* const sum = shared<int>();
  queue
      .parallel_for(sycl::range(10), ext::properties{ext::device_has<>},
                    sycl::reduction(sum, sycl::plus<>()),
                    [](sycl::id<1> i, auto& partial) { partial += int(i); })
      .wait();
  EXPECT_EQ(*sum, 45);
}

TEST_P(kernel_properties, an_automatic_group_divides_the_range) {
  auto* const seen = shared<std::size_t>(2);
  for (const std::size_t width : {1, 97, 1000, 4096}) {
    seen[0] = 0;
    queue
        .parallel_for(sycl::nd_range<2>({3, width}, ext::auto_range<2>()),
                      [=](sycl::nd_item<2> item) {
                        sycl::atomic_ref<std::size_t, sycl::memory_order::relaxed,
                                         sycl::memory_scope::device> {
                          seen[0]
                        }
                        ++;
                        if (item.get_global_linear_id() == 0) seen[1] = item.get_local_range(1);
                      })
        .wait();
    EXPECT_EQ(seen[0], 3 * width);
    EXPECT_GE(seen[1], std::min<std::size_t>(width, 64));
  }
}

} // namespace
