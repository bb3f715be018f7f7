// The micro-benchmarks in SYCL 2020, with no extension and no shared USM.
#include "rows.hpp"

#include <sycl/sycl.hpp>

#include <cstdio>
#include <optional>

namespace micro {
namespace {

std::optional<sycl::queue> in_order;

template <class T> class device_array {
public:
  explicit device_array(std::size_t count)
      : count_(count), data_(sycl::malloc_device<T>(count, *in_order)) {
    if (!data_) throw std::bad_alloc();
    in_order->memset(data_, 0, count * sizeof(T)).wait();
  }
  device_array(const device_array&) = delete;
  ~device_array() {
    in_order->wait();
    sycl::free(data_, *in_order);
  }

  T* data() const { return data_; }
  std::vector<T> to_host() const {
    std::vector<T> copy(count_);
    in_order->memcpy(copy.data(), data_, count_ * sizeof(T)).wait();
    return copy;
  }

private:
  std::size_t count_;
  T* data_;
};

struct maths {
  static float abs(float x) { return sycl::fabs(x); }
  static float exp(float x) { return sycl::exp(x); }
  static float log(float x) { return sycl::log(x); }
  static float sqrt(float x) { return sycl::sqrt(x); }
  static float rsqrt(float x) { return sycl::rsqrt(x); }
};

using global_counter =
    sycl::atomic_ref<u32, sycl::memory_order::relaxed, sycl::memory_scope::device,
                     sycl::access::address_space::global_space>;
using local_counter =
    sycl::atomic_ref<u32, sycl::memory_order::relaxed, sycl::memory_scope::work_group,
                     sycl::access::address_space::local_space>;

sycl::device pick(bool gpu) {
  return gpu ? sycl::device(sycl::gpu_selector_v) : sycl::device(sycl::cpu_selector_v);
}

void rethrow(const sycl::exception_list& errors) {
  for (const std::exception_ptr& error : errors) std::rethrow_exception(error);
}

/// Times `submit(queue)` and the wait for it.
template <class Submit> timing timed_on_queue(const Submit& submit, std::size_t most = 31) {
  return timed(
      [&] {
        submit(*in_order);
        in_order->wait_and_throw();
      },
      most);
}

void fill_scrambled(u32* values, std::size_t count) {
  in_order->parallel_for(sycl::range<1>(count), [=](sycl::id<1> i) { values[i] = scramble(i); });
}

void first_kernel(bool gpu, void (*done)(int)) {
  sycl::queue queue(pick(gpu), sycl::property::queue::in_order{});
  int* answer = sycl::malloc_device<int>(1, queue);
  int result = 0;
  queue.single_task([=] { *answer = 42; });
  queue.memcpy(&result, answer, sizeof result).wait();
  done(result);
  sycl::free(answer, queue);
}

void start(bool gpu) {
  in_order.emplace(pick(gpu), rethrow, sycl::property::queue::in_order{});
  std::printf("# %s\n", in_order->get_device().get_info<sycl::info::device::name>().c_str());
}

void launches(const sizes&) {
  report_latency("roundtrip", 1,
                 timed_on_queue([](sycl::queue& queue) { queue.single_task([] {}); }, 5001), true);

  const device_array<int> tallies(tiny_items);
  int* counts = tallies.data();
  timing time = timed_on_queue([&](sycl::queue& queue) {
    for (int launch = 0; launch < tiny_launches; ++launch)
      queue.parallel_for(sycl::range<1>(tiny_items), [=](sycl::id<1> i) { counts[i] += 1; });
  });
  report_tiny("tiny_inorder", time, tallies.to_host().data());

  sycl::queue unordered(in_order->get_context(), in_order->get_device(), rethrow);
  std::vector<int> host_counts(tiny_items);
  {
    sycl::buffer<int, 1> buffer(host_counts.data(), sycl::range<1>(tiny_items));
    time = timed([&] {
      for (int launch = 0; launch < tiny_launches; ++launch)
        unordered.submit([&](sycl::handler& handler) {
          sycl::accessor count(buffer, handler, sycl::read_write);
          handler.parallel_for(sycl::range<1>(tiny_items), [=](sycl::id<1> i) { count[i] += 1; });
        });
      unordered.wait_and_throw();
    });
  }
  report_tiny("tiny_buffer", time, host_counts.data());
}

void stream(const sizes& size) {
  const sycl::range<1> all(size.stream);
  const device_array<double> out(size.stream), left(size.stream), right(size.stream), total(1);
  double *a = out.data(), *b = left.data(), *c = right.data();
  in_order->parallel_for(all, [=](sycl::id<1> i) {
    b[i] = stream_b(i);
    c[i] = stream_c(i);
  });

  timing time = timed_on_queue([&](sycl::queue& queue) {
    queue.parallel_for(all, [=](sycl::id<1> i) { a[i] = b[i] + 0.5 * c[i]; });
  });
  report_triad(size, time, out.to_host().data());

  time = timed_on_queue([&](sycl::queue& queue) {
    const sycl::property_list from_zero{sycl::property::reduction::initialize_to_identity{}};
    queue.parallel_for(all, sycl::reduction(total.data(), sycl::plus<double>(), from_zero),
                       [=](sycl::id<1> i, auto& sum) { sum += b[i] * c[i]; });
  });
  report_dot(size, time, total.to_host()[0]);
}

void matmul(const sizes& size) {
  const int n = size.matrix;
  const std::size_t count = std::size_t(n) * n;
  const device_array<float> left(count), right(count), product(count);
  float *a = left.data(), *b = right.data(), *c = product.data();
  in_order->parallel_for(sycl::range<1>(count), [=](sycl::id<1> i) {
    a[i] = matrix_a(i);
    b[i] = matrix_b(i);
  });

  const auto multiply = [&](sycl::handler& handler) {
    sycl::local_accessor<float, 1> tile_a(tile * tile, handler), tile_b(tile * tile, handler);
    const sycl::nd_range<2> grid(sycl::range<2>(n, n), sycl::range<2>(tile, tile));
    handler.parallel_for(grid, [=](sycl::nd_item<2> item) {
      const int y = item.get_local_id(0), x = item.get_local_id(1);
      const int row = item.get_global_id(0), column = item.get_global_id(1);
      float sum = 0;
      for (int first = 0; first < n; first += tile) {
        tile_a[y * tile + x] = a[row * n + first + x];
        tile_b[y * tile + x] = b[(first + y) * n + column];
        sycl::group_barrier(item.get_group());
        for (int k = 0; k < tile; ++k) sum += tile_a[y * tile + k] * tile_b[k * tile + x];
        sycl::group_barrier(item.get_group());
      }
      c[row * n + column] = sum;
    });
  };
  const timing time = timed_on_queue([&](sycl::queue& queue) { queue.submit(multiply); });
  report_matmul(size, time, product.to_host().data());
}

void nbody(const sizes& size) {
  const int n = size.bodies;
  const device_array<body> in(n), out(n);
  body *bodies = in.data(), *accelerations = out.data();
  in_order->parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) { bodies[i] = body_at(i); });
  const timing time = timed_on_queue([&](sycl::queue& queue) {
    queue.parallel_for(sycl::range<1>(n),
                       [=](sycl::id<1> i) { accelerations[i] = attraction<maths>(bodies, n, i); });
  });
  report_nbody(size, time, out.to_host().data());
}

