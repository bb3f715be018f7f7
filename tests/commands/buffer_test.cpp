#include "harness/every_device.hpp"

#include <algorithm>
#include <list>
#include <numeric>
#include <random>
#include <sstream>
#include <thread>

namespace {

using sycl::access_mode;
using sycl::id;
using sycl::range;
using ints = std::vector<int>;

ints counting(std::size_t count) {
  ints values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

template <class Buffer> ints contents_of(Buffer& buffer) {
  const sycl::host_accessor all(buffer, sycl::read_only);
  return {all.begin(), all.end()};
}

template <class Buffer> sycl::event add(sycl::queue& queue, Buffer& buffer, int amount) {
  return queue.submit([&](sycl::handler& group) {
    const sycl::accessor<int> values(buffer, group);
    group.parallel_for(values.size(), [=](id<1> i) { values[i] += amount; });
  });
}

FALX_DEVICE_SUITE(buffers);

TEST_P(buffers, final_contents_go_where_the_rules_say) {
  const auto after = [&](const auto& make) {
    ints host{1, 2};
    {
      sycl::buffer<int> buffer = make(host);
      add(queue, buffer, 10);
    }
    return host;
  };
  const auto adjusted = [&](const auto& adjust) {
    return after([&](ints& host) {
      sycl::buffer buffer(host);
      adjust(buffer);
      return buffer;
    });
  };
  const ints changed{11, 12};
  const ints untouched{1, 2};
  EXPECT_EQ(after([](ints& host) { return sycl::buffer(host.data(), range(2)); }), changed);
  EXPECT_EQ(after([](const ints& host) { return sycl::buffer(host.data(), range(2)); }), untouched);
  EXPECT_EQ(after([](ints& host) { return sycl::buffer(host.begin(), host.end()); }), untouched);
  EXPECT_EQ(after([](ints& host) {
              return sycl::buffer<int>(std::shared_ptr<int>(host.data(), [](int*) {}), 2);
            }),
            changed);
  EXPECT_EQ(adjusted([](auto& buffer) { buffer.set_write_back(false); }), untouched);
  EXPECT_EQ(adjusted([](auto& buffer) { buffer.set_final_data(); }), untouched);

  std::list<int> list;
  EXPECT_EQ(adjusted([&](auto& buffer) { buffer.set_final_data(std::back_inserter(list)); }),
            untouched);
  EXPECT_EQ(list, (std::list{11, 12}));
  const std::shared_ptr<int[]> shared(new int[2]);
  adjusted([&](auto& buffer) { buffer.set_final_data(std::weak_ptr(shared)); });
  EXPECT_EQ(shared[1], 12);
  EXPECT_EQ(adjusted([](auto& buffer) { buffer.set_final_data(std::weak_ptr<int>()); }), untouched);
}

TEST_P(buffers, a_single_pass_iterator_and_an_allocator_are_used) {
  std::istringstream text("4 5 6");
  sycl::buffer<int, 1, std::allocator<int>> buffer(std::istream_iterator<int>{text},
                                                   std::istream_iterator<int>{});
  add(queue, buffer, 1);
  EXPECT_EQ(contents_of(buffer), (ints{5, 6, 7}));
}

TEST_P(buffers, a_ranged_accessor_counts_from_its_offset) {
  ints host = counting(24);
  sycl::buffer<int, 3> buffer(host.data(), {2, 3, 4});
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor box(buffer, group, range(1, 2, 2), id(1, 1, 1), sycl::read_write,
                             sycl::no_init);
    group.single_task([=] {
      for (int& each : box) each = -1;
      box[0][1][1] = 100;
      box[id(0, 0, 1)] = &box[0][0][0] - box.get_pointer().get();
    });
  });
  ints expected = counting(24);
  expected[17] = expected[21] = -1;
  expected[18] = 17;
  expected[22] = 100;
  EXPECT_EQ(contents_of(buffer), expected);
}

