#include "selection/device_list.hpp"

#include "support/error.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <regex>
#include <utility>

namespace falx::selection {
namespace {

/// std::regex recurses on the pattern's length, so a long one could exhaust the stack.
constexpr std::size_t pattern_limit = 1024;

constexpr std::array<std::pair<std::string_view, std::string device_facts::*>, 4> text_keys{{
    {"devicename", &device_facts::device_name},
    {"driverversion", &device_facts::driver_version},
    {"platformname", &device_facts::platform_name},
    {"platformversion", &device_facts::platform_version},
}};

/// Where the condition at the start of `text` ends: at the first `,` or `|` outside {{ }}.
std::size_t condition_end(std::string_view setting, std::string_view text) {
  const std::size_t separator = std::min(text.find_first_of(",|"), text.size());
  const std::size_t open = text.find("{{");
  if (open > separator) return separator;
  // An expression may hold braces itself, as in {{[0-9]{2}}}: it ends at the }} before a separator.
  for (std::size_t close = text.find("}}", open); close != text.npos;
       close = text.find("}}", close + 1)) {
    const std::string_view rest = trim(text.substr(close + 2));
    if (rest.empty()) return text.size();
    if (rest.front() == ',' || rest.front() == '|') return rest.data() - text.data();
  }
  throw setting_error(setting, text, "}} at the end of the regular expression");
}

std::optional<std::uint32_t> parse_vendor_id(std::string_view word) {
  if (!to_lower(word).starts_with("0x")) return std::nullopt;
  std::uint32_t id = 0;
  const auto [stop, failure] = std::from_chars(word.begin() + 2, word.end(), id, 16);
  if (failure != std::errc{} || stop != word.end()) return std::nullopt;
  return id;
}

std::regex parse_expression(std::string_view setting, std::string_view value) {
  if (value.size() < 4 || !value.starts_with("{{") || !value.ends_with("}}"))
    throw setting_error(setting, value,
                        "a regular expression in double braces, such as {{.*H100.*}}");
  const std::string_view pattern = value.substr(2, value.size() - 4);
  if (pattern.size() > pattern_limit)
    throw setting_error(setting, concat(value.substr(0, 40), "..."),
                        concat("a regular expression of at most ", pattern_limit, " characters"));
  try {
    // By backtracking, a pattern such as (.*)*x would take exponential time.
    return std::regex(pattern.begin(), pattern.end(),
                      std::regex::ECMAScript | std::regex_constants::__polynomial);
  } catch (const std::regex_error& failure) {
    throw setting_error(setting, value,
                        concat("an ECMAScript regular expression (", failure.what(), ")"));
  }
}

} // namespace

struct device_list::text_test {
  std::string device_facts::* fact;
  std::regex expression;
};

device_list::device_list(std::string_view setting, std::string_view text) {
  const std::string_view whole = trim(text);
  bool starts_entry = true;
  for (text = whole; !text.empty();) {
    const std::size_t end = condition_end(setting, text);
    if (const std::string_view condition = trim(text.substr(0, end)); !condition.empty()) {
      const std::size_t colon = condition.find(':');
      if (colon == condition.npos)
        throw setting_error(setting, condition, "Key:value, such as DeviceType:gpu");
      if (std::exchange(starts_entry, false)) entries_.emplace_back();
      add_condition(entries_.back(), setting, trim(condition.substr(0, colon)),
                    trim(condition.substr(colon + 1)));
    }
    starts_entry = starts_entry || text.substr(end).starts_with('|');
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  if (entries_.empty() && !whole.empty())
    throw setting_error(setting, whole, "Key:value, such as DeviceType:gpu");
}

void device_list::add_condition(entry& to, std::string_view setting, std::string_view key,
                                std::string_view value) {
  const auto refuse_repeat = [&](bool repeated) {
    if (repeated)
      throw setting_error(setting, key, "each key once in an entry, with | between entries");
  };
  const auto assign = [&](auto& field, auto parsed, std::string_view accepted) {
    refuse_repeat(field.has_value());
    if (!parsed) throw setting_error(setting, value, accepted);
    field = parsed;
  };

  const std::string name = to_lower(key);
  const bool host = to_lower(value) == "host";
  if (name == "backendname") {
    const auto parsed = host ? backend_name{backend::native_cpu} : parse_backend(value);
    assign(to.backend, parsed ? std::optional(parsed->backend) : std::nullopt, backend_choices);
  } else if (name == "devicetype") {
    assign(to.type, host ? device_type::cpu : parse_device_type(value), "cpu, gpu or acc");
  } else if (name == "devicevendorid") {
    assign(to.vendor_id, parse_vendor_id(value), "a hexadecimal number, such as 0x10de");
  } else {
    const auto* const found =
        std::ranges::find(text_keys, name, [](const auto& row) { return row.first; });
    if (found == text_keys.end())
      throw setting_error(setting, key,
                          "BackendName, DeviceType, DeviceVendorId, DeviceName, DriverVersion, "
                          "PlatformName or PlatformVersion");
    refuse_repeat(std::ranges::count(to.tests, found->second, &text_test::fact) != 0);
    to.tests.push_back(
        std::make_shared<text_test>(found->second, parse_expression(setting, value)));
  }
}

bool device_list::matches(const device_facts& device) const {
  return std::ranges::any_of(entries_, [&](const entry& each) {
    return each.backend.value_or(device.backend) == device.backend &&
           each.type.value_or(device.type) == device.type &&
           each.vendor_id.value_or(device.vendor_id) == device.vendor_id &&
           std::ranges::all_of(each.tests, [&](const auto& test) {
             return std::regex_match(device.*test->fact, test->expression);
           });
  });
}

bool device_list::may_match(backend which) const {
  return std::ranges::any_of(entries_, [&](const entry& each) {
    return each.backend.value_or(which) == which &&
           (!each.type || std::ranges::count(types_of(which), *each.type) != 0);
  });
}

bool device_list::matches_all(backend which) const {
  return std::ranges::all_of(types_of(which), [&](device_type type) {
    return std::ranges::any_of(entries_, [&](const entry& each) {
      return each.backend.value_or(which) == which && each.type.value_or(type) == type &&
             !each.vendor_id && each.tests.empty();
    });
  });
}

} // namespace falx::selection
