// Ways to spell a kernel or a call that the specification's signatures allow.
#include "harness/every_device.hpp"

#include <numeric>

FALX_DEVICE_SUITE(call_forms);

TEST_P(call_forms, a_kernel_may_take_its_item_by_reference) {
  constexpr int count = 8;
  int* const out = shared<int>(4UL * count);
  int* const sum = shared<int>();
  queue.parallel_for(count, [=](auto& item) { out[item.get_id(0)] = 1; });
  queue.parallel_for(count, [=](sycl::id<1>& i) { out[count + i[0]] = 1; });
  queue.parallel_for(
      sycl::nd_range<1>(count, 4), sycl::reduction(sum, sycl::plus<>()),
      [=](auto& item, auto& partial) { partial += out[2 * count + item.get_global_id(0)] = 1; });
  queue.submit([&](sycl::handler& handler) {
    handler.parallel_for_work_group(sycl::range<1>(2), sycl::range<1>(4), [=](auto& group) {
      group.parallel_for_work_item([&](auto& item) { out[3 * count + item.get_global_id(0)] = 1; });
    });
  });
  queue.wait_and_throw();
  EXPECT_EQ(std::reduce(out, out + 4L * count), 4 * count);
  EXPECT_EQ(*sum, count);
}

TEST_P(call_forms, vector_loads_and_stores_may_name_their_address_space) {
  constexpr auto global = sycl::access::address_space::global_space;
  int* const data = shared<int>(8);
  std::iota(data, data + 4, 5);
  queue.single_task([=] {
    const auto start = sycl::address_space_cast<global, sycl::access::decorated::no>(data);
    sycl::int4 four;
    four.load<global>(0, start);
    (four * 2).store<global>(1, start);
  });
  queue.wait_and_throw();
  EXPECT_EQ(std::vector(data + 4, data + 8), (std::vector{10, 12, 14, 16}));
}

TEST_P(call_forms, template_arguments_may_be_spelt_out) {
  sycl::buffer<int> cells(4);
  queue.submit([&](sycl::handler& handler) {
    const auto all = cells.get_access<sycl::access_mode::write>(handler);
    handler.parallel_for<class spelt_out, 1>(sycl::range<1>(4), [=](sycl::id<1> i) { all[i] = 3; });
  });
  EXPECT_EQ(cells.get_host_access<sycl::mode_tag_t<sycl::access_mode::read>>(sycl::read_only)[3],
            3);
}
