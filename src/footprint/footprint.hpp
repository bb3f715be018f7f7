// What a kernel may read and write, in terms of its closure. The JIT finds it, and the runtime
// proves from it which launches may be run together.
#pragma once

#include "footprint/offsets.hpp"

#include <span>

namespace falx {

struct footprint {
  struct touch {
    /// The offset in the closure of the pointer that it goes through.
    std::uint32_t pointer;
    bool writes;
    /// Counted from that pointer. None if they may lie anywhere in its allocation.
    std::optional<offsets> bytes;
  };

  /// The touches are all that anyone else can see of the kernel. It follows no pointer that it has
  /// loaded, prints nothing, and neither signals nor waits for others.
  bool is_complete = false;
  /// It has barriers, shuffles, local memory or a reduction.
  bool works_in_groups = false;
  std::vector<touch> touches;

  /// The runs of the closure's bytes that decide what is touched, each as an offset and a size.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> deciding_fields() const;

  std::vector<std::byte> encode() const;
  /// Not complete unless the bytes are those of a footprint.
  static footprint decode(std::span<const std::byte> bytes);
};

} // namespace falx