void blackscholes(const sizes& size) {
  const device_array<float> calls(size.options), puts(size.options);
  float *call = calls.data(), *put = puts.data();
  const timing time = timed_on_queue([&](sycl::queue& queue) {
    queue.parallel_for(sycl::range<1>(size.options),
                       [=](sycl::id<1> i) { price_option<maths>(i, call[i], put[i]); });
  });
  report_options(size, time, calls.to_host().data(), puts.to_host().data());
}

void mandelbrot(const sizes& size) {
  const int n = size.pixels, limit = size.iterations;
  const float step = 2.5F / n;
  const device_array<int> image(std::size_t(n) * n);
  int* out = image.data();
  const timing time = timed_on_queue([&](sycl::queue& queue) {
    queue.parallel_for(sycl::range<2>(n, n), [=](sycl::id<2> i) {
      out[i[0] * n + i[1]] = escape_time(i[1], i[0], step, limit);
    });
  });
  report_mandelbrot(size, time, image.to_host().data());
}

void tree_reduce(const sizes& size) {
  const device_array<u32> values(size.tree), sums(size.tree / group_size);
  u32 *in = values.data(), *out = sums.data();
  fill_scrambled(in, size.tree);

  const auto reduce = [&](sycl::handler& handler) {
    sycl::local_accessor<u32, 1> partial(group_size, handler);
    handler.parallel_for(sycl::nd_range<1>(size.tree, group_size), [=](sycl::nd_item<1> item) {
      const int self = item.get_local_id(0);
      partial[self] = in[item.get_global_id(0)];
      for (int width = group_size / 2; width > 0; width /= 2) {
        sycl::group_barrier(item.get_group());
        if (self < width) partial[self] += partial[self + width];
      }
      if (self == 0) out[item.get_group(0)] = partial[0];
    });
  };
  const timing time = timed_on_queue([&](sycl::queue& queue) { queue.submit(reduce); });
  report_tree(size, time, sums.to_host().data());
}

void histogram(const sizes& size) {
  const std::size_t n = size.histogram;
  const device_array<u32> values(n), counts(bin_count);
  u32 *in = values.data(), *bins = counts.data();
  fill_scrambled(in, n);

  timing time = timed_on_queue([&](sycl::queue& queue) {
    queue.memset(bins, 0, bin_count * sizeof(u32));
    queue.parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) {
      global_counter(bins[in[i] % bin_count]).fetch_add(1U);
    });
  });
  report_histogram("hist_global", size, time, counts.to_host().data());

  const auto count_in_groups = [&](sycl::handler& handler) {
    sycl::local_accessor<u32, 1> own_bins(bin_count, handler);
    handler.parallel_for(
        sycl::nd_range<1>(n / values_per_item, group_size), [=](sycl::nd_item<1> item) {
          const int self = item.get_local_id(0);
          const u32* mine = in + item.get_group(0) * (group_size * values_per_item) + self;
          own_bins[self] = 0;
          sycl::group_barrier(item.get_group());
          for (int k = 0; k < values_per_item; ++k)
            local_counter(own_bins[mine[k * group_size] % bin_count]).fetch_add(1U);
          sycl::group_barrier(item.get_group());
          global_counter(bins[self]).fetch_add(own_bins[self]);
        });
  };
  time = timed_on_queue([&](sycl::queue& queue) {
    queue.memset(bins, 0, bin_count * sizeof(u32));
    queue.submit(count_in_groups);
  });
  report_histogram("hist_local", size, time, counts.to_host().data());
}

} // namespace
} // namespace micro

int main(int argc, char** argv) {
  using namespace micro;
  const int status = run(argc, argv, {first_kernel, start, MICRO_GROUPS});
  in_order.reset();
  return status;
}
