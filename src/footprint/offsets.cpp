#include "footprint/offsets.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <limits>

namespace falx {
namespace {

using form = offsets::form;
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

std::optional<reach> without_steps(std::optional<interval> span) {
  return span ? std::optional(reach{*span}) : std::nullopt;
}

std::optional<std::int64_t> only_value(const reach& set) {
  if (set.steps != per_id{} || set.rest.low != set.rest.high) return std::nullopt;
  return set.rest.low;
}

std::optional<reach> added(reach left, const reach& right) {
  const auto rest = combined(form::sum, left.rest, right.rest);
  if (!rest) return std::nullopt;
  left.rest = *rest;
  for (std::size_t id = 0; id < left.steps.size(); ++id) {
    if (__builtin_add_overflow(left.steps[id], right.steps[id], &left.steps[id]))
      return std::nullopt;
    left.counts[id] = std::max(left.counts[id], right.counts[id]);
  }
  return left;
}

std::optional<reach> scaled(reach set, std::int64_t factor) {
  const auto rest = combined(form::product, set.rest, {factor, factor});
  if (!rest) return std::nullopt;
  set.rest = *rest;
  for (std::int64_t& step : set.steps)
    if (__builtin_mul_overflow(step, factor, &step)) return std::nullopt;
  return set;
}

/// The steps survive a sum, and a product with one number.
std::optional<reach> combined(form kind, const reach& left, const reach& right) {
  if (kind == form::sum) return added(left, right);
  if (const auto factor = only_value(left); factor && kind == form::product)
    return scaled(right, *factor);
  if (const auto factor = only_value(right); factor && kind == form::product)
    return scaled(left, *factor);
  const auto one = left.whole();
  const auto other = right.whole();
  return one && other ? without_steps(combined(kind, *one, *other)) : std::nullopt;
}

std::optional<reach> of_id(const offsets& leaf, const offsets::reader& read) {
  const form size = leaf.kind == form::global_id  ? form::global_size
                    : leaf.kind == form::local_id ? form::local_size
                                                  : form::group_count;
  const std::optional<std::int64_t> count = read({size, leaf.first});
  if (!count) return std::nullopt;
  const std::size_t id = leaf.first + (leaf.kind == form::group_id ? first_group_id : 0);
  reach own{{0, 0}};
  own.steps.at(id) = *count > 1;
  own.counts.at(id) = *count;
  return own;
}

} // namespace

std::optional<interval> reach::whole() const {
  std::optional<interval> span = rest;
  for (std::size_t id = 0; span && id < steps.size(); ++id) {
    const wide far = wide{steps[id]} * (counts[id] - 1);
    span = narrowed(span->low + std::min<wide>(far, 0), span->high + std::max<wide>(far, 0));
  }
  return span;
}

std::optional<reach> offsets::evaluate(const reader& read) const {
  if (kind == form::between) return reach{{first, second}};
  if (kind >= form::global_id && kind <= form::group_id) return of_id(*this, read);
  if (operands.empty()) {
    const std::optional<std::int64_t> value = read(*this);
    return value ? std::optional(reach{{*value, *value}}) : std::nullopt;
  }
  std::optional<reach> result = operands[0].evaluate(read);
  const std::optional<interval> span = result ? result->whole() : std::nullopt;
  if (!span) return std::nullopt;
  if (kind == form::below) return reach{{0, std::max<std::int64_t>(span->high, 1) - 1}};
  if (kind == form::as_signed || kind == form::as_unsigned) {
    const std::optional<interval> cut = wrapped(*span, first, kind == form::as_signed);
    return cut && cut->low == span->low && cut->high == span->high ? result : without_steps(cut);
  }
  for (std::size_t index = 1; result && index < operands.size(); ++index) {
    const std::optional<reach> next = operands[index].evaluate(read);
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
  case form::global_id: return concat("global_id", first);
  case form::local_id: return concat("local_id", first);
  case form::group_id: return concat("group_id", first);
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

} // namespace falx
