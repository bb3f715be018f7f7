// What falx-ls knows: how devices are labelled, and why others are not offered.
#pragma once

#include <sycl/device.hpp>

namespace sycl::ext::falx {

/// A device, or a whole back end, that the program cannot see.
struct absence {
  enum class kind : int { device, backend };

  kind what;
  std::string label; ///< "[cuda:gpu:1]" or "[cuda]".
  std::string name;  ///< The device's; empty for a back end.
  std::string reason;
  std::string remedy;
};

FALX_API std::vector<absence> get_absences();

/// The absence as indented lines of text.
FALX_API std::string to_string(const absence& missing);

/// "[backend:type:index]". ONEAPI_DEVICE_SELECTOR=backend:index selects the device.
FALX_API std::string get_label(const device& which);

FALX_API const char* get_name(aspect which);

} // namespace sycl::ext::falx
