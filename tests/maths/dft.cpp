#include "harness/every_device.hpp"

#include <oneapi/mkl/dft.hpp>

#include <numbers>

namespace {

namespace dft = oneapi::mkl::dft;
using dft::config_param;

class transforms : public falx::test::on_device {
protected:
  void SetUp() override {
    if (const char* obstacle =
            falx::maths::obstacle_to(falx::maths::library_kind::fft, device.get_backend()))
      GTEST_SKIP() << obstacle;
  }
};
INSTANTIATE_TEST_SUITE_P(on, transforms,
                         testing::Range<std::size_t>(0, sycl::device::get_devices().size()),
                         falx::test::device_label);

double sample(int index) { return index * index % 11 - 5; }

/// Of the samples from `first` on, as an array of 3 by 4 by 5.
std::complex<double> coefficient(int first, int u, int v, int w) {
  std::complex<double> sum = 0;
  for (int i = 0; i < 60; ++i) {
    const int x = i / 20, y = i / 5 % 4, z = i % 5;
    sum += sample(first + i) *
           std::polar(1.0, -2 * std::numbers::pi * (u * x / 3.0 + v * y / 4.0 + w * z / 5.0));
  }
  return sum;
}

TEST_P(transforms, of_padded_reals_go_there_and_back) {
  dft::descriptor<dft::precision::SINGLE, dft::domain::REAL> plan({3, 4, 5});
  plan.set_value(config_param::PLACEMENT, dft::config_value::NOT_INPLACE);
  plan.set_value(config_param::FWD_STRIDES, std::vector<std::int64_t>{0, 32, 8, 1});
  plan.set_value(config_param::NUMBER_OF_TRANSFORMS, 2);
  plan.set_value(config_param::FWD_DISTANCE, 96);
  plan.set_value(config_param::BWD_DISTANCE, 36);
  plan.set_value(config_param::BACKWARD_SCALE, 1 / 60.0F);
  plan.commit(queue);
  auto* reals = shared<float>(192);
  auto* back = shared<float>(192);
  auto* spectrum = shared<std::complex<float>>(72);
  for (int i = 0; i < 120; ++i) reals[i / 5 * 8 + i % 5] = float(sample(i));
  dft::compute_backward(plan, spectrum, back, {dft::compute_forward(plan, reals, spectrum)})
      .wait_and_throw();
  for (int i = 0; i < 72; ++i)
    ASSERT_LT(std::abs(std::complex<double>(spectrum[i]) -
                       coefficient(i / 36 * 60, i / 12 % 3, i / 3 % 4, i % 3)),
              1e-3)
        << i;
  for (int i = 0; i < 120; ++i) ASSERT_NEAR(back[i / 5 * 8 + i % 5], sample(i), 1e-4) << i;
}

TEST_P(transforms, of_a_buffer_work_in_place) {
  sycl::buffer<std::complex<double>> data(60);
  for (int i = 0; auto& each : sycl::host_accessor(data)) each = sample(i++);
  dft::descriptor<dft::precision::DOUBLE, dft::domain::COMPLEX> plan({3, 4, 5});
  EXPECT_THROW(dft::compute_forward(plan, data), oneapi::mkl::invalid_argument);
  plan.commit(queue);
  dft::compute_forward(plan, data);
  const sycl::host_accessor got(data);
  for (int i = 0; i < 60; ++i)
    ASSERT_LT(std::abs(got[i] - coefficient(0, i / 20, i / 5 % 4, i % 5)), 1e-10) << i;
}

TEST(host_transforms, count_a_packed_spectrum_in_reals) {
  DFTI_DESCRIPTOR* plan = nullptr;
  ASSERT_EQ(DftiCreateDescriptor(&plan, DFTI_SINGLE, DFTI_REAL, 1, 4L), 0);
  ASSERT_EQ(DftiSetValue(plan, DFTI_NUMBER_OF_TRANSFORMS, 2L), 0);
  ASSERT_EQ(DftiSetValue(plan, DFTI_INPUT_DISTANCE, 6L), 0);
  ASSERT_EQ(DftiCommitDescriptor(plan), 0);
  std::vector<float> data{1, 1, 1, 1, 9, 9, 0, 1, 0, 0, 9, 9};
  ASSERT_EQ(DftiComputeForward(plan, data.data()), 0);
  const float wanted[] = {4, 0, 0, 0, 0, 0, 1, 0, 0, -1, -1, 0};
  for (int i = 0; i < 12; ++i) EXPECT_NEAR(data[i], wanted[i], 1e-6) << i;
  DftiFreeDescriptor(&plan);
}

} // namespace
