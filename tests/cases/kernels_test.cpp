// Cases in which a kernel's own code, ids or memory can go wrong.
#include "harness/every_device.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

FALX_DEVICE_SUITE(kernels);

namespace {

template <int Dimensions>
void expect_one_visit_each(sycl::queue& queue, sycl::range<Dimensions> range) {
  const std::size_t count = range.size();
  std::vector<int> visits(count + 1); // The last counts work-items with a bad id or range.
  {
    sycl::buffer buffer(visits);
    queue.submit([&](sycl::handler& handler) {
      sycl::accessor tally(buffer, handler);
      handler.parallel_for(range, [=](sycl::item<Dimensions> item) {
        std::size_t flat = 0;
        bool sound = item.get_range() == range;
        for (int axis = 0; axis < Dimensions; ++axis) {
          sound = sound && item.get_id(axis) < range[axis];
          flat = flat * range[axis] + item.get_id(axis);
        }
        sound = sound && flat == item.get_linear_id();
        sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(
            tally[sound ? flat : count])++;
      });
    });
  }
  EXPECT_EQ(std::count(visits.begin(), visits.end() - 1, 1), count) << Dimensions << " dimensions";
  EXPECT_EQ(visits.back(), 0) << count << " items in " << Dimensions << " dimensions";
}

using space = sycl::access::address_space;
template <class T, space Space>
using atomic_in = sycl::atomic_ref<T, sycl::memory_order::relaxed,
                                   Space == space::local_space ? sycl::memory_scope::work_group
                                                               : sycl::memory_scope::device,
                                   Space>;

/// Every value is a small multiple of `unit`, so sums are exact in any order.
template <class T> void expect_exact_atomics(sycl::queue& queue, T* out, T unit) {
  constexpr int count = 48 * 1024;
  const auto value = [=](int i) { return T((i * 73 + 5) % 201 - 120) * unit; };
  T wanted[4] = {0, 0, 500 * unit, -500 * unit};
  std::ranges::copy(wanted, out);
  queue.submit([&](sycl::handler& handler) {
    sycl::local_accessor<T> part(3, handler);
    handler.parallel_for(sycl::nd_range<1>(count, 48), [=](sycl::nd_item<1> item) {
      const T x = value(item.get_global_id(0));
      if (item.get_group().leader()) {
        part[0] = 0;
        part[1] = part[2] = x;
      }
      sycl::group_barrier(item.get_group());
      atomic_in<T, space::local_space>(part[0]).fetch_add(x);
      atomic_in<T, space::local_space>(part[1]).fetch_min(x);
      atomic_in<T, space::generic_space>(part[2]).fetch_max(x);
      atomic_in<T, space::global_space>(out[1]).fetch_sub(x);
      sycl::group_barrier(item.get_group());
      if (!item.get_group().leader()) return;
      atomic_in<T, space::generic_space>(out[0]).fetch_add(part[0]);
      atomic_in<T, space::global_space>(out[2]).fetch_min(part[1]);
      atomic_in<T, space::global_space>(out[3]).fetch_max(part[2] - 200 * unit); // negative
    });
  });
  queue.wait_and_throw();
  for (int i = 0; i < count; ++i) {
    wanted[0] += value(i);
    wanted[1] -= value(i);
    wanted[2] = std::min(wanted[2], value(i));
    wanted[3] = std::max<T>(wanted[3], value(i) - 200 * unit);
  }
  for (int k = 0; k < 4; ++k) EXPECT_EQ(out[k], wanted[k]) << "result " << k;
}

template <class T>
std::array<std::complex<T>, 5> complex_results(std::complex<T> a, std::complex<T> b) {
  return {a * b,
          a / b,
          std::exp(a),
          {std::abs(a), std::arg(a)},
          {std::pow(a.real(), b.imag()), std::erf(a.imag()) + std::log1p(b.real())}};
}

template <class T> void expect_complex_results(sycl::queue& queue, long double tolerance) {
  constexpr int count = 40;
  const auto input = [](int i) {
    return std::complex<T>(T(0.5) + T(i % 9) / 4, T(i % 13 - 6) / 3);
  };
  sycl::buffer<std::array<std::complex<T>, 5>> results(count);
  queue.submit([&](sycl::handler& handler) {
    sycl::accessor out(results, handler, sycl::write_only);
    handler.parallel_for(
        count, [=](sycl::id<1> i) { out[i] = complex_results(input(i), input(count + i)); });
  });
  const sycl::host_accessor got(results);
  for (int i = 0; i < count; ++i) {
    const auto wanted = complex_results<long double>(input(i), input(count + i));
    for (std::size_t k = 0; k < wanted.size(); ++k)
      EXPECT_LE(std::abs(std::complex<long double>(got[i][k]) - wanted[k]),
                tolerance * (1 + std::abs(wanted[k])))
          << "input " << i << ", result " << k;
  }
}

} // namespace

TEST_P(kernels, prime_ranges_visit_each_item_once) {
  for (const std::size_t count : {1, 2, 31, 1031, 65537, 1000003})
    expect_one_visit_each(queue, sycl::range(count));
  for (const sycl::range<2> range : {sycl::range<2>(4099, 7), {3, 8209}, {128, 11}, {70001, 3}})
    expect_one_visit_each(queue, range);
  for (const sycl::range<3> range : {sycl::range<3>(1033, 3, 13), {1, 70001, 1}, {70001, 1, 2}})
    expect_one_visit_each(queue, range);
}

