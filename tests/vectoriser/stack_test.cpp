// Private variables that are large, or that lanes make large.
#include "harness/every_device.hpp"
#include "vectoriser/on_cpu.hpp"

#include <algorithm>
#include <vector>

namespace falx::test {
namespace {

class private_memory : public on_cpu {};

/// Uses `Count` words of private memory from end to end, and gives `seed + *one`.
template <std::size_t Count> int through_array(int seed, const int* one) {
  int own[Count];
  for (std::size_t at = 0; at < Count; at += 1000) own[at] = seed + int(at / 1000);
  return own[*one * 1000];
}

TEST_F(private_memory, an_array_may_be_larger_than_any_stack) {
  int* out = shared<int>(71);
  out[70] = 1;
  // The program's own memory, of the kind that lies next to threads' stacks.
  const std::vector<std::vector<char>> bystanders(16, std::vector<char>(1 << 20));
  queue.single_task([=] { out[0] = through_array<(8 << 20)>(5, out + 70); }).wait();
  EXPECT_EQ(out[0], 6);
  queue.parallel_for(70, [=](sycl::id<1> i) { out[i] = through_array<(5 << 20)>(i, out + 70); });
  queue.wait();
  for (int i = 0; i < 70; ++i) EXPECT_EQ(out[i], i + 1);
  for (const std::vector<char>& each : bystanders)
    EXPECT_EQ(std::ranges::count(each, 0), each.size());
}

TEST_F(private_memory, an_array_may_be_too_large_for_lanes_to_repeat) {
  int* out = shared<int>(71);
  out[70] = 1;
  queue.parallel_for(70, [=](sycl::id<1> i) { out[i] = through_array<100'000>(i, out + 70); });
  queue.wait();
  for (int i = 0; i < 70; ++i) EXPECT_EQ(out[i], i + 1);
}

TEST_F(private_memory, an_array_past_the_limit_is_refused) {
  int* out = shared<int>(2);
  EXPECT_SYCL_ERROR(queue.single_task([=] { out[0] = through_array<(1UL << 32)>(5, out + 1); }),
                    build, "private memory");
}

} // namespace
} // namespace falx::test