TEST_P(buffers, copies_and_fills_follow_ranges_of_different_shapes) {
  ints host = counting(20);
  sycl::buffer<int, 2> from(host.data(), {4, 5});
  sycl::buffer<int, 2> to(range(3, 4));
  queue.fill(sycl::accessor(to, sycl::write_only), -1);
  queue.copy(sycl::accessor(from, range(3, 2), id(1, 1), sycl::read_only),
             sycl::accessor(to, range(2, 3), id(1, 0), sycl::write_only));
  queue.fill(sycl::accessor(to, range(2, 1), id(0, 3)), 0);
  const std::shared_ptr<int> out(new int[12], std::default_delete<int[]>());
  queue.copy(sycl::accessor(to, sycl::read_only), out).wait();
  EXPECT_EQ(ints(out.get(), out.get() + 12), (ints{-1, -1, -1, 0, 6, 7, 11, 0, 12, 16, 17, -1}));
  EXPECT_EQ(out.use_count(), 1);

  queue.copy(out.get(), sycl::accessor(from, range(2, 1), id(2, 4)));
  queue.update_host(sycl::accessor(from)).wait();
  EXPECT_EQ(host[19], -1);
}

TEST_P(buffers, a_host_accessor_holds_back_only_what_overlaps_it) {
  ints host(256);
  sycl::buffer whole(host);
  sycl::buffer<int> low(whole, 0, 128);
  sycl::buffer<int> high(whole, 128, 128);
  {
    const sycl::host_accessor held(low);
    const sycl::host_accessor again(low);
    add(queue, high, 1).wait();
    add(queue, whole, 10);
    held[0] = 5;
    again[1] = 6;
  }
  auto pairs = whole.reinterpret<int, 2>({128, 2});
  const sycl::host_accessor result(pairs);
  EXPECT_EQ((ints{result[0][0], result[0][1], result[63][1], result[64][0]}),
            (ints{15, 16, 10, 11}));
}

TEST_P(buffers, a_host_task_may_hold_the_last_handle) {
  int value = 1;
  std::atomic<bool> released = false;
  {
    sycl::buffer<int> buffer(std::shared_ptr<int>(&value, [&](int*) { released = true; }), 1);
    const sycl::host_accessor delay(buffer);
    queue.submit([&](sycl::handler& group) {
      const sycl::accessor used(buffer, group, sycl::read_write_host_task);
      group.host_task([used, buffer] { used[0] += static_cast<int>(buffer.size()); });
    });
  }
  while (!released) std::this_thread::yield();
  EXPECT_EQ(value, 2);
}

TEST_P(buffers, a_plain_host_task_may_use_accessors_for_the_device) {
  sycl::buffer<int> values(4), sums(1);
  queue.submit([&](sycl::handler& group) { group.fill(sycl::accessor(values, group), 3); });
  const sycl::accessor placeholder(sums);
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor tail(values, group, sycl::range(2), sycl::id(2));
    group.require(placeholder);
    group.host_task([=, pad = std::uint8_t{'x'}] { placeholder[0] = tail[0] + (tail[1] = pad); });
  });
  queue.submit([&](sycl::handler& group) {
    group.single_task([all = sycl::accessor(values, group)] { all[0] += all[3]; });
  });
  EXPECT_EQ(sycl::host_accessor(sums)[0], 3 + 'x');
  EXPECT_EQ(sycl::host_accessor(values)[0], 3 + 'x');
}

TEST_P(buffers, old_and_zero_dimensional_accessors_work) {
  int total = 0;
  int step = 3;
  {
    sycl::buffer<int> totals(&total, 1);
    sycl::buffer<int> steps(&step, 1);
    const sycl::accessor<int, 0, access_mode::read> placeholder(steps);
    queue.submit([&](sycl::handler& group) {
      group.require(placeholder);
      const auto sum = totals.get_access<access_mode::atomic>(group);
      const auto constant =
          steps.get_access<access_mode::read, sycl::target::constant_buffer>(group);
      const sycl::accessor<int, 1, access_mode::read_write, sycl::target::local> old(4, group);
      const sycl::local_accessor<int, 0> one(group);
      group.parallel_for(sycl::nd_range<1>(8, 4), [=](sycl::nd_item<1> item) {
        old[item.get_local_id()] = placeholder;
        if (item.get_local_id(0) == 0) one = constant[0];
        item.barrier();
        sum[0].fetch_add(old[3 - item.get_local_id(0)] * one);
      });
    });
    EXPECT_EQ(totals.get_access<access_mode::read>()[0], 72);
  }
  EXPECT_EQ(total, 72);
}