TEST_P(kernels, range_beyond_int_max) {
  constexpr std::uint64_t stride = 1ULL << 24;
  // The small launch comes first, so that code for 32-bit indices exists when the others come.
  for (const std::uint64_t samples : {2, 128 + 3, 256 + 1}) {
    const std::uint64_t total = samples * stride;
    auto* seen = shared<std::uint64_t>(samples + 1);
    queue.parallel_for(total, [=](sycl::item<1> item) {
      const std::uint64_t i = item.get_id(0);
      if (i % stride == stride - 1) seen[i / stride] = i;
      if (i == total - 1) seen[samples] = item.get_range(0);
    });
    queue.wait_and_throw();
    for (std::uint64_t sample = 0; sample < samples; ++sample)
      ASSERT_EQ(seen[sample], (sample + 1) * stride - 1);
    EXPECT_EQ(seen[samples], total);
  }
}

TEST_P(kernels, atomics_on_floats_and_wide_integers) {
  expect_exact_atomics(queue, shared<float>(4), 0.25F);
  if (!device.has(sycl::aspect::atomic64) || !device.has(sycl::aspect::fp64))
    GTEST_SKIP() << "the device has no 64-bit atomics";
  expect_exact_atomics(queue, shared<long long>(4), (1LL << 33) + 1);
  expect_exact_atomics(queue, shared<double>(4), 1 + 0x1p-26);
}

TEST_P(kernels, a_complex_quotient_survives_squares_that_are_out_of_range) {
  using number = std::complex<float>;
  constexpr std::array<float, 5> sizes{0x1p-120F, 0x1p-17F, 1, 0x1p12F, 0x1p120F};
  auto* quotients = shared<number>(sizes.size() + 1);
  queue
      .parallel_for(sizes.size() + 1,
                    [=](std::size_t i) {
                      quotients[i] = i == sizes.size()
                                         ? number(1, 1) / quotients[i]
                                         : number(-5, 10) * sizes[i] / (number(3, 4) * sizes[i]);
                    })
      .wait();
  for (std::size_t i = 0; i < sizes.size(); ++i) EXPECT_EQ(quotients[i], number(1, 2)) << sizes[i];
  EXPECT_EQ(quotients[sizes.size()], number(INFINITY, INFINITY));
}

TEST_P(kernels, a_group_may_take_all_of_local_memory) {
  const std::size_t bytes = device.get_info<sycl::info::device::local_mem_size>();
  int* sum = shared<int>();
  queue.submit([&](sycl::handler& handler) {
    const sycl::local_accessor<char> all(bytes, handler);
    handler.parallel_for(sycl::nd_range<1>(2, 2), [=](sycl::nd_item<1> item) {
      all[item.get_local_id(0) * (bytes - 1)] = char(3 + item.get_local_id(0));
      sycl::group_barrier(item.get_group());
      if (item.get_local_id(0) == 0) *sum = all[0] + all[bytes - 1];
    });
  });
  queue.wait_and_throw();
  EXPECT_EQ(*sum, 7);
}

TEST_P(kernels, std_complex_and_cmath_in_kernels) {
  expect_complex_results<float>(queue, 1e-5L);
  if (!device.has(sycl::aspect::fp64)) GTEST_SKIP() << "the device has no double";
  expect_complex_results<double>(queue, 1e-13L);
}

TEST_P(kernels, local_accessors_are_aligned_and_separate) {
  constexpr int groups = 6;
  // One kernel, with allocations that grow and shrink.
  for (const int size : {3, 33, 5}) {
    auto* out = shared<long long>(groups * size);
    // The host judges addresses, since the kernel's compiler may assume that they are aligned.
    auto* addresses = shared<std::array<const void*, 3>>(groups);
    queue.submit([&](sycl::handler& handler) {
      sycl::local_accessor<char> bytes(size, handler);
      sycl::local_accessor<sycl::float16> vectors(size, handler);
      sycl::local_accessor<int> none(0, handler);
      sycl::local_accessor<short, 2> shorts(sycl::range<2>(size, 3), handler);
      sycl::local_accessor<long long> wide(size, handler);
      handler.parallel_for(sycl::nd_range<1>(groups * size, size), [=](sycl::nd_item<1> item) {
        const int self = item.get_local_id(0), id = item.get_global_id(0), next = (self + 1) % size;
        bytes[self] = char(self + 1);
        vectors[self] = sycl::float16(float(id));
        for (int k = 0; k < 3; ++k) shorts[self][k] = short(id * (k + 1));
        wide[self] = static_cast<long long>(id) << 32;
        sycl::group_barrier(item.get_group());
        if (self == 0) addresses[item.get_group(0)] = {&vectors[0], &shorts[0][0], &wide[0]};
        const sycl::float16 vector = vectors[next];
        const long long sum = wide[next] + bytes[next] + int(vector[0] + vector[15]) * 100 +
                              shorts[next][0] + shorts[next][2];
        out[id] = none.empty() ? sum : -1;
      });
    });
    queue.wait_and_throw();

    constexpr std::size_t alignments[] = {alignof(sycl::float16), alignof(short),
                                          alignof(long long)};
    for (int group = 0; group < groups; ++group)
      for (int k = 0; k < 3; ++k)
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(addresses[group][k]) % alignments[k], 0);
    for (int id = 0; id < groups * size; ++id) {
      const long long next = (id + 1) % size, other = id - id % size + next;
      ASSERT_EQ(out[id], (other << 32) + next + 1 + other * 204)
          << "size " << size << ", item " << id;
    }
  }
}
