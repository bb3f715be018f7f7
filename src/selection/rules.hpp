// All the settings that hide or rank devices. The loader uses them to leave back ends unloaded, and
// the runtime to filter the devices of the rest.
#pragma once

#include "selection/device_list.hpp"
#include "selection/device_selector.hpp"

namespace falx::selection {

/// Why a device or a back end is not offered, and what to do about it.
struct exclusion {
  std::string reason;
  std::string remedy;
};

class rules {
public:
  /// Reads the settings. Throws setting_error.
  rules();

  /// Set if no device of the back end can be offered, so that it need not be loaded.
  std::optional<exclusion> excludes(backend which) const;
  /// Set if ONEAPI_DEVICE_SELECTOR does not select the device.
  std::optional<exclusion> excludes(const device_place& place) const;
  /// Set if the allow list lacks the device or the disable list has it.
  std::optional<exclusion> excludes(const device_facts& device) const;

  const device_selector& selector() const { return selector_; }
  bool asks_for_level_zero_v2() const;
  /// FALX_PREFER_BACKEND.
  std::optional<backend> preferred_backend() const;
  /// SYCL_DEVICE_TYPE: set if selectors must pass over the device.
  std::optional<exclusion> excludes_from_selectors(backend which, device_type type) const;

private:
  /// A setting's name, with its value or an empty one.
  struct value {
    explicit value(const char* name);
    exclusion blame(std::string_view verb) const;

    const char* name;
    std::string text;
  };

  value selector_value_{device_selector::setting};
  value only_value_{"SYCL_BE"};
  value allow_value_{"SYCL_DEVICE_ALLOWLIST"};
  value disable_value_{"SYCL_DEVICE_DISABLELIST"};
  value type_value_{"SYCL_DEVICE_TYPE"};

  device_selector selector_;
  device_list allowed_;
  device_list disabled_;
  std::optional<backend_name> only_;
  std::optional<backend_name> preferred_;
  std::optional<device_type> type_;
  bool type_is_host_ = false;
};

} // namespace falx::selection
