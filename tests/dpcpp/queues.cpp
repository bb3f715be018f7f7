// Pitched copies, the events of an in-order queue, and choosing a device by text.
#include "harness/every_device.hpp"

namespace {

FALX_DEVICE_SUITE(dpcpp_queues);

TEST_P(dpcpp_queues, pitched_copies_move_only_their_rows) {
  std::array<int, 15> from{};
  std::iota(from.begin(), from.end(), 0);
  int* const to = shared<int>(24);
  sycl::event last = queue.fill(to, -1, 24);
  last = queue.ext_oneapi_memcpy2d(to, 8 * sizeof(int), from.data(), 5 * sizeof(int),
                                   3 * sizeof(int), 3, last);
  last = queue.ext_oneapi_copy2d(from.data() + 4, 5, to + 3, 8, 1, 2, last);
  last = queue.ext_oneapi_memset2d(to + 4, 8 * sizeof(int), 0, sizeof(int), 3, {last});
  last = queue.ext_oneapi_memset2d(to, 4, 0, 0, 3, last);
  queue.ext_oneapi_fill2d(to + 6, 8, 99, 1, 3, last).wait();
  EXPECT_EQ(std::vector(to, to + 24), (std::vector{0, 1,  2,  4,  0,  -1, 99, -1, 5, 6,  7,  9,
                                                   0, -1, 99, -1, 10, 11, 12, -1, 0, -1, 99, -1}));
  EXPECT_SYCL_ERROR(queue.ext_oneapi_memcpy2d(to, 4, from.data(), 8, 8, 2), invalid, "pitch of 4");
  EXPECT_SYCL_ERROR(queue.ext_oneapi_fill2d(to, SIZE_MAX / 8, 1, 1, 9), invalid, "overflows");
}

TEST_P(dpcpp_queues, one_follows_the_last_event_of_another) {
  sycl::queue first(device, sycl::property::queue::in_order{});
  sycl::queue second(device, sycl::property::queue::in_order{});
  EXPECT_FALSE(first.ext_oneapi_get_last_event());
  int* const value = shared<int>();
  sycl::buffer<int> gate(1);
  {
    const sycl::host_accessor closed(gate);
    first.submit([&](sycl::handler& group) {
      const sycl::accessor awaited(gate, group);
      group.single_task([=] { *value = 6; });
    });
    first.ext_oneapi_prod();
    second.ext_oneapi_set_external_event(first.ext_oneapi_get_last_event().value());
    second.single_task([=] { *value *= 7; });
  }
  second.wait();
  EXPECT_EQ(*value, 42);
  EXPECT_SYCL_ERROR(queue.ext_oneapi_get_last_event(), invalid, "in-order");
  EXPECT_SYCL_ERROR(queue.ext_oneapi_set_external_event({}), invalid, "in-order");
}

TEST_P(dpcpp_queues, a_filter_admits_devices_by_back_end_type_and_number) {
  using sycl::ext::oneapi::filter_selector;
  std::ostringstream text;
  text << "gpu:99, " << device.get_backend() << " : " << (device.is_cpu() ? "CPU" : "GPU");
  EXPECT_GE(filter_selector(text.str())(device), 0);
  EXPECT_EQ(sycl::device(filter_selector(std::to_string(GetParam()))), device);
  EXPECT_LT(filter_selector(device.is_cpu() ? "gpu" : "cpu")(device), 0);
  EXPECT_SYCL_ERROR(filter_selector("cuda:fast"), invalid, "\"fast\"");
}

} // namespace
