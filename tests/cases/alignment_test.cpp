// Every place where a kernel can meet a type keeps that type's alignment, up to 4096 bytes.
#include "harness/every_device.hpp"

FALX_DEVICE_SUITE(alignment);

namespace {

template <std::size_t Bytes> struct alignas(Bytes) aligned {
  friend aligned operator+(const aligned& left, const aligned& right) {
    return {left.value + right.value};
  }
  int value;
};

/// `zero` comes from memory, so that the compiler cannot take the answer from the type.
template <class T> int misalignment(const T& object, const int* zero) {
  return int(reinterpret_cast<std::uintptr_t>(&object) & (alignof(T) - 1 + *zero));
}

template <std::size_t Bytes> void expect_aligned_places(sycl::queue& queue, int* found) {
  using type = aligned<Bytes>;
  const int* const zero = found + 6;
  std::fill_n(found, 6, -1);
  type* const usm = sycl::malloc_device<type>(3, queue);
  sycl::buffer<type> cells(3);
  sycl::buffer<char> bytes(2 * Bytes);
  auto reinterpreted = bytes.reinterpret<type>();
  const type captured{7};
  const char odd = 1;
  queue.submit([&](sycl::handler& handler) {
    const sycl::accessor global(cells, handler, sycl::write_only);
    const sycl::accessor retyped(reinterpreted, handler, sycl::write_only);
    const sycl::local_accessor<char> padding(3, handler);
    const sycl::local_accessor<type> local(2, handler);
    handler.parallel_for(sycl::nd_range<1>(4, 4), [=](sycl::nd_item<1> item) {
      const type own[2] = {{odd}, {captured.value}};
      if (item.get_local_id(0) != 3) return;
      padding[0] = odd;
      found[0] = misalignment(*usm, zero);
      found[1] = misalignment(global[0], zero);
      found[2] = misalignment(retyped[0], zero);
      found[3] = misalignment(local[0], zero);
      found[4] = misalignment(own[*zero], zero) + own[1 + *zero].value - 7;
      found[5] = misalignment(captured, zero);
    });
  });
  queue.wait_and_throw();
  sycl::free(usm, queue);
  for (int place = 0; place < 6; ++place)
    EXPECT_EQ(found[place], 0) << Bytes << ", place " << place;
}

constexpr sycl::specialization_id<aligned<512>> aligned_constant(aligned<512>{3});
sycl::ext::oneapi::experimental::device_global<aligned<1024>> aligned_global;

} // namespace

TEST_P(alignment, holds_in_usm_buffers_local_and_private_memory_and_captures) {
  int* const found = shared<int>(7);
  expect_aligned_places<64>(queue, found);
  expect_aligned_places<256>(queue, found);
  expect_aligned_places<4096>(queue, found);
}

TEST_P(alignment, holds_in_constants_and_device_globals) {
  int* const found = shared<int>(3);
  queue.submit([&](sycl::handler& handler) {
    handler.set_specialization_constant<aligned_constant>({9});
    handler.single_task([=](sycl::kernel_handler constants) {
      const aligned<512> given = constants.get_specialization_constant<aligned_constant>();
      found[0] = given.value + misalignment(given, found + 2);
      found[1] = 1 + misalignment(aligned_global.get(), found + 2);
    });
  });
  queue.wait_and_throw();
  EXPECT_EQ(found[0], 9);
  EXPECT_EQ(found[1], 1);
}

TEST_P(alignment, holds_in_reductions) {
  using type = aligned<256>;
  type* const sum = shared<type>();
  queue.parallel_for(sycl::range<1>(5000), sycl::reduction(sum, type{0}, std::plus<>()),
                     [](sycl::id<1>, auto& partial) { partial.combine(type{2}); });
  queue.wait_and_throw();
  EXPECT_EQ(sum->value, 10'000);
}

TEST_P(alignment, more_than_the_limit_is_refused_for_local_memory) {
  EXPECT_SYCL_ERROR(queue.submit([](sycl::handler& handler) {
    const sycl::local_accessor<aligned<8192>> local(1, handler);
  }),
                    feature_not_supported, "4096");
}
