#include "check.hpp"

#include <oneapi/mkl/blas.hpp>
#include <oneapi/mkl/dft.hpp>
#include <sycl/ext/falx/device_report.hpp>
#include <sycl/sycl.hpp>

#include <cmath>
#include <numeric>
#include <ostream>

namespace falx::ls {
namespace {

constexpr std::size_t count = 64;

/// Lets `work` change the numbers from 0 up on the device, and compares each with `expected`.
template <class T, class Work, class Expected>
bool gives(sycl::queue& queue, Work work, Expected expected) {
  std::vector<T> values(count);
  std::iota(values.begin(), values.end(), T{});
  const auto release = [&](T* memory) { sycl::free(memory, queue); };
  const std::unique_ptr<T, decltype(release)> memory(sycl::malloc_device<T>(count, queue), release);
  if (!memory) throw std::runtime_error("the device has no memory to give");
  queue.copy(values.data(), memory.get(), count).wait_and_throw();
  work(memory.get());
  queue.copy(memory.get(), values.data(), count);
  queue.wait_and_throw();
  for (std::size_t i = 0; i < count; ++i)
    if (const double wanted = expected(static_cast<double>(i));
        !(std::abs(values[i] - wanted) <= 1e-5 * (1 + std::abs(wanted))))
      return false;
  return true;
}

bool arithmetic(sycl::queue& queue) {
  return gives<int>(
      queue,
      [&](int* data) {
        queue.parallel_for(count, [=](sycl::id<1> i) { data[i] = 3 * data[i] + 1; });
      },
      [](double i) { return 3 * i + 1; });
}

bool groups(sycl::queue& queue) {
  const auto work = [&](int* data) {
    queue.parallel_for(sycl::nd_range<1>(count, count), [=](sycl::nd_item<1> item) {
      int& own = data[item.get_global_id()];
      own = sycl::inclusive_scan_over_group(item.get_group(), own, sycl::plus<>());
    });
  };
  return gives<int>(queue, work, [](double i) { return i * (i + 1) / 2; });
}

template <class Real> bool functions(sycl::queue& queue) {
  const auto work = [&](Real* data) {
    queue.parallel_for(count,
                       [=](sycl::id<1> i) { data[i] = sycl::sin(data[i]) + sycl::exp(-data[i]); });
  };
  return gives<Real>(queue, work, [](double i) { return std::sin(i) + std::exp(-i); });
}

bool blas(sycl::queue& queue) {
  return gives<float>(
      queue,
      [&](float* data) { oneapi::mkl::blas::column_major::scal(queue, count, 2.F, data, 1); },
      [](double i) { return 2 * i; });
}

bool fft(sycl::queue& queue) {
  namespace dft = oneapi::mkl::dft;
  const auto there_and_back = [&](float* data) {
    dft::descriptor<dft::precision::SINGLE, dft::domain::COMPLEX> plan(2);
    plan.set_value(dft::config_param::NUMBER_OF_TRANSFORMS, std::int64_t{count / 4});
    plan.set_value(dft::config_param::FWD_DISTANCE, std::int64_t{2});
    plan.set_value(dft::config_param::BWD_DISTANCE, std::int64_t{2});
    plan.commit(queue);
    auto* const pairs = reinterpret_cast<std::complex<float>*>(data);
    dft::compute_forward(plan, pairs);
    dft::compute_backward(plan, pairs).wait();
  };
  return gives<float>(queue, there_and_back, [](double i) { return 2 * i; });
}

struct trial {
  const char* name;
  bool (*run)(sycl::queue&);
  bool needs_doubles = false;
  bool is_library = false;
};

constexpr trial trials[] = {
    {.name = "kernels", .run = arithmetic},
    {.name = "work-groups", .run = groups},
    {.name = "maths functions", .run = functions<float>},
    {.name = "maths on doubles", .run = functions<double>, .needs_doubles = true},
    {.name = "BLAS", .run = blas, .is_library = true},
    {.name = "FFT", .run = fft, .is_library = true}};

/// Whether it passed, and what to say.
std::pair<bool, std::string> attempt(const trial& what, const sycl::device& device) {
  if (what.needs_doubles && !device.has(sycl::aspect::fp64))
    return {true, "skipped: the device has no doubles"};
  try {
    sycl::queue queue(
        device,
        [](const sycl::exception_list& errors) {
          for (const std::exception_ptr& error : errors) std::rethrow_exception(error);
        },
        sycl::property::queue::in_order());
    if (what.run(queue)) return {true, "ok"};
    return {false, "FAILED: the result is wrong"};
  } catch (const std::exception& failure) {
    return {what.is_library,
            (what.is_library ? "missing: " : "FAILED: ") + std::string(failure.what())};
  }
}

} // namespace

bool check_devices(std::ostream& out) {
  const std::vector<sycl::device> devices = sycl::device::get_devices();
  bool works = !devices.empty();
  if (devices.empty()) out << "No device is available.\n";
  for (const sycl::device& device : devices) {
    out << sycl::ext::falx::get_label(device) << ' ' << device.get_info<sycl::info::device::name>()
        << '\n';
    for (const trial& each : trials) {
      // A driver that crashes or hangs leaves the name of what it was doing.
      out << "    " << each.name << ": " << std::flush;
      const auto [passed, words] = attempt(each, device);
      out << words << '\n';
      works = works && passed;
    }
  }
  return works;
}

} // namespace falx::ls
