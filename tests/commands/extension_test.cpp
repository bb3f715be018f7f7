// device_global, the enqueue functions and peer access.
#include "harness/every_device.hpp"

namespace {

namespace ext = sycl::ext::oneapi::experimental;

struct point {
  int x;
  int y;
};

ext::device_global<int> counter;
ext::device_global<int[1000],
                   decltype(ext::properties{ext::device_image_scope, ext::host_access_read})>
    table{5, 6};
ext::device_global<const float[3]> weights{0.1, 0.25, 2};
ext::device_global<point*> cursor;

static_assert(decltype(table)::get_property<ext::host_access_key>() == ext::host_access_read);
static_assert(sizeof(sycl::queue) >= 2 * sizeof(void*));
static_assert(std::is_constructible_v<sycl::buffer<int>, std::nullptr_t, sycl::range<1>>);
static_assert(!decltype(counter)::has_property<ext::device_image_scope_key>());

FALX_DEVICE_SUITE(queue_extensions);

TEST_P(queue_extensions, each_context_has_its_own_device_globals) {
  for (const int rounds : {3, 2}) {
    sycl::queue own(sycl::context(device), device, sycl::property::queue::in_order{});
    const int seven = 7;
    own.copy(&seven, table, 1, 2);
    for (int round = 0; round < rounds; ++round)
      own.single_task([] {
        table[counter] *= static_cast<int>(weights[2]);
        counter = counter + 1;
      });
    std::array<int, 4> seen{};
    own.memcpy(seen.data(), table, 3 * sizeof(int));
    own.copy(counter, &seen[3]).wait();
    EXPECT_EQ(seen, (std::array{10, 12, rounds == 3 ? 14 : 7, rounds}));
    EXPECT_SYCL_ERROR(own.copy(table, seen.data(), 2, 999), invalid, "beyond");
  }
}

TEST_P(queue_extensions, a_device_global_may_hold_a_pointer_or_a_constant) {
  auto* const target = shared<point>();
  queue.single_task(queue.memcpy(cursor, static_cast<const void*>(&target)), [] { cursor->y = 4; })
      .wait();
  EXPECT_EQ(target->y, 4);
  float weight = 0;
  queue.copy(weights, &weight, 1, 1).wait();
  EXPECT_EQ(weight, 0.25F);
}

TEST_P(queue_extensions, a_kernel_may_choose_among_device_globals) {
  static ext::device_global<int> first{1};
  static ext::device_global<int> second{20};
  static constexpr std::array choices{&first, &second};
  int* const out = shared<int>(4);
  const char step = 3;
  queue
      .parallel_for(
          4,
          [=](sycl::id<1> i) { out[i] = *choices[i % 2] + step * (i < 2 ? first : second).get(); })
      .wait();
  EXPECT_EQ(std::vector(out, out + 4), (std::vector{4, 23, 61, 80}));
}

class add_argument;

TEST_P(queue_extensions, enqueue_functions_take_a_queue_or_a_handler) {
  int* values = shared<int>(8);
  int* sum = shared<int>();
  ext::fill(queue, values, 2, 4);
  ext::barrier(queue);
  ext::copy(queue, values, values + 4, 4);
  ext::barrier(queue);
  const sycl::event scaled = ext::submit_with_event(queue, [=](sycl::handler& group) {
    ext::nd_launch(group, ext::launch_config{sycl::nd_range<1>(8, 4)}, [=](sycl::nd_item<1> item) {
      values[item.get_global_id()] *= static_cast<int>(item.get_local_id(0));
    });
  });
  ext::partial_barrier(queue, {scaled});
  ext::parallel_for(
      queue, sycl::range(8), [=](sycl::id<1> i, auto& partial) { partial += values[i]; },
      sycl::reduction(sum, sycl::plus<>()));
  ext::barrier(queue);
  ext::single_task<add_argument>(queue, [sum, amount = 100] { *sum += amount; });
  ext::barrier(queue);
  const auto bundle = sycl::get_kernel_bundle<add_argument, sycl::bundle_state::executable>(
      queue.get_context(), {device});
  const sycl::kernel object = bundle.get_kernel<add_argument>();
  ext::submit(queue, [&](sycl::handler& group) { ext::single_task(group, object, sum, 1000); });
  queue.wait_and_throw();
  EXPECT_EQ(*sum, 1124);
  EXPECT_SYCL_ERROR(ext::single_task(queue, object, sum), kernel_argument, "argument 1");
}

TEST(across_devices, peer_access_is_switched_on_and_off_once) {
  const std::vector devices = sycl::device::get_devices();
  for (const sycl::device& user : devices)
    for (const sycl::device& owner : devices) {
      if (user == owner) {
        EXPECT_TRUE(user.ext_oneapi_can_access_peer(owner));
      } else if (user.ext_oneapi_can_access_peer(owner)) {
        EXPECT_EQ(user.get_platform(), owner.get_platform());
        user.ext_oneapi_enable_peer_access(owner);
        EXPECT_SYCL_ERROR(user.ext_oneapi_enable_peer_access(owner), invalid, "already");
        user.ext_oneapi_disable_peer_access(owner);
        EXPECT_SYCL_ERROR(user.ext_oneapi_disable_peer_access(owner), invalid, "not enabled");
      } else {
        EXPECT_SYCL_ERROR(user.ext_oneapi_enable_peer_access(owner), invalid, "cannot access");
      }
    }
}

} // namespace
