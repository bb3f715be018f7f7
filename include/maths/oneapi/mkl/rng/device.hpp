// Random numbers inside kernels.
#pragma once

#include <oneapi/mkl/rng/distributions.hpp>

namespace falx::maths {

template <class Generator, std::int32_t Width> class device_engine {
public:
  static constexpr std::uint64_t default_seed = Generator::default_seed;
  static constexpr std::int32_t vec_size = Width;

  device_engine(std::uint64_t seed = default_seed, std::uint64_t offset = 0)
      : device_engine(words64{seed}, offset) {}
  device_engine(words64 seed, std::uint64_t offset = 0) : generator(seed) {
    generator.skip(offset);
  }
  device_engine(std::uint64_t seed, words64 offset) : device_engine(words64{seed}, offset) {}
  device_engine(words64 seed, words64 offset) : generator(seed) {
    if (word_at(offset, 2, 0) != 0) __falx_trap("an engine's offset has at most 128 bits");
    generator.skip(word_at(offset, 0, 0), word_at(offset, 1, 0));
  }

  Generator generator;
};

} // namespace falx::maths

namespace oneapi::mkl::rng::device {

using namespace falx::maths::distributions;

template <std::int32_t Width = 1>
struct philox4x32x10 : falx::maths::device_engine<falx::maths::philox, Width> {
  using philox4x32x10::device_engine::device_engine;
};
template <std::int32_t Width = 1>
struct mrg32k3a : falx::maths::device_engine<falx::maths::combined_recursive, Width> {
  using mrg32k3a::device_engine::device_engine;
};
template <std::int32_t Width = 1>
struct mcg31m1 : falx::maths::device_engine<falx::maths::congruential_31, Width> {
  using mcg31m1::device_engine::device_engine;
};
template <std::int32_t Width = 1>
struct mcg59 : falx::maths::device_engine<falx::maths::congruential_59, Width> {
  using mcg59::device_engine::device_engine;
};

template <class Distribution, class Engine>
auto generate_single(const Distribution& wanted, Engine& engine) {
  return wanted.draw(engine.generator);
}

/// A vec, if the engine is wider than 1.
template <class Distribution, class Engine>
auto generate(const Distribution& wanted, Engine& engine) {
  if constexpr (Engine::vec_size == 1) {
    return wanted.draw(engine.generator);
  } else {
    sycl::vec<typename Distribution::result_type, Engine::vec_size> values;
    for (int lane = 0; lane < Engine::vec_size; ++lane)
      values[lane] = wanted.draw(engine.generator);
    return values;
  }
}

template <class Engine> void skip_ahead(Engine& engine, std::uint64_t count) {
  engine.generator.skip(count);
}

template <class Engine> class engine_accessor {
public:
  engine_accessor(sycl::buffer<Engine>& engines, sycl::handler& group) : engines_(engines, group) {}

  Engine load(std::size_t index) const { return engines_[index]; }
  void store(const Engine& engine, std::size_t index) const { engines_[index] = engine; }

private:
  sycl::accessor<Engine> engines_;
};

/// Engines that keep their places from one kernel to the next.
template <class Engine = philox4x32x10<>> class engine_descriptor {
public:
  engine_descriptor(sycl::queue& queue, sycl::range<1> count, std::uint64_t seed,
                    std::uint64_t offset)
      : engine_descriptor(queue, count,
                          [=](sycl::item<1> item) { return Engine(seed, item[0] * offset); }) {}
  template <class Make>
  engine_descriptor(sycl::queue& queue, sycl::range<1> count, Make make) : engines_(count) {
    queue.submit([&](sycl::handler& group) {
      group.parallel_for(count, [make, all = get_access(group)](sycl::item<1> item) {
        all.store(make(item), item[0]);
      });
    });
  }

  engine_accessor<Engine> get_access(sycl::handler& group) { return {engines_, group}; }

private:
  sycl::buffer<Engine> engines_;
};

} // namespace oneapi::mkl::rng::device
