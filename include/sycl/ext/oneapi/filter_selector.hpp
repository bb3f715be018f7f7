// Chooses a device by text, such as "cuda:gpu:1,cpu".
#pragma once

#include <sycl/device_selector.hpp>

namespace sycl::detail {

/// Throws errc::invalid if the text is malformed.
FALX_API owned_list<device> devices_passing(list_view<char> filters);

} // namespace sycl::detail

namespace sycl::ext::oneapi {

/// Each filter is a back end, a type of device and a number, in that order, of which any may be
/// left out. The number counts the devices that the rest of the filter admits.
class FALX_HOLDS_STD filter_selector : public device_selector {
public:
  filter_selector(const std::string& filters) : admitted_(sycl::detail::devices_passing(filters)) {}

  int operator()(const device& candidate) const override {
    for (const device& each : admitted_)
      if (each == candidate)
        return default_selector_v(candidate) < 0 ? 0 : default_selector_v(candidate);
    return -1;
  }
  void reset() const {}

private:
  std::vector<device> admitted_;
};

} // namespace sycl::ext::oneapi
