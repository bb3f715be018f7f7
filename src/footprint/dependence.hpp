// How one launch depends on another, from the addresses that their work-items touch.
#pragma once

#include "footprint/offsets.hpp"

#include <span>

namespace falx {

/// A footprint's touch, with the values of one launch.
struct placed_touch {
  /// The start of the one allocation that it lies in, or 0 if that is not known.
  std::uintptr_t home;
  bool writes;
  /// Addresses. None if they are not known.
  std::optional<reach> bytes;
};

/// Each allows less than the one before.
enum class dependence : std::uint8_t {
  none,
  /// A work-item shares memory only with the same work-item of the other launch.
  own_item,
  /// The same for work-groups.
  own_group,
  any,
};

/// Memory that both only read is not shared. `counts` has the number of values of each id; unless
/// both launches have those, only the answer `none` means anything.
dependence dependence_between(std::span<const placed_touch> earlier,
                              std::span<const placed_touch> later, const per_id& counts);

} // namespace falx
