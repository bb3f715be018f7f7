#include "harness/every_device.hpp"

#include <oneapi/mkl/rng.hpp>
#include <oneapi/mkl/rng/device.hpp>

#include <cmath>
#include <span>

namespace {

namespace rng = oneapi::mkl::rng;

FALX_DEVICE_SUITE(random_numbers);

// The first is from the known answers of Random123, and the second from L'Ecuyer's RngStreams.
TEST(generators, give_their_published_sequences) {
  rng::device::philox4x32x10<4> philox(0);
  const sycl::uint4 block = rng::device::generate(rng::device::bits<>(), philox);
  EXPECT_EQ((std::array{block[0], block[1], block[2], block[3]}),
            (std::array{0x6627'e8d5U, 0xe169'c58dU, 0xbc57'ac4cU, 0x9b00'dbd8U}));
  rng::device::mrg32k3a<> combined({12345, 12345, 12345, 12345, 12345, 12345});
  EXPECT_NEAR(rng::device::generate(rng::device::uniform<double>(), combined), 0.1270111220, 1e-9);
}

template <class Engine, class InKernels>
void check_sequence(sycl::queue& queue, std::uint32_t* words) {
  Engine engine(queue, 7);
  rng::skip_ahead(engine, 3);
  rng::generate(rng::bits<>(), engine, 301, words);
  rng::generate(rng::bits<>(), engine, 299, words + 301);
  queue.wait();
  InKernels one_by_one(7);
  for (int i = -3; i < 600; ++i)
    if (const std::uint32_t word = rng::device::generate(rng::device::bits<>(), one_by_one); i >= 0)
      ASSERT_EQ(words[i], word) << i;
}

TEST_P(random_numbers, form_one_sequence_however_they_are_made) {
  check_sequence<rng::philox4x32x10, rng::device::philox4x32x10<>>(queue,
                                                                   shared<std::uint32_t>(600));
  check_sequence<rng::mrg32k3a, rng::device::mrg32k3a<>>(queue, shared<std::uint32_t>(600));
  check_sequence<rng::mcg59, rng::device::mcg59<>>(queue, shared<std::uint32_t>(600));
}

TEST_P(random_numbers, have_their_distributions_means_and_variances) {
  const auto check = [&]<class Distribution>(Distribution wanted, double mean, double variance) {
    constexpr int count = 100'000;
    auto* values = shared<typename Distribution::result_type>(count);
    rng::philox4x32x10 engine(queue, 1);
    rng::generate(wanted, engine, count, values).wait();
    double sum = 0, squares = 0;
    for (const double each : std::span(values, count))
      sum += each, squares += (each - mean) * (each - mean);
    EXPECT_NEAR(sum / count, mean, 5 * std::sqrt(variance / count));
    EXPECT_NEAR(squares / count, variance, variance / 20);
  };
  check(rng::uniform<float>(2, 8), 5, 3);
  check(rng::uniform<int>(-3, 4), 0, 4);
  check(rng::gaussian<float>(1, 2), 1, 4);
  check(rng::exponential<float>(1, 2), 3, 4);
  check(rng::bernoulli<>(0.25F), 0.25, 0.1875);
  if (device.has(sycl::aspect::fp64))
    for (const double lambda : {0.7, 1234.5}) check(rng::poisson<>(lambda), lambda, lambda);
  EXPECT_THROW(rng::uniform<float>(1, 1), oneapi::mkl::invalid_argument);
}

TEST_P(random_numbers, keep_their_engines_between_kernels) {
  rng::device::engine_descriptor<> engines(queue, 2, 5, 100);
  auto* words = shared<std::uint32_t>(2);
  for (int run = 0; run < 2; ++run)
    queue
        .submit([&](sycl::handler& group) {
          group.parallel_for(2, [=, all = engines.get_access(group)](std::size_t i) {
            auto own = all.load(i);
            words[i] = rng::device::generate(rng::device::bits<>(), own);
            all.store(own, i);
          });
        })
        .wait();
  rng::device::philox4x32x10<> wanted(5, 101);
  EXPECT_EQ(words[1], rng::device::generate(rng::device::bits<>(), wanted));
}

} // namespace
