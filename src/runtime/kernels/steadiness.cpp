#include "runtime/kernels/steadiness.hpp"

#include <algorithm>

namespace falx::runtime {
namespace {

constexpr std::uint64_t items_worth_a_compile = 1 << 22;
constexpr std::uint64_t launches_worth_timing = 4;
/// After so many, a value that changes is given up.
constexpr unsigned most_phases = 24;

/// Such a range follows the program's data, as a list of neighbours does, and will change again.
bool has_drifted(const range_size& before, const range_size& now) {
  return std::ranges::equal(before, now, [](std::uint64_t one, std::uint64_t other) {
    return std::max(one, other) - std::min(one, other) <= one / 8;
  });
}

} // namespace

std::optional<conditions> steadiness::observe(const launch_values& launch, const conditions& base,
                                              const image::contents& image,
                                              std::uint64_t wanted_fields, size_interest interest) {
  // A launch that is missed only delays the compile.
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) return std::nullopt;

  const auto has_changed = [&](const abi::constant_fact& fact) {
    return !holds(fact, launch.closure);
  };
  const bool size_has_changed = size_[0] != 0 && size_ != launch.size;
  if (!std::exchange(has_begun_, true)) {
    for (std::size_t index = 0; index < std::min<std::size_t>(image.fields.size(), 64); ++index)
      if (const image::field& field = image.fields[index];
          (wanted_fields >> index & 1) != 0 && field.size <= 8)
        fields_.push_back({field.offset, field.size, 0});
    size_[0] = interest != size_interest::none;
  } else if (size_has_changed || std::ranges::any_of(fields_, has_changed)) {
    const bool drifts = size_has_changed && has_drifted(size_, launch.size);
    if (!has_proved_steady_ || drifts || size_ == drifting_size || ++phases_ >= most_phases) {
      std::erase_if(fields_, has_changed);
      if (size_has_changed) size_ = drifts ? drifting_size : range_size{};
    }
  } else {
    launches_ += launch.count;
    items_ += launch.items * launch.count;
    if (items_ < items_worth_a_compile &&
        !(interest == size_interest::always && launches_ >= launches_worth_timing))
      return std::nullopt;
    has_proved_steady_ = true;
    conditions steady = base;
    steady.fixed_fields.insert(steady.fixed_fields.end(), fields_.begin(), fields_.end());
    steady.global_size = size_;
    return steady;
  }

  for (abi::constant_fact& fact : fields_)
    fact.value = read_field(launch.closure, fact.offset, fact.size);
  if (size_[0] != 0) size_ = launch.size;
  launches_ = items_ = 0;
  has_proved_steady_ = false;
  if (fields_.empty() && size_ == range_size{}) close();
  return std::nullopt;
}

} // namespace falx::runtime
