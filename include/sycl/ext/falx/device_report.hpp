// What falx-ls knows: how devices are labelled, and why others are not offered.
#pragma once

#include <sycl/device.hpp>

namespace sycl::detail {

/// "device" or "backend", then the strings of an absence in order. Empty past the last absence.
FALX_API owned_list<text> describe_absence(std::size_t index);
FALX_API text label_of(const device& which);

} // namespace sycl::detail

namespace sycl::ext::falx {

/// A device, or a whole back end, that the program cannot see.
struct FALX_HOLDS_STD absence {
  enum class kind : int { device, backend };

  kind what;
  std::string label; ///< "[cuda:gpu:1]" or "[cuda]".
  std::string name;  ///< The device's; empty for a back end.
  std::string reason;
  std::string remedy;
};

FALX_RELEASED std::vector<absence> get_absences() {
  std::vector<absence> all;
  for (;;) {
    const std::vector<std::string> words = sycl::detail::describe_absence(all.size());
    if (words.empty()) return all;
    all.push_back({words[0] == "device" ? absence::kind::device : absence::kind::backend, words[1],
                   words[2], words[3], words[4]});
  }
}

/// The absence as indented lines of text.
FALX_RELEASED std::string to_string(const absence& missing) {
  return missing.label + (missing.name.empty() ? "" : " ") + missing.name +
         "\n    reason: " + missing.reason + (missing.remedy.empty() ? "" : "\n    remedy: ") +
         missing.remedy;
}

/// "[backend:type:index]". ONEAPI_DEVICE_SELECTOR=backend:index selects the device.
FALX_RELEASED std::string get_label(const device& which) { return sycl::detail::label_of(which); }

FALX_API const char* get_name(aspect which);

} // namespace sycl::ext::falx
