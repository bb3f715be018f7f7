// Sequences of launches, each with the launch window and with FALX_FUSE=0. The rows NAME_off and
// NAME_by_hand are the peers of NAME.
#include "../micro/harness.hpp"

#include <sycl/sycl.hpp>

#include <algorithm>
#include <cstdlib>
#include <string>

namespace micro {
namespace {

bool on_gpu = false;

/// `measure(queue, name)` runs with a window, and then without.
template <class Measure> void with_and_without(const std::string& name, const Measure& measure) {
  for (const bool is_on : {true, false}) {
    setenv("FALX_FUSE", is_on ? "1" : "0", 1);
    sycl::queue queue(on_gpu ? sycl::device(sycl::gpu_selector_v)
                             : sycl::device(sycl::cpu_selector_v),
                      sycl::property::queue::in_order{});
    measure(queue, is_on ? name : name + "_off");
  }
}

template <class T> class device_array {
public:
  device_array(sycl::queue& queue, std::size_t count, T value)
      : queue_(queue), data_(sycl::malloc_device<T>(count, queue)) {
    queue.fill(data_, value, count).wait();
  }
  device_array(const device_array&) = delete;
  ~device_array() { sycl::free(data_, queue_); }

  T* data() const { return data_; }
  T at(std::size_t index) const {
    T value{};
    queue_.copy(data_ + index, &value, 1).wait();
    return value;
  }

private:
  sycl::queue& queue_;
  T* data_;
};

void tiny_kernels(const sizes&) {
  static constexpr int length = 2000;
  for (const bool changes : {false, true})
    with_and_without(changes ? "tiny_new_arguments" : "tiny", [&](auto& queue, const auto& name) {
      const device_array<unsigned> counts(queue, tiny_items, 0);
      unsigned step = 1;
      unsigned total = 0;
      const timing time = timed([&] {
        for (int launch = 0; launch < length; ++launch, total += step, step += changes)
          queue.parallel_for(sycl::range<1>(tiny_items),
                             [at = counts.data(), step](sycl::id<1> i) { at[i] += step; });
        queue.wait();
      });
      report_latency(name.c_str(), length, time, counts.at(1) == total);
    });
  with_and_without("submit_and_wait", [](auto& queue, const auto& name) {
    const device_array<int> count(queue, 1, 0);
    const timing time = timed([&] {
      for (int launch = 0; launch < length; ++launch)
        queue.single_task([at = count.data()] { ++*at; }).wait();
    });
    report_latency(name.c_str(), length, time, count.at(0) == time.calls * length);
  });
}

void element_wise(const sizes&) {
  const std::size_t count = on_gpu ? 1 << 27 : 1 << 25;
  with_and_without("four_kernels", [&](auto& queue, const auto& name) {
    const device_array<float> first(queue, count, 3);
    const device_array<float> second(queue, count, 0);
    const float* const x = first.data();
    float* const y = second.data();
    const timing apart = timed([&] {
      queue.parallel_for(count, [=](sycl::id<1> i) { y[i] = x[i] * 2; });
      queue.parallel_for(count, [=](sycl::id<1> i) { y[i] += 1; });
      queue.parallel_for(count, [=](sycl::id<1> i) { y[i] *= x[i]; });
      queue.parallel_for(count, [=](sycl::id<1> i) { y[i] -= 5; });
      queue.wait();
    });
    report_latency(name.c_str(), 1, apart, second.at(count - 1) == 16);
    if (name != "four_kernels") return;
    const timing by_hand = timed([&] {
      queue.parallel_for(count, [=](sycl::id<1> i) { y[i] = (x[i] * 2 + 1) * x[i] - 5; }).wait();
    });
    report_latency("four_kernels_by_hand", 1, by_hand, second.at(0) == 16);
  });
}

void independent(const sizes&) {
  with_and_without("four_small_grids", [&](auto& queue, const auto& name) {
    const std::size_t items = on_gpu ? 1024 : 1;
    const device_array<float> values(queue, 4 * items, 2);
    const timing time = timed([&] {
      for (std::size_t part = 0; part < 4; ++part)
        queue.parallel_for(items, [at = values.data() + part * items](sycl::id<1> i) {
          for (int step = 0; step < 20'000; ++step) at[i] = at[i] / 2 + 1;
        });
      queue.wait();
    });
    report_latency(name.c_str(), 1, time, values.at(4 * items - 1) == 2);
  });
}

/// Sweeps over an array that is somewhat larger than the nearer caches.
void sweeps(const sizes&) {
  const std::size_t count = on_gpu ? 20 << 20 : 3 << 18;
  static constexpr int length = 50;
  with_and_without("sweep", [&](auto& queue, const auto& name) {
    const device_array<int> values(queue, count, 0);
    const timing time = timed([&] {
      for (int launch = 0; launch < length; ++launch)
        queue.parallel_for(count, [at = values.data()](sycl::id<1> i) { ++at[i]; });
      queue.wait();
    });
    report_latency(name.c_str(), length, time, values.at(7) == time.calls * length);
  });
}

/// Unpreconditioned, on a shifted five-point Laplacian, with its scalars on the device.
void conjugate_gradients(sycl::queue& queue, const std::string& name, std::size_t side) {
  constexpr int iterations = 50;
  const std::size_t count = side * side;
  const sycl::range<1> all(count);
  const device_array<double> solution(queue, count, 0);
  const device_array<double> residual(queue, count, 0);
  const device_array<double> direction(queue, count + 2 * side, 0);
  const device_array<double> product(queue, count, 0);
  const device_array<double> sums(queue, 3, 0);
  const device_array<double> scales(queue, 2, 0);
  double* const x = solution.data();
  double* const r = residual.data();
  double* const p = direction.data() + side;
  double* const q = product.data();
  double* const sum = sums.data();
  double* const scale = scales.data();
  const auto dot = [&](const double* a, const double* b, double* result) {
    queue.parallel_for(
        all,
        sycl::reduction(result, std::plus(), sycl::property::reduction::initialize_to_identity{}),
        [=](sycl::id<1> i, auto& total) { total += a[i] * b[i]; });
  };
  const timing time = timed([&] {
    queue.parallel_for(all, [=](sycl::id<1> i) { x[i] = 0, p[i] = r[i] = double(i % 7); });
    dot(r, r, sum);
    for (int iteration = 0; iteration < iterations; ++iteration) {
      queue.parallel_for(all, [=, row = std::ptrdiff_t(side)](sycl::id<1> i) {
        const double* const at = p + i;
        q[i] = 4.5 * *at - at[-1] - at[1] - at[-row] - at[row];
      });
      dot(p, q, sum + 1);
      queue.single_task([=] { scale[0] = sum[0] / sum[1]; });
      queue.parallel_for(all, [=](sycl::id<1> i) { x[i] += scale[0] * p[i]; });
      queue.parallel_for(all, [=](sycl::id<1> i) { r[i] -= scale[0] * q[i]; });
      dot(r, r, sum + 2);
      queue.single_task([=] { scale[1] = sum[2] / sum[0], sum[0] = sum[2]; });
      queue.parallel_for(all, [=](sycl::id<1> i) { p[i] = r[i] + scale[1] * p[i]; });
    }
    queue.wait();
  });
  report_latency(name.c_str(), iterations, time, sums.at(0) < 1e-12);
}

void solvers(const sizes&) {
  for (const std::size_t side : {std::size_t{128}, std::size_t{on_gpu ? 4096U : 1536U}})
    with_and_without("cg_" + std::to_string(side), [&](auto& queue, const auto& name) {
      conjugate_gradients(queue, name, side);
    });
}

} // namespace
} // namespace micro

int main(int argc, char** argv) {
  using namespace micro;
  return run(argc, argv,
             {nullptr,
              [](bool gpu) { on_gpu = gpu; },
              {{"tiny", tiny_kernels},
               {"element_wise", element_wise},
               {"independent", independent},
               {"sweeps", sweeps},
               {"solver", solvers}}});
}
