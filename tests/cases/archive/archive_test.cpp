// A program with no kernel of its own.
#include "harness/every_device.hpp"
#include "kernels.hpp"

FALX_DEVICE_SUITE(linking);

TEST_P(linking, kernels_in_static_archive) {
  constexpr int count = 257;
  int* data = shared<int>(count);
  for (const int step : {1, 7}) {
    write_squares(queue, data, count, step);
    for (int i = 0; i < count; ++i) ASSERT_EQ(data[i], i * i * step * step) << i;
  }
}
