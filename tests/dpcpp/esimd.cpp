#include "harness/every_device.hpp"

#include <sycl/ext/intel/esimd.hpp>

namespace {

namespace esimd = sycl::ext::intel::esimd;
using esimd::simd;

FALX_DEVICE_SUITE(explicit_vectors);

TEST_P(explicit_vectors, bytes_are_promoted_and_views_write_through) {
  auto* const bytes = shared<std::uint8_t>(16);
  int* const out = shared<int>(2 * 9);
  std::iota(bytes, bytes + 16, 200);
  queue
      .parallel_for(2,
                    [=](sycl::id<1> i) [[intel::sycl_explicit_simd]] {
                      auto own = esimd::block_load<std::uint8_t, 8>(bytes + 8 * i);
                      simd<int, 8> sums = own + own;
                      sums.select<4, 2>(1) = own.select<4, 1>(4) >> 4;
                      sums.select<4, 1>(0).select<2, 2>(0) += simd<int, 2>(1000, 1000);
                      sums.copy_to(out + 9 * i);
                      out[9 * i + 8] = esimd::reduce<int>(own, std::plus<>());
                    })
      .wait();
  EXPECT_EQ(std::vector(out, out + 9), (std::vector{1400, 12, 2404, 12, 408, 12, 412, 12, 1628}));
  EXPECT_EQ(std::vector(out + 9, out + 18),
            (std::vector{1416, 13, 2420, 13, 424, 13, 428, 13, 1692}));
}

TEST_P(explicit_vectors, masks_choose_what_is_merged_and_scattered) {
  float* const data = shared<float>(12);
  std::iota(data, data + 8, 0.5F);
  queue
      .single_task([=] {
        const simd<unsigned, 4> offsets(0, 2 * sizeof(float));
        simd<float, 4> values = esimd::gather(data, offsets);
        values.merge(-values, values > 4);
        esimd::scatter(data, offsets, values * 2.F, offsets != 8U);
        esimd::block_store(data + 8, esimd::convert<float>(esimd::convert<int>(values)));
      })
      .wait();
  EXPECT_EQ(std::vector(data, data + 12),
            (std::vector<float>{1, 1.5, 2.5, 3.5, -9, 5.5, -13, 7.5, 0, 2, -4, -6}));
}

} // namespace
