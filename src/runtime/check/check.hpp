// What the rest of the runtime tells the checked mode, FALX_CHECK.
#pragma once

#include "abi/checks.hpp"
#include "image/image.hpp"
#include "runtime/platform/context_impl.hpp"
#include "support/check_level.hpp"

#include <cstring>

namespace falx::runtime::check {

using level = check_level;

/// As the setting was at the first call. It throws errc::invalid for a malformed one.
level wanted();

inline bool applies_to(const device_impl& device) {
  return wanted() != level::off && device.target().isa == UR_FALX_ISA_X86_64;
}

void note_allocation(const void* start, std::size_t bytes);

/// True if the checker takes over the freeing. It delays that, so the address is not soon reused.
bool note_release(context_impl& context, void* start);

/// Until its closure is complete, a checked local accessor keeps its size above its offset.
inline constexpr unsigned local_size_shift = 32;

/// It does nothing to a closure with no tail.
inline void set_extent(std::span<std::byte> closure, const image::contents& image,
                       const image::field& slot, const abi::slot_extent& value) {
  if (closure.size() <= image.closure_size) return;
  const std::size_t index = &slot - image.fields.data();
  std::memcpy(&closure[abi::slot_offset(image.closure_size, index)], &value, sizeof value);
}

/// Also moves the sizes of the local accessors there.
template <class Bytes> void add_tail(Bytes& closure, const image::contents& image) {
  const std::uint64_t count = image.fields.size();
  const std::size_t offset = abi::tail_offset(image.closure_size);
  closure.resize(abi::slot_offset(image.closure_size, count));
  std::memcpy(&closure[offset], &count, sizeof count);
  for (const image::field& field : image.fields) {
    if (field.kind != image::field_kind::local_slot) continue;
    std::uint64_t both = 0;
    std::memcpy(&both, &closure[field.offset], sizeof both);
    const std::uint64_t start = both % (std::uint64_t{1} << local_size_shift);
    std::memcpy(&closure[field.offset], &start, sizeof start);
    set_extent(closure, image, field, {{start, both >> local_size_shift}, true});
  }
}

} // namespace falx::runtime::check
