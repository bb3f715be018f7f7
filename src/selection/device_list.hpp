// SYCL_DEVICE_ALLOWLIST and SYCL_DEVICE_DISABLELIST:
//
//   BackendName:cuda,DeviceName:{{.*H100.*}}|DeviceType:cpu
#pragma once

#include "selection/names.hpp"

#include <cstdint>
#include <memory>
#include <vector>

namespace falx::selection {

struct device_facts {
  selection::backend backend;
  device_type type;
  std::uint32_t vendor_id;
  std::string device_name;
  std::string driver_version;
  std::string platform_name;
  std::string platform_version;
};

class device_list {
public:
  /// Throws setting_error, which names `setting`.
  device_list(std::string_view setting, std::string_view text);

  bool empty() const { return entries_.empty(); }
  /// Whether some entry describes the device. A regular expression must match the whole value.
  bool matches(const device_facts& device) const;
  /// Whether some entry could describe a device of the back end.
  bool may_match(backend which) const;
  /// Whether some entry describes every device of the back end.
  bool matches_all(backend which) const;

private:
  struct text_test;
  struct entry {
    std::optional<selection::backend> backend;
    std::optional<device_type> type;
    std::optional<std::uint32_t> vendor_id;
    std::vector<std::shared_ptr<const text_test>> tests;
  };

  static void add_condition(entry& to, std::string_view setting, std::string_view key,
                            std::string_view value);

  std::vector<entry> entries_;
};

} // namespace falx::selection
