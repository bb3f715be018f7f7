// Kernels in a file that tests __SYCL_DEVICE_ONLY__.
#include "compiler/evaluate.hpp"
#include "compiler/externals.hpp"

namespace falx::test {
namespace {

FALX_DEVICE_SUITE(second_pass);

[[maybe_unused]] constexpr sycl::specialization_id<int> device_constant{30};

int side([[maybe_unused]] sycl::kernel_handler constants) {
#ifdef __SYCL_DEVICE_ONLY__
  return constants.get_specialization_constant<device_constant>() + device_only(5);
#else
  throw std::logic_error("only the host may do this");
#endif
}

TEST_P(second_pass, runs_the_device_side_with_what_only_that_side_names) {
  int* seen = shared<int>();
  queue.single_task([=](sycl::kernel_handler constants) { *seen = side(constants); }).wait();
  EXPECT_EQ(*seen, 25);
}

/// As Celerity's accessors are.
struct copied_by_hand_on_the_host {
  explicit copied_by_hand_on_the_host(int* to) : target(to) {}
#ifndef __SYCL_DEVICE_ONLY__
  copied_by_hand_on_the_host(const copied_by_hand_on_the_host& other) : target(other.target) {}
#endif
  int* target;
};

TEST_P(second_pass, judges_copyability_as_the_device_sees_the_type) {
  const copied_by_hand_on_the_host handle{shared<int>()};
  queue.single_task([=] { *handle.target = 42; }).wait();
  EXPECT_EQ(*handle.target, 42);
}

#define FALX_ONE_AND_TWO(queue)                                                                    \
  (evaluate(queue, [] { return 1; }) * 10 + evaluate(queue, [] { return 2; }))

TEST_P(second_pass, tells_kernels_apart_whatever_lambdas_the_host_adds) {
#ifndef __SYCL_DEVICE_ONLY__
  EXPECT_EQ([] { return 7; }(), 7);
#endif
  EXPECT_EQ(evaluate(queue, [] { return 3; }), 3);
  EXPECT_EQ(evaluate(queue, [] { return 4; }), 4);
  EXPECT_EQ(FALX_ONE_AND_TWO(queue), 12);
}

} // namespace
} // namespace falx::test