TEST_P(buffers, misuse_names_its_cause) {
  sycl::buffer<int, 2> grid(range(4, 4));
  using grid_buffer = decltype(grid);
  EXPECT_SYCL_ERROR(sycl::host_accessor(grid, range(2, 2), id(3, 0)), invalid, "beyond its buffer");
  EXPECT_SYCL_ERROR(sycl::accessor(grid, sycl::read_only, sycl::no_init), invalid, "no_init");
  EXPECT_SYCL_ERROR(grid_buffer(grid, id(0, 0), range(2, 2)), invalid, "contiguous");
  EXPECT_SYCL_ERROR(grid_buffer(grid, id(3, 0), range(2, 4)), invalid, "beyond its parent");
  EXPECT_SYCL_ERROR(grid.reinterpret<int>(range(15)), invalid, "64 bytes");
  EXPECT_SYCL_ERROR(grid_buffer(range(1UL << 40, 1UL << 40)), memory_allocation, "overflows");
  EXPECT_SYCL_ERROR(queue.copy(sycl::accessor(grid), sycl::accessor(grid, range(1, 1))), invalid,
                    "cannot copy");

  const sycl::accessor unbound(grid);
  EXPECT_SYCL_ERROR(queue.single_task([=] { unbound[0][0] = 1; }), kernel_argument,
                    "handler::require");
  const auto without_groups = [](sycl::handler& group) {
    const sycl::local_accessor<int> local(1, group);
    group.single_task([=] { local[0] = 1; });
  };
  EXPECT_SYCL_ERROR(queue.submit(without_groups), kernel_argument, "nd_range");
}

TEST_P(buffers, one_that_is_bound_to_a_context_works_in_another) {
  ints host(4, 2);
  {
    sycl::buffer<int> bound(host, {sycl::property::buffer::context_bound(sycl::context(device))});
    add(queue, bound, 1);
  }
  EXPECT_EQ(host, ints(4, 3));
}

TEST_P(buffers, threads_share_buffers_and_queues) {
  ints host(64);
  {
    sycl::buffer buffer(host);
    std::vector<std::jthread> threads;
    threads.reserve(16);
    for (int thread = 0; thread < 16; ++thread)
      threads.emplace_back([&, thread] {
        sycl::queue mine = thread % 2 ? queue : sycl::queue(device);
        for (int round = 0; round < 100; ++round) {
          add(mine, buffer, 1);
          if (round % 10 == 0) buffer.get_host_access()[0] += 1;
        }
      });
  }
  EXPECT_EQ(host[0], 1760);
  EXPECT_EQ(host[63], 1600);
}

