// Whatever plan the tuner picks, a kernel gives the same bits. This file has -ffast-math.
#include "harness/every_device.hpp"
#include "harness/process.hpp"

#include <numeric>

using namespace falx::test;

namespace {

constexpr std::size_t width = 192;
constexpr std::size_t height = 52;
using words = std::vector<std::uint32_t>;

class plans : public on_device {
protected:
  void SetUp() override {
    if (!device.is_gpu() && !std::getenv("FALX_CPU_GRID"))
      GTEST_SKIP() << "the device runs no grid";
  }

  /// Runs `submit(queue, out, in)` under each plan: first for any size, and in the end for just its
  /// own.
  template <class Submit> words expect_the_same_bits(const Submit& submit) {
    words first;
    for (const char* plan :
         {"plain", "ungrouped", "ungrouped coarsen=adjacent:4 block=32,2", "unroll=16 registers=32",
          "ungrouped coarsen=strided:2 block=64 alternate", "ungrouped coarsen=rows:8 block=32,4",
          "coarsen=groups:4 swizzle group-band=3", "coarsen=items:2 unroll=1 combine-atomics",
          "alternate group-band=5 swizzle combine-atomics"}) {
      const scoped_variable forced("FALX_PLAN", plan);
      sycl::queue fresh(sycl::context(device), device, sycl::property::queue::in_order{});
      auto* const out = sycl::malloc_device<std::uint32_t>(width * height, fresh);
      auto* const in = sycl::malloc_device<float>(width * height, fresh);
      std::vector<float> ramp(width * height);
      for (std::size_t i = 0; i < ramp.size(); ++i) ramp[i] = float(i * 7919 % 1009 + 1);
      fresh.copy(ramp.data(), in, ramp.size());
      for (int launch = 0; launch < 7; ++launch) {
        fresh.fill(out, 0U, ramp.size());
        submit(fresh, out, static_cast<const float*>(in));
        words found(ramp.size());
        fresh.copy(out, found.data(), found.size()).wait_and_throw();
        if (first.empty()) first = found;
        EXPECT_TRUE(found == first) << plan << ", launch " << launch;
      }
      sycl::free(out, fresh);
      sycl::free(in, fresh);
    }
    return first;
  }

  const sycl::nd_range<2> tiles{{height, width}, {4, 32}};
};

INSTANTIATE_TEST_SUITE_P(on, plans,
                         testing::Range<std::size_t>(0, sycl::device::get_devices().size()),
                         device_label);

} // namespace

TEST_P(plans, round_alike_under_fast_maths) {
  const words found =
      expect_the_same_bits([&](sycl::queue& on, std::uint32_t* out, const float* in) {
        on.parallel_for(tiles, [=, steps = 9, scale = 3.7F](sycl::nd_item<2> item) {
          const std::size_t y = item.get_group(0) * 4 + item.get_local_id(0);
          const std::size_t at = y * width + item.get_global_id(1);
          float sum = in[at] / scale;
          for (int step = 0; step < steps; ++step) {
            const float below = in[(at + step * width) % (width * height)];
            const float product = below * 0.37F;
            sum += product / sycl::sqrt(below + scale) + sycl::exp(-below / 512) * float(step);
          }
          out[at] = sycl::bit_cast<std::uint32_t>(
              at == 0 ? sycl::pow(-in[1] / in[1] * 2, scale - 0.7F) : sum);
        });
      });
  EXPECT_NEAR(sycl::bit_cast<float>(found[0]), -8, 1e-3) << "a negative base keeps its sign";
}

TEST_P(plans, keep_each_groups_ids) {
  const words found = expect_the_same_bits([&](sycl::queue& on, std::uint32_t* out, const float*) {
    on.parallel_for(sycl::nd_range<2>({height, width}, {13, 24}), [=](sycl::nd_item<2> item) {
      out[item.get_global_linear_id()] += item.get_group_linear_id() * 1000 +
                                          item.get_local_linear_id() +
                                          item.get_group_range(1) * 100'000;
    });
  });
  EXPECT_EQ(found[14 * width + 50], 10 * 1000 + 26 + 800'000);
}

TEST_P(plans, transpose_through_local_memory) {
  const words found = expect_the_same_bits([&](sycl::queue& on, std::uint32_t* out, const float*) {
    on.submit([&](sycl::handler& handler) {
      const sycl::local_accessor<std::uint32_t, 2> tile({33, 4}, handler);
      handler.parallel_for(tiles, [=](sycl::nd_item<2> item) {
        tile[item.get_local_id(1) + 1][item.get_local_id(0)] = item.get_global_linear_id();
        sycl::group_barrier(item.get_group());
        out[item.get_global_linear_id()] =
            tile[32 - item.get_local_id(1)][3 - item.get_local_id(0)];
      });
    });
  });
  EXPECT_EQ(found[0], 3 * width + 31);
}

TEST_P(plans, count_every_atomic_update) {
  const words found = expect_the_same_bits([&](sycl::queue& on, std::uint32_t* out,
                                               const float* in) {
    on.parallel_for(tiles, [=](sycl::nd_item<2> item) {
      using counter =
          sycl::atomic_ref<std::uint32_t, sycl::memory_order::relaxed, sycl::memory_scope::device>;
      const auto value = std::uint32_t(in[item.get_global_linear_id()]);
      counter(out[value % 5]) += 1;
      if (value % 3 == 0) counter(out[5 + value % 7]) -= value;
      counter(out[12]).fetch_max(value);
    });
  });
  EXPECT_EQ(std::reduce(found.begin(), found.begin() + 5), width * height);
  EXPECT_EQ(found[12], 1009);
}
