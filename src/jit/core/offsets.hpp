// A set of whole numbers, written in terms of the closure and the launch's sizes. It holds nothing
// of LLVM's, so it outlives the module that it was found in.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace falx::jit {

struct offsets {
  enum class form : std::uint8_t {
    between,     ///< From `first` to `second`.
    field,       ///< The `second` bytes at offset `first` of the closure, signed.
    global_size, ///< On axis `first`, as are the next two.
    local_size,
    group_count,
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

  /// Both ends are included.
  struct interval {
    std::int64_t low;
    std::int64_t high;
  };

  /// Gives the value of a field or a size, if it is known.
  using reader = std::function<std::optional<std::int64_t>(const offsets& leaf)>;

  /// An interval that covers the set. None if a leaf is unknown, or 64 bits do not suffice.
  std::optional<interval> evaluate(const reader&) const;

  /// As in "(4 * below(global_size0) + 0..3)".
  std::string text() const;
};

} // namespace falx::jit
