#include "runtime/kernels/steadiness.hpp"

#include <algorithm>

namespace falx::runtime {
namespace {

constexpr std::uint64_t items_worth_a_compile = 1 << 22;
constexpr std::uint64_t launches_worth_timing = 4;
/// After so many, a value that changes is given up.
constexpr unsigned most_phases = 24;

} // namespace

std::optional<conditions> steadiness::observe(const launch_values& launch, const conditions& base,
                                              const image::contents& image,
                                              std::uint64_t wanted_fields, bool wants_size) {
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
    size_[0] = wants_size;
  } else if (size_has_changed || std::ranges::any_of(fields_, has_changed)) {
    if (!has_proved_steady_ || ++phases_ >= most_phases) {
      std::erase_if(fields_, has_changed);
      if (size_has_changed) size_ = {};
    }
  } else {
    launches_ += launch.count;
    items_ += launch.items * launch.count;
    if (items_ < items_worth_a_compile && !(wants_size && launches_ >= launches_worth_timing))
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
  if (fields_.empty() && size_[0] == 0) close();
  return std::nullopt;
}

} // namespace falx::runtime
