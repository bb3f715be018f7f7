#include "adapters/level_zero/list_writer.hpp"

#include "adapters/level_zero/program.hpp"
#include "adapters/spirv/transfers.hpp"

namespace falx::adapter::level_zero {

ze_command_list_handle_t list_writer::next() {
  if (!is_ordered_) signal(nullptr);
  return list;
}

void list_writer::operator()(const launch_operation& operation) {
  static_cast<kernel*>(operation.code)
      ->append(next(), target_, operation, std::exchange(pending_signal, nullptr), held_);
}

void list_writer::operator()(const copy_operation& box) {
  if (box.linear())
    return FALX_ZE(zeCommandListAppendMemoryCopy, next(), box.to, box.from, box.width,
                   std::exchange(pending_signal, nullptr), 0, nullptr);
  const auto fits = [&](pitches step) { return std::max(step.row, step.slice) <= UINT32_MAX; };
  if (!fits(box.to_pitch) || !fits(box.from_pitch) ||
      std::max({box.width, box.height, box.depth}) > UINT32_MAX)
    return spirv::copy_by_rows(box, *this);
  const auto narrow = [](std::size_t size) { return static_cast<std::uint32_t>(size); };
  const ze_copy_region_t region{0, 0, 0, narrow(box.width), narrow(box.height), narrow(box.depth)};
  FALX_ZE(zeCommandListAppendMemoryCopyRegion, next(), box.to, &region, box.to_pitch.row,
          box.to_pitch.slice, box.from, &region, box.from_pitch.row, box.from_pitch.slice,
          std::exchange(pending_signal, nullptr), 0, nullptr);
}

void list_writer::operator()(const fill_operation& area) {
  spirv::fill_by_rows(area, target_.longest_fill_pattern, *this);
}

void list_writer::operator()(const hint_operation& range) {
  if (range.advice == 0)
    FALX_ZE(zeCommandListAppendMemoryPrefetch, next(), range.address, range.size);
}

void list_writer::await(ze_event_handle_t event) {
  FALX_ZE(zeCommandListAppendWaitOnEvents, next(), 1, &event);
}

void list_writer::signal(ze_event_handle_t event) {
  FALX_ZE(zeCommandListAppendBarrier, list, event, 0, nullptr);
}

void list_writer::stamp(std::uint64_t* ticks, ze_event_handle_t done) {
  FALX_ZE(zeCommandListAppendWriteGlobalTimestamp, next(), ticks, done, 0, nullptr);
}

void list_writer::copy(void* to, const void* from, std::size_t size) {
  FALX_ZE(zeCommandListAppendMemoryCopy, next(), to, from, size, nullptr, 0, nullptr);
}

void list_writer::fill(void* to, std::span<const std::byte> pattern, std::size_t size) {
  FALX_ZE(zeCommandListAppendMemoryFill, next(), to, pattern.data(), pattern.size(), size, nullptr,
          0, nullptr);
}

void list_writer::upload(void* to, std::span<const std::byte> bytes) {
  const auto kept = std::make_shared<std::vector<std::byte>>(bytes.begin(), bytes.end());
  held_.push_back(kept);
  copy(to, kept->data(), kept->size());
}

} // namespace falx::adapter::level_zero
