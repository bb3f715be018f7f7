#include "jit/core/offsets.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <limits>

namespace falx::jit {
namespace {

using form = offsets::form;
using interval = offsets::interval;
/// It holds any sum or product of two ends.
using wide = __int128;

std::optional<interval> narrowed(wide low, wide high) {
  using limits = std::numeric_limits<std::int64_t>;
  if (low < limits::min() || high > limits::max()) return std::nullopt;
  return interval{static_cast<std::int64_t>(low), static_cast<std::int64_t>(high)};
}

/// An interval that wraps within itself may become any number of the type.
std::optional<interval> wrapped(interval from, unsigned bits, bool is_signed) {
  const wide count = wide{1} << bits;
  const wide least = is_signed ? -count / 2 : 0;
  const wide low = least + ((from.low - least) & (count - 1));
  const wide high = low + from.high - from.low;
  return high < least + count ? narrowed(low, high) : narrowed(least, least + count - 1);
}

std::optional<interval> combined(form kind, interval left, interval right) {
  switch (kind) {
  case form::sum: return narrowed(wide{left.low} + right.low, wide{left.high} + right.high);
  case form::product: {
    const auto [low, high] =
        std::minmax({wide{left.low} * right.low, wide{left.low} * right.high,
                     wide{left.high} * right.low, wide{left.high} * right.high});
    return narrowed(low, high);
  }
  case form::quotient:
    return interval{left.low / std::max<std::int64_t>(right.high, 1),
                    left.high / std::max<std::int64_t>(right.low, 1)};
  case form::least: return interval{std::min(left.low, right.low), std::min(left.high, right.high)};
  default: return interval{std::max(left.low, right.low), std::max(left.high, right.high)};
  }
}

} // namespace

std::optional<interval> offsets::evaluate(const reader& read) const {
  if (kind == form::between) return interval{first, second};
  if (operands.empty()) {
    const std::optional<std::int64_t> value = read(*this);
    return value ? narrowed(*value, *value) : std::nullopt;
  }
  std::optional<interval> result = operands[0].evaluate(read);
  if (!result) return std::nullopt;
  if (kind == form::below) return interval{0, std::max<std::int64_t>(result->high, 1) - 1};
  if (kind == form::as_signed || kind == form::as_unsigned)
    return wrapped(*result, first, kind == form::as_signed);
  for (std::size_t index = 1; result && index < operands.size(); ++index) {
    const std::optional<interval> next = operands[index].evaluate(read);
    result = next ? combined(kind, *result, *next) : std::nullopt;
  }
  return result;
}

std::string offsets::text() const {
  std::vector<std::string> parts;
  parts.reserve(operands.size());
  for (const offsets& each : operands) parts.push_back(each.text());
  const auto listed = [&](std::string_view name, std::string_view separator = ", ") {
    return concat(name, '(', join(parts, separator), ')');
  };
  switch (kind) {
  case form::between: return first == second ? concat(first) : concat(first, "..", second);
  case form::field: return concat("closure[", first, ':', second, ']');
  case form::global_size: return concat("global_size", first);
  case form::local_size: return concat("local_size", first);
  case form::group_count: return concat("group_count", first);
  case form::below: return listed("below");
  case form::sum: return listed("", " + ");
  case form::product: return join(parts, " * ");
  case form::quotient: return listed("", " / ");
  case form::least: return listed("min");
  case form::greatest: return listed("max");
  case form::as_signed: return listed(concat('i', first));
  default: return listed(concat('u', first));
  }
}

} // namespace falx::jit
