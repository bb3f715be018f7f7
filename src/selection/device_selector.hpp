// ONEAPI_DEVICE_SELECTOR.
#pragma once

#include "selection/names.hpp"

#include <span>
#include <vector>

namespace falx::selection {

/// A root device, or a sub-device or sub-sub-device of one.
struct device_place {
  selection::backend backend;
  device_type type;
  unsigned index;                          ///< Among the back end's root devices.
  std::span<const unsigned> sub_path = {}; ///< The index at each level of partition.
};

class device_selector {
public:
  static constexpr const char* setting = "ONEAPI_DEVICE_SELECTOR";

  /// Throws setting_error. Empty text selects every root device.
  explicit device_selector(std::string_view text);

  bool selects(const device_place& place) const;
  /// False if no device of the back end can be selected, whatever it has.
  bool may_select(backend which) const;
  /// How many levels of sub-devices the back end's terms name: 0, 1 or 2.
  std::size_t depth(backend which) const;
  bool asks_for_level_zero_v2() const;

private:
  /// One device pattern of one term. What is absent matches anything.
  struct pattern {
    bool discards = false;
    std::optional<backend_name> backend;
    std::optional<device_type> type;
    std::optional<unsigned> index;
    std::vector<std::optional<unsigned>> sub_path;

    bool covers(selection::backend which) const { return !backend || backend->backend == which; }
    bool matches(const device_place& place) const;
  };

  void add_term(std::string_view term);

  std::vector<pattern> patterns_;
};

} // namespace falx::selection
