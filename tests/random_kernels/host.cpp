// The reference: work-items as coroutines, which pass control on at each barrier.
#include "random_kernels/harness.hpp"

#include <algorithm>
#include <numeric>

#include <ucontext.h>

namespace falx::test::random_kernels {
namespace {

enum class waiting { for_sub_group, for_group, ended };

struct coroutine {
  host_place item;
  waiting state = waiting::for_group;
  u64 mailbox = 0;
  members own;
  ucontext_t context{};
};

constexpr std::size_t stack_bytes = 64 << 10;

ucontext_t scheduler;
std::vector<coroutine> coroutines;
coroutine* running = nullptr;
void (*body)(host_place&) = nullptr;

void start() {
  body(running->item);
  running->state = waiting::ended;
}

void wait(waiting state) {
  running->state = state;
  swapcontext(&running->context, &scheduler);
}

void run_group() {
  if (coroutines.size() == 1) return body(coroutines[0].item);
  static std::vector<char> stacks;
  stacks.resize(std::max(stacks.size(), coroutines.size() * stack_bytes));
  for (coroutine& each : coroutines) {
    getcontext(&each.context);
    each.context.uc_stack = {.ss_sp = &stacks[each.item.lid * stack_bytes], .ss_size = stack_bytes};
    each.context.uc_link = &scheduler;
    makecontext(&each.context, start, 0);
  }
  const auto has_ended = [](const coroutine& each) { return each.state == waiting::ended; };
  while (!std::ranges::all_of(coroutines, has_ended))
    for (std::size_t first = 0; first < coroutines.size(); first += coroutines[first].item.lanes) {
      do {
        for (u32 lane = 0; lane < coroutines[first].item.lanes; ++lane) {
          running = &coroutines[first + lane];
          if (!has_ended(*running)) swapcontext(&scheduler, &running->context);
        }
      } while (coroutines[first].state == waiting::for_sub_group);
    }
}

std::size_t product(const std::vector<std::size_t>& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), std::size_t{1}, std::multiplies());
}

void set_global_ids(const random_kernel& kernel, place& item) {
  std::size_t groups_left = item.group;
  std::size_t local_left = item.lid;
  std::size_t scale = 1;
  for (std::size_t dimension = kernel.global_size.size(); dimension-- > 0;) {
    const std::size_t width = kernel.local_size[dimension];
    const std::size_t groups = kernel.global_size[dimension] / width;
    item.y = groups_left % groups * width + local_left % width;
    if (dimension + 1 == kernel.global_size.size()) item.x = item.y;
    item.id += item.y * scale;
    groups_left /= groups;
    local_left /= width;
    scale *= kernel.global_size[dimension];
  }
}

} // namespace

void host_place::barrier() const {
  if (size > 1) wait(waiting::for_group);
}

void host_place::sub_group_barrier() const {
  if (size > 1) wait(waiting::for_sub_group);
}

std::vector<u64> host_place::gather(u64 value) const {
  coroutines[lid].mailbox = value;
  sub_group_barrier();
  std::vector<u64> values(lanes);
  for (u32 other = 0; other < lanes; ++other)
    values[other] = coroutines[lid - lane + other].mailbox;
  sub_group_barrier();
  return values;
}

u32 host_place::sum(u32 value) const {
  const std::vector<u64> values = gather(value);
  return std::accumulate(values.begin(), values.end(), u64{0});
}

void run_on_host(const random_kernel& kernel, const memory& data) {
  body = kernel.on_host;
  const u32 size = product(kernel.local_size);
  const u32 width = std::max(kernel.sub_group_size, 1U);
  std::vector<u32> local(size);
  block<4> local_block{};
  for (std::size_t index = 0; index < data.count / size; ++index) {
    coroutines.assign(size, {});
    for (u32 lid = 0; lid < size; ++lid) {
      coroutines[lid].item = {{data, 0, 0, 0, index, lid, size, lid / width, lid % width,
                               std::min(width, size - lid / width * width), local.data(),
                               local_block.words, &coroutines[lid].own}};
      set_global_ids(kernel, coroutines[lid].item);
    }
    run_group();
  }
}

} // namespace falx::test::random_kernels
