// A set of whole numbers, written in terms of the closure, the launch's sizes and a work-item's
// ids. It holds nothing of LLVM's, so it outlives the module that it was found in.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace falx {

/// Both ends are included.
struct interval {
  std::int64_t low;
  std::int64_t high;
};

/// A number for each of a work-item's ids: three in its group or its range, then its group's three.
using per_id = std::array<std::int64_t, 6>;
inline constexpr std::size_t first_group_id = 3;

/// What one work-item reaches: `rest`, moved by a step for each unit of each of its ids.
struct reach {
  interval rest;
  per_id steps{};
  /// How many values each id takes, where its step is not zero.
  per_id counts{};

  /// Covers what all work-items reach. None if 64 bits do not suffice.
  std::optional<interval> whole() const;
};

struct offsets {
  enum class form : std::uint8_t {
    between,     ///< From `first` to `second`.
    field,       ///< The `second` bytes at offset `first` of the closure, signed.
    global_size, ///< On axis `first`, as are the next five.
    local_size,
    group_count,
    global_id,
    local_id,
    group_id,
    below, ///< From 0 to one less than the operand.
    sum,
    product,
    quotient, ///< Of numbers that are not negative.
    least,
    greatest,
    as_signed, ///< The operand's low `first` bits.
    as_unsigned,
  };

  form kind = form::between;
  std::int64_t first = 0;
  std::int64_t second = 0;
  std::vector<offsets> operands;

  /// Gives the value of a field or a size, if it is known.
  using reader = std::function<std::optional<std::int64_t>(const offsets& leaf)>;

  /// Covers the set. None if a leaf is unknown, or 64 bits do not suffice.
  std::optional<reach> evaluate(const reader&) const;

  /// As in "(4 * global_id0 + 0..3)".
  std::string text() const;
};

} // namespace falx
