// Which launches are joined, and that their results stay.
#include "window/eager_queue.hpp"

#include <numeric>

namespace falx::test {
namespace {

namespace ext = sycl::ext::oneapi::experimental;
using testing::IsNotSubstring;
using testing::IsSubstring;

class chains : public on_device {
protected:
  static constexpr std::size_t count = 1 << 14;
  float* const a = shared<float>(count + 1);
  float* const b = shared<float>(count + 1);
  float* const c = shared<float>(count + 1);

  /// Repeats the step with and without a window, and gives the log.
  template <class Step> std::string compare(const Step& step) {
    const auto results = [&](const char* setting) {
      for (float* each : {a, b, c})
        for (std::size_t i = 0; i <= count; ++i) each[i] = 1 / float(i % 97 + 1 + (each == b));
      sycl::queue own = queue_with(setting, device);
      const scoped_variable for_graphs("FALX_FUSE", setting);
      for (int round = 0; round < 12; ++round) step(own, round);
      own.wait_and_throw();
      std::vector<std::uint32_t> bits;
      for (float* each : {a, b, c})
        for (std::size_t i = 0; i <= count; ++i)
          bits.push_back(sycl::bit_cast<std::uint32_t>(each[i]));
      return bits;
    };
    return log_of([&] { EXPECT_TRUE(results("always") == results("0")); });
  }
};

INSTANTIATE_TEST_SUITE_P(on, chains,
                         testing::Range<std::size_t>(0, sycl::device::get_devices().size()),
                         device_label);

} // namespace
} // namespace falx::test

struct product {
  float* to;
  const float* from;
  float factor;
  void operator()(sycl::id<1> i) const { to[i] = from[i] * factor; }
};

struct sum {
  float* to;
  const float* from;
  void operator()(sycl::id<1> i) const { to[i] += from[i]; }
};

namespace falx::test {
namespace {

TEST_P(chains, a_product_and_a_sum_are_fused_but_not_contracted) {
  EXPECT_PRED_FORMAT2(IsSubstring, "may be fused", compare([&](sycl::queue& on, int round) {
                        on.parallel_for(count, product{b, a, 0.3F + float(round)});
                        on.parallel_for(count, sum{c, b});
                      }));
}

TEST_P(chains, a_neighbours_result_ends_a_chain) {
  EXPECT_PRED_FORMAT2(IsNotSubstring, "may be", compare([&](sycl::queue& on, int) {
                        on.parallel_for(count, product{b, a, 0.3F});
                        on.parallel_for(count, sum{a, b + 1});
                      }));
}

TEST_P(chains, a_launch_is_not_joined_with_its_repetition) {
  EXPECT_PRED_FORMAT2(IsNotSubstring, "may be",
                      compare([&](sycl::queue& on, int) { on.parallel_for(count, sum{a, b}); }));
}

TEST_P(chains, a_loaded_pointer_is_left_alone) {
  float** const table = shared<float*>();
  *table = b + 1;
  EXPECT_PRED_FORMAT2(IsNotSubstring, "may be", compare([&](sycl::queue& on, int) {
                        on.parallel_for(count, product{b, a, 0.3F});
                        on.parallel_for(count, [=, c = c](sycl::id<1> i) { c[i] += (*table)[i]; });
                      }));
}

TEST_P(chains, a_reduction_may_end_one) {
  EXPECT_PRED_FORMAT2(IsSubstring, "may be fused", compare([&](sycl::queue& on, int) {
                        on.parallel_for(count - 3, sum{b, a});
                        on.parallel_for(sycl::range<1>(count - 3), sycl::reduction(c, std::plus()),
                                        [b = b](sycl::id<1> i, auto& total) { total += b[i]; });
                      }));
}

TEST_P(chains, groups_may_read_what_their_own_items_wrote) {
  const sycl::nd_range<1> grid(count, 64);
  EXPECT_PRED_FORMAT2(IsSubstring, "may be fused", compare([&](sycl::queue& on, int) {
                        on.parallel_for(grid, [a = a, b = b](sycl::nd_item<1> item) {
                          b[item.get_global_id(0)] += a[item.get_global_id(0)];
                        });
                        on.parallel_for(grid, [b = b, c = c](sycl::nd_item<1> item) {
                          c[item.get_global_id(0)] +=
                              b[item.get_group(0) * 64 + 63 - item.get_local_id(0)];
                        });
                      }));
}

TEST_P(chains, kernels_on_buffers_are_fused) {
  EXPECT_PRED_FORMAT2(IsSubstring, "may be fused", compare([&](sycl::queue& on, int round) {
                        if (round != 0) return;
                        sycl::buffer<float> first(a, count);
                        sycl::buffer<float> second(b, count);
                        for (int step = 0; step < 24; ++step)
                          on.submit([&](sycl::handler& group) {
                            const sycl::accessor from(step % 2 ? first : second, group);
                            const sycl::accessor to(step % 2 ? second : first, group);
                            group.parallel_for(count, [=](sycl::id<1> i) { to[i] += from[i] / 4; });
                          });
                      }));
}

TEST_P(chains, small_launches_on_other_memory_overlap) {
  if (!device.is_cpu() && device.get_backend() != sycl::backend::cuda)
    GTEST_SKIP() << "its command buffers are not used for this";
  if (device.get_backend() == sycl::backend::opencl ||
      device.get_info<sycl::info::device::max_compute_units>() == 1)
    GTEST_SKIP() << "it runs one kernel at a time";
  EXPECT_PRED_FORMAT2(IsSubstring, "may be overlapped", compare([&](sycl::queue& on, int) {
                        on.single_task([a = a] { a[0] += a[1]; });
                        on.parallel_for(1, sum{b, c});
                      }));
}

TEST_P(chains, a_graph_has_them_unless_its_nodes_are_timed) {
  const auto log_with = [&](const sycl::property_list& properties) {
    return compare([&](sycl::queue& on, int round) {
      if (round != 0) return;
      ext::command_graph graph(on.get_context(), device);
      graph.begin_recording(on);
      on.parallel_for(count, product{b, a, 0.3F});
      on.parallel_for(count, sum{c, b});
      on.single_task([a = a, c = c] { a[0] += c[1]; });
      on.parallel_for(1, sum{b, c});
      on.parallel_for(count, [a = a, b = b](sycl::id<1> i) { a[i] = sycl::tgamma(b[i]) / 99; });
      on.parallel_for(count, sum{c, a});
      graph.end_recording();
      auto runnable = graph.finalize(properties);
      for (int replay = 0; replay < 12; ++replay) on.ext_oneapi_graph(runnable);
    });
  };
  EXPECT_PRED_FORMAT2(IsSubstring, "may be fused", log_with({}));
  EXPECT_PRED_FORMAT2(IsNotSubstring, "may be", log_with(ext::property::graph::enable_profiling{}));
}

TEST_P(chains, a_repeated_sequence_is_batched_with_its_new_arguments) {
  if (device.get_backend() != sycl::backend::cuda && !std::getenv("FALX_CPU_GRID"))
    GTEST_SKIP() << "its launches are not batched";
  EXPECT_PRED_FORMAT2(IsSubstring, "batching", compare([&](sycl::queue& on, int round) {
                        for (int step = 0; step < 20; ++step)
                          on.parallel_for(64, product{a, a, 1 + float(round % 3 * step) / 999});
                        on.wait();
                      }));
}

TEST_P(chains, a_misspelt_setting_is_named) {
  EXPECT_SYCL_ERROR(queue_with("allways", device), invalid, "FALX_FUSE");
}

} // namespace
} // namespace falx::test
