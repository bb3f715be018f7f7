#include "listing.hpp"

#include "support/json.hpp"
#include "support/text.hpp"

namespace falx::ls {

std::string to_json(const listing& found) {
  json report{{"devices", json::array()},
              {"hidden_devices", json::array()},
              {"absent_backends", json::array()}};
  for (const listed_device& device : found.devices) {
    const auto parts =
        split(std::string_view(device.label).substr(1, device.label.size() - 2), ':');
    json entry{{"label", device.label},       {"backend", parts.at(0)},
               {"type", parts.at(1)},         {"index", parts.at(2)},
               {"name", device.name},         {"platform", device.platform},
               {"default", device.is_default}};
    for (const property& each : device.properties)
      std::visit([&](const auto& value) { entry[each.name] = value; }, each.value);
    report["devices"].push_back(std::move(entry));
  }
  for (const auto& missing : found.absences) {
    const bool is_device = missing.what == sycl::ext::falx::absence::kind::device;
    json entry{{"label", missing.label}, {"reason", missing.reason}, {"remedy", missing.remedy}};
    if (is_device) entry["name"] = missing.name;
    report[is_device ? "hidden_devices" : "absent_backends"].push_back(std::move(entry));
  }
  return to_text(report, 2);
}

} // namespace falx::ls
