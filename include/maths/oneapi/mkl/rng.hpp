// Random numbers for the host to ask for: a kernel fills an array with them.
#pragma once

#include <oneapi/mkl/detail/arrays.hpp>
#include <oneapi/mkl/rng/distributions.hpp>

namespace falx::maths {

template <class Generator> class host_engine {
public:
  static constexpr std::uint64_t default_seed = Generator::default_seed;

  host_engine(sycl::queue target, std::uint64_t seed = default_seed)
      : host_engine(std::move(target), {seed}) {}
  host_engine(sycl::queue target, words64 seed) : queue(std::move(target)), generator(seed) {}

  sycl::queue queue;
  Generator generator;
};

} // namespace falx::maths

namespace oneapi::mkl::rng {

using namespace falx::maths::distributions;

using philox4x32x10 = falx::maths::host_engine<falx::maths::philox>;
using mrg32k3a = falx::maths::host_engine<falx::maths::combined_recursive>;
using mcg31m1 = falx::maths::host_engine<falx::maths::congruential_31>;
using mcg59 = falx::maths::host_engine<falx::maths::congruential_59>;
using default_engine = philox4x32x10;

/// A graph that records it gives the same numbers at each replay.
template <class Distribution, class Generator, class Array>
sycl::event generate(const Distribution& wanted, falx::maths::host_engine<Generator>& engine,
                     std::int64_t count, Array&& to, const falx::maths::events& earlier = {}) {
  static_assert(std::is_same_v<falx::maths::element_of<Array>, typename Distribution::result_type>);
  if (count < 0) throw invalid_argument("rng", "generate", "the count is negative");
  // Skipping costs Philox no more than a block of words, and the others far more.
  constexpr std::int64_t each = std::is_same_v<Generator, falx::maths::philox> ? 4 : 256;
  const Generator start = engine.generator;
  engine.generator.skip(count * Distribution::words);
  return engine.queue.submit([&](sycl::handler& group) {
    group.depends_on(earlier);
    group.parallel_for(std::size_t((count + each - 1) / each),
                       [=, values = falx::maths::kernel_view(to, group)](std::size_t item) {
                         const std::int64_t first = std::int64_t(item) * each;
                         Generator own = start;
                         own.skip(first * Distribution::words);
                         for (std::int64_t i = first; i < first + each && i < count; ++i)
                           values[i] = wanted.draw(own);
                       });
  });
}

template <class Generator>
void skip_ahead(falx::maths::host_engine<Generator>& engine, std::uint64_t count) {
  engine.generator.skip(count);
}
/// The lowest word of the count comes first.
template <class Generator>
void skip_ahead(falx::maths::host_engine<Generator>& engine, falx::maths::words64 count) {
  if (falx::maths::word_at(count, 2, 0) != 0)
    throw unimplemented("rng", "skip_ahead", "a count has at most 128 bits");
  engine.generator.skip(falx::maths::word_at(count, 0, 0), falx::maths::word_at(count, 1, 0));
}

} // namespace oneapi::mkl::rng
