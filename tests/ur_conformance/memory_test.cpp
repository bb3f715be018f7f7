// USM and buffers. Each transfer is compared with the same one done by plain loops.

#include "ur_conformance/fixture.hpp"

#include <algorithm>
#include <array>

namespace falx::ur_conformance {
namespace {

constexpr std::array usm_types{UR_USM_TYPE_HOST, UR_USM_TYPE_DEVICE, UR_USM_TYPE_SHARED};

struct box {
  ur_rect_offset_t origin;
  std::size_t row;
  std::size_t slice;

  std::size_t at(std::size_t x, std::size_t y, std::size_t z) const {
    return origin.x + x + (origin.y + y) * row + (origin.z + z) * slice;
  }
};

bytes copied(bytes to, box to_box, const bytes& from, box from_box, ur_rect_region_t region) {
  for (std::size_t z = 0; z < region.depth; ++z)
    for (std::size_t y = 0; y < region.height; ++y)
      for (std::size_t x = 0; x < region.width; ++x)
        to.at(to_box.at(x, y, z)) = from.at(from_box.at(x, y, z));
  return to;
}

bytes filled(bytes to, std::size_t offset, std::size_t size, const bytes& pattern) {
  for (std::size_t index = 0; index < size; ++index)
    to.at(offset + index) = pattern[index % pattern.size()];
  return to;
}

FALX_ADAPTER_SUITE(usm);

TEST_P(usm, is_aligned_and_described) {
  for (const ur_usm_type_t type : usm_types) {
    for (const std::uint32_t alignment : {1, 64, 256, 4096}) {
      std::uint8_t* const memory = allocate(type, 100, alignment);
      if (!memory) continue;
      EXPECT_EQ(reinterpret_cast<std::uintptr_t>(memory) % alignment, 0U);
      EXPECT_EQ(
          ask<ur_usm_type_t>(urUSMGetMemAllocInfo, context, memory + 99, UR_USM_ALLOC_INFO_TYPE),
          type);
      EXPECT_EQ(ask<void*>(urUSMGetMemAllocInfo, context, memory + 99, UR_USM_ALLOC_INFO_BASE_PTR),
                memory);
      EXPECT_GE(ask<std::size_t>(urUSMGetMemAllocInfo, context, memory, UR_USM_ALLOC_INFO_SIZE),
                100U);
    }
  }
  EXPECT_EQ(ask<ur_usm_type_t>(urUSMGetMemAllocInfo, context, this, UR_USM_ALLOC_INFO_TYPE),
            UR_USM_TYPE_UNKNOWN);
}

TEST_P(usm, refuses_what_it_cannot_do_and_goes_on) {
  void* memory = nullptr;
  EXPECT_EQ(urUSMDeviceAlloc(context, device, nullptr, nullptr, 0, &memory),
            UR_RESULT_ERROR_INVALID_USM_SIZE);
  for (const std::size_t size : {std::size_t{1} << 60, SIZE_MAX})
    EXPECT_NE(urUSMDeviceAlloc(context, device, nullptr, nullptr, size, &memory),
              UR_RESULT_SUCCESS);
  EXPECT_NE(urUSMFree(context, this), UR_RESULT_SUCCESS);
  check(urUSMDeviceAlloc(context, device, nullptr, nullptr, 8, &memory));
  check(urUSMFree(context, memory));
  EXPECT_NE(urUSMFree(context, memory), UR_RESULT_SUCCESS);
}

TEST_P(usm, copies_between_all_types) {
  for (const std::size_t size : {1, 4099, 1'000'003}) {
    const bytes contents = noise(size);
    for (const ur_usm_type_t from_type : usm_types) {
      for (const ur_usm_type_t to_type : usm_types) {
        std::uint8_t* const from = allocate(from_type, size + 3);
        std::uint8_t* const to = allocate(to_type, size + 1);
        if (!from || !to) continue;
        write(from + 3, contents);
        check(urEnqueueUSMMemcpy(queue, false, to + 1, from + 3, size, 0, nullptr, nullptr));
        EXPECT_TRUE(read(to + 1, size) == contents)
            << size << " from " << from_type << " to " << to_type;
      }
    }
  }
}

TEST_P(usm, fills_with_patterns_of_any_size_at_any_address) {
  const bytes before = noise(4096);
  for (const ur_usm_type_t type : usm_types) {
    std::uint8_t* const memory = allocate(type, before.size());
    if (!memory) continue;
    for (const std::size_t size : {1, 2, 3, 4, 8, 12, 16, 128, 256}) {
      for (const std::size_t offset : {0, 1, 256}) {
        const bytes pattern = noise(size, 7);
        write(memory, before);
        check(urEnqueueUSMFill(queue, memory + offset, size, pattern.data(), 11 * size, 0, nullptr,
                               nullptr));
        EXPECT_EQ(read(memory, before.size()), filled(before, offset, 11 * size, pattern))
            << size << " at " << offset;
      }
    }
  }
}

TEST_P(usm, copies_and_fills_rows) {
  if (!ask<ur_bool_t>(urContextGetInfo, context, UR_CONTEXT_INFO_USM_MEMCPY2D_SUPPORT) ||
      !ask<ur_bool_t>(urContextGetInfo, context, UR_CONTEXT_INFO_USM_FILL2D_SUPPORT))
    GTEST_SKIP() << "the context has no two-dimensional commands";
  const bytes source = noise(256, 2);
  std::uint8_t* const memory = allocate(UR_USM_TYPE_DEVICE, 256);
  write(memory, noise(256));
  check(
      urEnqueueUSMMemcpy2D(queue, true, memory, 32, source.data(), 21, 13, 5, 0, nullptr, nullptr));
  bytes expected = copied(noise(256), {{}, 32}, source, {{}, 21}, {13, 5, 1});
  EXPECT_EQ(read(memory, 256), expected);

  const bytes pattern = noise(4, 3);
  check(urEnqueueUSMFill2D(queue, memory, 24, 4, pattern.data(), 12, 6, 0, nullptr, nullptr));
  for (std::size_t row = 0; row < 6; ++row) expected = filled(expected, row * 24, 12, pattern);
  EXPECT_EQ(read(memory, 256), expected);
}

TEST_P(usm, hints_change_nothing) {
  std::uint8_t* const memory = allocate(UR_USM_TYPE_SHARED, 256);
  if (!memory) GTEST_SKIP() << "the device has no shared memory";
  std::ranges::copy(noise(256), memory);
  owned_event event;
  check(urEnqueueUSMPrefetch(queue, memory, 256, 0, 0, nullptr, nullptr));
  check(urEnqueueUSMAdvise(queue, memory, 256, UR_USM_ADVICE_FLAG_DEFAULT, event.out()));
  check(urEventWait(1, event.list()));
  EXPECT_EQ(bytes(memory, memory + 256), noise(256));
}

FALX_ADAPTER_SUITE(buffers);

TEST_P(buffers, are_written_copied_and_filled_in_part) {
  const owned_buffer from = make_buffer(noise(256, 1));
  const owned_buffer to = make_buffer(noise(256, 2));
  const bytes host = noise(16, 3);
  check(urEnqueueMemBufferCopy(queue, from, to, 5, 9, 30, 0, nullptr, nullptr));
  check(urEnqueueMemBufferWrite(queue, to, false, 50, 16, host.data(), 0, nullptr, nullptr));
  check(urEnqueueMemBufferFill(queue, to, host.data(), 16, 128, 64, 0, nullptr, nullptr));
  const bytes expected = copied(noise(256, 2), {{9}}, noise(256, 1), {{5}}, {30, 1, 1});
  EXPECT_EQ(read(to), filled(filled(expected, 50, 16, host), 128, 64, host));
}

TEST_P(buffers, refuse_a_range_past_their_end) {
  const owned_buffer buffer = make_buffer(noise(64));
  bytes host(128);
  for (const std::size_t offset : {std::size_t{1}, SIZE_MAX})
    EXPECT_EQ(
        urEnqueueMemBufferRead(queue, buffer, true, offset, 64, host.data(), 0, nullptr, nullptr),
        UR_RESULT_ERROR_INVALID_SIZE);
  EXPECT_EQ(urEnqueueMemBufferReadRect(queue, buffer, true, {1}, {}, {8, 8, 1}, 8, 64, 8, 64,
                                       host.data(), 0, nullptr, nullptr),
            UR_RESULT_ERROR_INVALID_SIZE);
}

TEST_P(buffers, transfer_boxes) {
  constexpr box one{{1, 2, 1}, 16, 128};
  constexpr box other{{3, 0, 2}, 20, 100};
  for (const ur_rect_region_t region :
       {ur_rect_region_t{7, 1, 1}, {7, 4, 1}, {7, 1, 3}, {15, 4, 3}}) {
    bytes host = noise(1024, 1);
    const owned_buffer first = make_buffer(noise(1024, 2));
    const owned_buffer second = make_buffer(noise(1024, 3));
    check(urEnqueueMemBufferWriteRect(queue, first, true, one.origin, other.origin, region, one.row,
                                      one.slice, other.row, other.slice, host.data(), 0, nullptr,
                                      nullptr));
    EXPECT_EQ(read(first), copied(noise(1024, 2), one, host, other, region));
    check(urEnqueueMemBufferCopyRect(queue, first, second, one.origin, other.origin, region,
                                     one.row, one.slice, other.row, other.slice, 0, nullptr,
                                     nullptr));
    EXPECT_EQ(read(second), copied(noise(1024, 3), other, host, other, region));
    check(urEnqueueMemBufferReadRect(queue, second, true, other.origin, one.origin, region,
                                     other.row, other.slice, one.row, one.slice, host.data(), 0,
                                     nullptr, nullptr));
    EXPECT_EQ(host, copied(noise(1024, 1), one, noise(1024, 1), other, region));
  }
}

TEST_P(buffers, share_their_memory_with_sub_buffers_that_outlive_them) {
  owned_buffer whole = make_buffer(noise(4096));
  const ur_buffer_region_t region{UR_STRUCTURE_TYPE_BUFFER_REGION, nullptr, 1024, 512};
  owned_buffer part;
  check(urMemBufferPartition(whole, UR_MEM_FLAG_READ_WRITE, UR_BUFFER_CREATE_TYPE_REGION, &region,
                             part.out()));
  const bytes contents = noise(512, 2);
  check(urEnqueueMemBufferWrite(queue, part, true, 0, 512, contents.data(), 0, nullptr, nullptr));
  EXPECT_EQ(read(whole), filled(noise(4096), 1024, 512, contents));
  whole.reset();
  EXPECT_EQ(read(part), contents);
}

TEST_P(buffers, map_and_unmap_with_events) {
  for (const ur_mem_flags_t flags :
       {UR_MEM_FLAG_READ_WRITE, UR_MEM_FLAG_ALLOC_HOST_POINTER, UR_MEM_FLAG_USE_HOST_POINTER}) {
    bytes host(256);
    const bool uses_host = flags == UR_MEM_FLAG_USE_HOST_POINTER;
    const ur_buffer_properties_t source{UR_STRUCTURE_TYPE_BUFFER_PROPERTIES, nullptr, host.data()};
    owned_buffer buffer;
    check(urMemBufferCreate(context, flags, 256, uses_host ? &source : nullptr, buffer.out()));
    const bytes before = noise(256);
    check(
        urEnqueueMemBufferWrite(queue, buffer, false, 0, 256, before.data(), 0, nullptr, nullptr));

    owned_event event;
    void* address = nullptr;
    check(urEnqueueMemBufferMap(queue, buffer, false, UR_MAP_FLAG_READ | UR_MAP_FLAG_WRITE, 64, 32,
                                0, nullptr, event.out(), &address));
    check(urEventWait(1, event.list()));
    auto* const view = static_cast<std::uint8_t*>(address);
    if (uses_host) EXPECT_EQ(view, host.data() + 64);
    EXPECT_TRUE(std::equal(view, view + 32, before.begin() + 64));
    std::fill_n(view, 32, 9);
    check(urEnqueueMemUnmap(queue, buffer, view, 0, nullptr, event.out()));
    check(urEventWait(1, event.list()));
    EXPECT_EQ(ask<ur_command_t>(urEventGetInfo, event, UR_EVENT_INFO_COMMAND_TYPE),
              UR_COMMAND_MEM_UNMAP);
    EXPECT_EQ(read(buffer), filled(before, 64, 32, {9}));
  }
}

TEST_P(buffers, follow_their_transfers_from_device_to_device) {
  std::array<ur_device_handle_t, 2> pair{};
  check(urDeviceGet(platform, UR_DEVICE_TYPE_ALL, pair.size(), pair.data(), nullptr));
  if (!pair[1]) GTEST_SKIP() << "the platform has one device";
  owned_context shared;
  check(urContextCreate(pair.size(), pair.data(), nullptr, shared.out()));
  std::array<owned_queue, 2> queues;
  for (const std::size_t index : {0, 1})
    check(urQueueCreate(shared, pair[index], nullptr, queues[index].out()));
  bytes contents(1 << 16);
  owned_buffer buffer;
  check(urMemBufferCreate(shared, UR_MEM_FLAG_READ_WRITE, contents.size(), nullptr, buffer.out()));
  const std::uint8_t value = 42;
  check(urEnqueueMemBufferFill(queues[0], buffer, &value, 1, 0, contents.size(), 0, nullptr,
                               nullptr));
  check(urEnqueueMemBufferRead(queues[1], buffer, true, 0, contents.size(), contents.data(), 0,
                               nullptr, nullptr));
  EXPECT_TRUE(contents == bytes(contents.size(), value));
}

} // namespace
} // namespace falx::ur_conformance