TEST_P(buffers, images_are_read_and_written_on_the_host) {
  std::array<unsigned char, 24> bytes{};
  {
    sycl::unsampled_image<2> image(bytes.data(), sycl::image_format::b8g8r8a8_unorm, range(2, 2),
                                   range(12));
    queue.submit([&](sycl::handler& group) {
      const auto texels =
          image.get_access<sycl::float4, access_mode::write, sycl::image_target::host_task>(group);
      group.host_task([=] { texels.write(sycl::int2(1, 1), sycl::float4(1.F, 0.2F, -3.F, 2.F)); });
    });
    EXPECT_FLOAT_EQ(image.get_host_access<sycl::float4>().read(sycl::int2(1, 1)).y(), 0.2F);
  }
  EXPECT_EQ(ints(&bytes[16], &bytes[20]), (ints{0, 51, 255, 255}));

  const float line[] = {10, 0, 0, 0, 20, 0, 0, 0};
  const auto red_at = [&](float place, sycl::addressing_mode addressing,
                          sycl::filtering_mode filtering) {
    sycl::sampled_image<1> image(
        line, sycl::image_format::r32g32b32a32_sfloat,
        {addressing, sycl::coordinate_normalization_mode::normalized, filtering}, 2);
    return image.get_host_access<sycl::float4>().read(place).x();
  };
  using enum sycl::addressing_mode;
  using enum sycl::filtering_mode;
  EXPECT_EQ(red_at(0.5F, none, linear), 15);
  EXPECT_EQ(red_at(1, clamp, linear), 10);
  EXPECT_EQ(red_at(1.1F, clamp_to_edge, nearest), 20);
  EXPECT_EQ(red_at(1.1F, repeat, nearest), 10);
  EXPECT_EQ(red_at(-0.6F, mirrored_repeat, nearest), 20);
}

void compare_with_serial_model(bool with_kernels) {
  constexpr std::size_t size = 96;
  std::vector<sycl::queue> queues;
  for (const sycl::device& device : sycl::device::get_devices()) {
    queues.emplace_back(device);
    queues.emplace_back(device, sycl::property::queue::in_order{});
    queues.emplace_back(sycl::context(device), device);
  }
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    ints model[2] = {counting(size), ints(size, 7)};
    ints host[2] = {model[0], model[1]};
    {
      sycl::buffer<int> whole[2] = {host[0], host[1]};
      for (int step = 0; step < 150; ++step) {
        sycl::queue& queue = queues[random() % queues.size()];
        const std::size_t side = random() % 2;
        const std::size_t count = 1 + random() % size;
        const std::size_t at = random() % (size - count + 1);
        const std::size_t other_at = random() % (size - count + 1);
        sycl::buffer<int> part(whole[side], at, count);
        int* const expected = model[side].data() + at;
        switch (random() % (with_kernels ? 7 : 5)) {
        case 0:
          queue.fill(sycl::accessor(part, sycl::write_only, sycl::no_init), step);
          std::fill_n(expected, count, step);
          break;
        case 1:
        case 2:
          queue.copy(sycl::accessor(whole[1 - side], range(count), id(other_at), sycl::read_only),
                     sycl::accessor(part));
          std::copy_n(model[1 - side].data() + other_at, count, expected);
          break;
        case 3:
          queue.submit([&](sycl::handler& group) {
            const sycl::accessor values(part, group, sycl::read_write_host_task);
            group.host_task([=] {
              for (int& each : values) each += step;
            });
          });
          std::for_each_n(expected, count, [&](int& each) { each += step; });
          break;
        case 5:
        case 6:
          queue.submit([&](sycl::handler& group) {
            const sycl::accessor from(whole[1 - side], group, range(count), id(other_at),
                                      sycl::read_only);
            const sycl::accessor to(part, group);
            group.parallel_for(count, [=](id<1> i) { to[i] = (3 * to[i] + from[i]) % 1009; });
          });
          std::transform(expected, expected + count, &model[1 - side][other_at], expected,
                         [](int to, int from) { return (3 * to + from) % 1009; });
          break;
        default:
          if (step % 4 == 0)
            ASSERT_EQ(contents_of(part), ints(expected, expected + count)) << "seed " << seed;
        }
      }
    }
    ASSERT_EQ(host[0], model[0]) << "seed " << seed;
    ASSERT_EQ(host[1], model[1]) << "seed " << seed;
  }
}

TEST(random_command_groups, on_overlapping_buffers_match_a_serial_model) {
  compare_with_serial_model(true);
}

// Only copies, fills and host tasks, so that a device that runs no kernel can take part.
TEST(across_devices, random_commands_on_overlapping_buffers_match_a_serial_model) {
  compare_with_serial_model(false);
}

} // namespace
