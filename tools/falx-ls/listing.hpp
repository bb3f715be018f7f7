// What falx-ls reports, apart from how it is printed.
#pragma once

#include <sycl/ext/falx/device_report.hpp>

#include <variant>

namespace falx::ls {

struct property {
  std::string name;
  std::variant<std::string, std::uint64_t, std::vector<std::string>, std::vector<std::size_t>>
      value;
};

struct listed_device {
  std::string label;
  std::string name;
  std::string platform;
  bool is_default;
  std::vector<property> properties;
};

struct listing {
  std::vector<listed_device> devices;
  std::vector<sycl::ext::falx::absence> absences;
};

/// Throws sycl::exception for a malformed setting.
listing list_devices();

std::string to_json(const listing& found);

} // namespace falx::ls
