// Finds two accesses to a byte of local memory that no barrier separates.
#pragma once

#include "abi/checks.hpp"

#include <span>
#include <vector>

namespace falx::runtime::check {

struct local_access {
  const char* place = nullptr;
  /// Equal for the accesses of one group between two of its barriers, and never 0.
  std::uint64_t interval = 0;
  std::uint32_t item = 0;
  std::uint32_t sub_group = 0;
  std::uint32_t sub_group_barriers = 0;
  std::uint32_t flags = 0; ///< Bits of abi::access_flag.
};

/// It must see all the accesses of an interval before any of the next.
class race_finder {
public:
  /// Records the access, unless an earlier one races with it. It then gives that one.
  const local_access* add(const local_access& now, std::size_t offset, std::size_t bytes) {
    if (((offset | bytes) & ((1U << cell_bits_) - 1)) != 0) split_cells();
    const std::size_t first = offset >> cell_bits_;
    const std::size_t count = bytes >> cell_bits_;
    if (cells_.size() < first + count) cells_.resize(first + count);
    for (history& each : std::span(cells_).subspan(first, count)) {
      for (const local_access* earlier : {&each.write, &each.read, &each.other_read})
        if (races(*earlier, now)) return earlier;
      each.place_for(now) = now;
    }
    return nullptr;
  }

private:
  static bool is_ordered(const local_access& earlier, const local_access& now) {
    return earlier.interval != now.interval || earlier.item == now.item ||
           (earlier.sub_group == now.sub_group &&
            earlier.sub_group_barriers != now.sub_group_barriers);
  }

  static bool races(const local_access& earlier, const local_access& now) {
    return !is_ordered(earlier, now) && ((earlier.flags | now.flags) & abi::access_writes) != 0 &&
           (earlier.flags & now.flags & abi::access_is_atomic) == 0;
  }

  /// Of two readers that nothing orders, a later writer can be at most one.
  struct history {
    local_access write;
    local_access read;
    local_access other_read;

    local_access& place_for(const local_access& now) {
      if ((now.flags & abi::access_writes) != 0) return write;
      if (is_ordered(read, now)) return read;
      // A reader in another sub-group says more, as no barrier of this one can order it.
      const bool keeps_other =
          other_read.interval == now.interval && other_read.sub_group != now.sub_group;
      return keeps_other ? read : other_read;
    }
  };

  void split_cells() {
    std::vector<history> bytes;
    for (const history& each : cells_)
      bytes.insert(bytes.end(), std::size_t{1} << cell_bits_, each);
    cells_ = std::move(bytes);
    cell_bits_ = 0;
  }

  /// A cell has four bytes until an access covers part of one. From then on it has one.
  unsigned cell_bits_ = 2;
  std::vector<history> cells_;
};

} // namespace falx::runtime::check
