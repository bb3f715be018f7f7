// Command queues, fences and command lists.
#include "backends/level_zero/driver.hpp"

#include <bit>
#include <cstring>

struct _ze_command_queue_handle_t : falx::test::ze::stream {};

struct _ze_fence_handle_t : falx::test::ze::resource {
  ze_command_queue_handle_t queue;
  std::shared_ptr<falx::test::ze::flag> state = std::make_shared<falx::test::ze::flag>();
};

struct _ze_command_list_handle_t : falx::test::ze::stream {
  bool is_immediate = false;
  bool is_in_order = false;
  bool is_closed = false;
  std::vector<falx::test::ze::command> recorded;
};

namespace falx::test::ze {
namespace {

using list_handle = ze_command_list_handle_t;

/// The three arguments with which most appending functions end.
#define FALX_EVENTS ze_event_handle_t signal, std::uint32_t wait_count, ze_event_handle_t *waits
#define FALX_APPEND(next) append(list, next, signal, {waits, wait_count})

void await_idle(stream* source, std::uint64_t timeout) {
  await([&] { return !source->is_busy(); }, timeout);
}

void append(list_handle list, command next, ze_event_handle_t signal = nullptr,
            std::span<ze_event_handle_t> waits = {}) {
  require(!list->is_closed, "a command is appended to a closed list");
  if (signal && signal->is_counter_based)
    require(list->is_in_order && !next.resets,
            "a counter-based event is reset, or signalled out of order");
  else if (signal && list->is_immediate && !next.resets)
    require(!signal->state->is_set || signal->is_busy(),
            "an event is signalled again without a reset");
  next.signal = signal;
  next.waits.assign(waits.begin(), waits.end());
  // The device knows a counter-based event only by its value, so the object may go.
  const auto use = [&](ze_event_handle_t event) {
    if (event && !(event->is_counter_based && list->is_immediate))
      next.uses.push_back(event->token);
  };
  use(signal);
  for (auto* const awaited : waits) use(awaited);
  if (list->is_in_order) next.follows_earlier = next.blocks_later = true;
  if (!list->is_immediate) {
    next.uses.push_back(list->token);
    return list->recorded.push_back(std::move(next));
  }
  submit(*list, next);
  if (list->is_synchronous) await_idle(list, UINT64_MAX);
}

void append_barrier(list_handle list, FALX_EVENTS) {
  FALX_APPEND((command{.follows_earlier = wait_count == 0, .blocks_later = true}));
}

void append_wait(list_handle list, std::uint32_t count, ze_event_handle_t* events) {
  append(list, {.blocks_later = true}, nullptr, {events, count});
}

template <bool resets> void append_signal(list_handle list, ze_event_handle_t event) {
  append(list, {.follows_earlier = true, .blocks_later = true, .resets = resets}, event);
}

void append_copy(list_handle list, void* to, const void* from, std::size_t size, FALX_EVENTS) {
  command next{[=] { std::memmove(to, from, size); }};
  use_memory(next, to, size);
  use_memory(next, from, size);
  FALX_APPEND(next);
}

void append_region(list_handle list, void* to, const ze_copy_region_t* to_box, std::uint32_t to_row,
                   std::uint32_t to_slice, const void* from, const ze_copy_region_t* from_box,
                   std::uint32_t from_row, std::uint32_t from_slice, FALX_EVENTS) {
  require(to_box->width == from_box->width && to_box->height == from_box->height &&
              to_box->depth == from_box->depth,
          "the regions of a copy differ in size");
  const auto side = [](const void* base, ze_copy_region_t box, std::size_t row, std::size_t slice) {
    return [=](std::size_t y, std::size_t z) {
      return static_cast<char*>(const_cast<void*>(base)) + box.originX + (box.originY + y) * row +
             (box.originZ + z) * slice;
    };
  };
  const auto target = side(to, *to_box, to_row, to_slice);
  const auto source = side(from, *from_box, from_row, from_slice);
  const std::size_t width = to_box->width, height = to_box->height,
                    depth = std::max(to_box->depth, 1U);
  command next{[=] {
    for (std::size_t z = 0; z < depth; ++z)
      for (std::size_t y = 0; y < height; ++y) std::memmove(target(y, z), source(y, z), width);
  }};
  for (const auto& at : {target, source})
    use_memory(next, at(0, 0), at(height - 1, depth - 1) + width - at(0, 0));
  FALX_APPEND(next);
}

void append_fill(list_handle list, void* to, const void* pattern, std::size_t period,
                 std::size_t size, FALX_EVENTS) {
  require(std::has_single_bit(period) && period <= max_fill_pattern,
          "a pattern's size is no small power of two", ZE_RESULT_ERROR_INVALID_SIZE);
  command next{[=, bytes = std::string(static_cast<const char*>(pattern), period)] {
    auto* const first = static_cast<char*>(to);
    bytes.copy(first, size);
    for (std::size_t done = period; done < size; done *= 2)
      std::memcpy(first + done, first, std::min(done, size - done));
  }};
  use_memory(next, to, size);
  FALX_APPEND(next);
}

void append_timestamp(list_handle list, std::uint64_t* to, FALX_EVENTS) {
  command next{[to] { *to = ticks(); }};
  use_memory(next, to, sizeof *to);
  FALX_APPEND(next);
}

void append_launch(list_handle list, ze_kernel_handle_t kernel, const ze_group_count_t* grid,
                   FALX_EVENTS) {
  require(!list->only_copies, "a kernel is given to a copy engine");
  FALX_APPEND(launch_of(kernel, *grid));
}

void create_list(ze_context_handle_t, ze_device_handle_t, const ze_command_list_desc_t* description,
                 list_handle* out) {
  require(description->commandQueueGroupOrdinal < 2, "there are two groups of engines");
  *out = new _ze_command_list_handle_t;
  (*out)->only_copies = description->commandQueueGroupOrdinal == 1;
  (*out)->is_in_order = description->flags & later::in_order_list;
}

template <class Stream>
void create_stream(ze_context_handle_t, ze_device_handle_t,
                   const ze_command_queue_desc_t* description, Stream** out) {
  require(description->ordinal < 2 && description->index == 0, "there are two engines");
  *out = new Stream;
  (*out)->only_copies = description->ordinal == 1;
  (*out)->is_synchronous = description->mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS;
  if constexpr (std::is_same_v<Stream*, list_handle>) {
    (*out)->is_immediate = true;
    (*out)->is_in_order = description->flags & later::in_order_queue;
  }
}

void close_list(list_handle list) { list->is_closed = !list->is_immediate; }

void reset_list(list_handle list) {
  require(!list->is_busy(), "a list is reset while it runs", ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE);
  list->recorded.clear();
  list->is_closed = false;
}

void execute(ze_command_queue_handle_t queue, std::uint32_t count, list_handle* lists,
             ze_fence_handle_t fence) {
  for (auto* const list : std::span(lists, count))
    require(list->is_closed && !list->is_busy(),
            "a list is executed that is open, immediate or running",
            ZE_RESULT_ERROR_INVALID_COMMAND_LIST_TYPE);
  require(!fence || (fence->queue == queue && !fence->state->is_set && !fence->is_busy()),
          "a fence is another queue's, or was not reset",
          ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT);
  for (auto* const list : std::span(lists, count))
    for (const command& next : list->recorded) submit(*queue, next);
  if (fence) submit(*queue, {.follows_earlier = true, .uses = {fence->token}}, fence->state);
  if (queue->is_synchronous) await_idle(queue, UINT64_MAX);
}

void create_fence(ze_command_queue_handle_t queue, const ze_fence_desc_t* description,
                  ze_fence_handle_t* out) {
  *out = new _ze_fence_handle_t{{}, queue};
  (*out)->state->is_set = description->flags & ZE_FENCE_FLAG_SIGNALED;
}

void await_fence(ze_fence_handle_t fence, std::uint64_t timeout) {
  await([&] { return fence->state->is_set; }, timeout);
}

void query_fence(ze_fence_handle_t fence) { await_fence(fence, 0); }

void reset_fence(ze_fence_handle_t fence) { fence->state->is_set = false; }

} // namespace

FALX_ZE_TABLE(CommandQueue, command_queue) {
  table.pfnCreate = entry<create_stream<_ze_command_queue_handle_t>>();
  table.pfnDestroy = entry<destroy<_ze_command_queue_handle_t>>();
  table.pfnExecuteCommandLists = entry<execute>();
  table.pfnSynchronize = entry<await_idle>();
}

FALX_ZE_TABLE(Fence, fence) {
  table.pfnCreate = entry<create_fence>();
  table.pfnDestroy = entry<destroy<_ze_fence_handle_t>>();
  table.pfnHostSynchronize = entry<await_fence>();
  table.pfnQueryStatus = entry<query_fence>();
  table.pfnReset = entry<reset_fence>();
}

FALX_ZE_TABLE(CommandList, command_list) {
  table.pfnCreate = entry<create_list>();
  table.pfnCreateImmediate = entry<create_stream<_ze_command_list_handle_t>>();
  table.pfnDestroy = entry<destroy<_ze_command_list_handle_t>>();
  table.pfnClose = entry<close_list>();
  table.pfnReset = entry<reset_list>();
  table.pfnAppendBarrier = entry<append_barrier>();
  table.pfnAppendWaitOnEvents = entry<append_wait>();
  table.pfnAppendSignalEvent = entry<append_signal<false>>();
  table.pfnAppendEventReset = entry<append_signal<true>>();
  table.pfnAppendMemoryCopy = entry<append_copy>();
  table.pfnAppendMemoryCopyRegion = entry<append_region>();
  table.pfnAppendMemoryFill = entry<append_fill>();
  table.pfnAppendWriteGlobalTimestamp = entry<append_timestamp>();
  table.pfnAppendLaunchKernel = entry<append_launch>();
  table.pfnAppendMemoryPrefetch = ignore;
  table.pfnAppendMemAdvise = ignore;
  // zeCommandListHostSynchronize came with version 1.6, in the next slot.
  using synchronise = ze_result_t (*)(list_handle, std::uint64_t);
  if (version >= ZE_MAKE_VERSION(1, 6))
    *reinterpret_cast<synchronise*>(&table.pfnAppendImageCopyFromMemoryExt + 1) =
        entry<await_idle>();
}

} // namespace falx::test::ze
