#include "selection/device_selector.hpp"

#include "support/error.hpp"

#include <algorithm>
#include <limits>

namespace falx::selection {
namespace {

constexpr std::size_t max_depth = 2;

[[noreturn]] void refuse_device(std::string_view device) {
  throw setting_error(
      device_selector::setting, device,
      "a device: *, cpu, gpu, fpga, an index such as 0, or a sub-device such as 0.1, 0.* or *.*.*");
}

/// An index, or nothing for `*`.
std::optional<unsigned> parse_index(std::string_view word, std::string_view device) {
  if (word == "*") return std::nullopt;
  const auto index = parse_unsigned(word);
  if (!index || *index > std::numeric_limits<unsigned>::max()) refuse_device(device);
  return static_cast<unsigned>(*index);
}

} // namespace

device_selector::device_selector(std::string_view text) {
  for (const std::string_view term : split(text, ';')) add_term(term);
  if (patterns_.empty() && !trim(text).empty())
    throw setting_error(setting, text, "backend:devices, such as cuda:0 or *:gpu");
  if (std::ranges::all_of(patterns_, &pattern::discards)) patterns_.emplace_back();
}

void device_selector::add_term(std::string_view term) {
  const std::size_t colon = term.find(':');
  const std::string_view list = colon == term.npos ? "" : trim(term.substr(colon + 1));
  const auto devices = split(list, ',');
  const bool has_gap = std::ssize(devices) < std::ranges::count(list, ',') + !list.ends_with(',');
  if (devices.empty() || has_gap || term.find(':', colon + 1) != term.npos)
    throw setting_error(setting, term,
                        "backend:devices, such as cuda:0 or *:gpu, with ; between terms");

  pattern common;
  common.discards = term.starts_with('!');
  if (!common.discards && !patterns_.empty() && patterns_.back().discards)
    throw setting_error(setting, term, "the terms that begin with ! to come last");
  const std::string_view name = trim(term.substr(0, colon).substr(common.discards ? 1 : 0));
  if (name != "*") {
    common.backend = parse_backend(name);
    if (!common.backend)
      throw setting_error(setting, name, concat("a back end: *, ", backend_choices));
  }

  for (const std::string_view device : devices) {
    const auto levels = split(device, '.');
    if (std::ssize(levels) != std::ranges::count(device, '.') + 1 || levels.size() > max_depth + 1)
      refuse_device(device);
    pattern& added = patterns_.emplace_back(common);
    added.type = parse_device_type(levels.front());
    if (!added.type) added.index = parse_index(levels.front(), device);
    bool after_wildcard = levels.front() == "*";
    for (const std::string_view level : std::span(levels).subspan(1)) {
      if (after_wildcard && level != "*") refuse_device(device);
      after_wildcard = level == "*";
      added.sub_path.push_back(parse_index(level, device));
    }
  }
}

bool device_selector::pattern::matches(const device_place& place) const {
  if (!covers(place.backend) || (type && type != place.type) || (index && index != place.index))
    return false;
  // Discarding a device discards its parts, but selecting it does not select them.
  if (discards ? sub_path.size() > place.sub_path.size() : sub_path.size() != place.sub_path.size())
    return false;
  return std::equal(
      sub_path.begin(), sub_path.end(), place.sub_path.begin(),
      [](std::optional<unsigned> wanted, unsigned at) { return !wanted || wanted == at; });
}

bool device_selector::selects(const device_place& place) const {
  bool selected = false;
  for (const pattern& each : patterns_) {
    if (!each.matches(place)) continue;
    if (each.discards) return false;
    selected = true;
  }
  return selected;
}

bool device_selector::may_select(backend which) const {
  const auto may_select_type = [&](device_type type) {
    bool selected = false;
    for (const pattern& each : patterns_) {
      if (!each.covers(which) || (each.type && each.type != type)) continue;
      if (each.discards && !each.index && each.sub_path.empty()) return false;
      selected = selected || !each.discards;
    }
    return selected;
  };
  return std::ranges::any_of(types_of(which), may_select_type);
}

std::size_t device_selector::depth(backend which) const {
  std::size_t deepest = 0;
  for (const pattern& each : patterns_)
    if (each.covers(which) && !each.discards) deepest = std::max(deepest, each.sub_path.size());
  return deepest;
}

bool device_selector::asks_for_level_zero_v2() const {
  return std::ranges::any_of(patterns_, [](const pattern& each) {
    return !each.discards && each.backend && each.backend->level_zero_v2;
  });
}

} // namespace falx::selection
