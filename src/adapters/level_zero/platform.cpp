#include "adapters/common/backend.hpp"
#include "adapters/level_zero/generation.hpp"
#include "selection/rules.hpp"
#include "support/settings.hpp"

namespace falx::adapter {
namespace level_zero {
namespace {

constexpr std::uint32_t battlemage = 0x05004000;
constexpr const char* v2_setting = "SYCL_UR_USE_LEVEL_ZERO_V2";

struct choice {
  bool is_v2;
  std::string because;
};

choice choose_generation(const survey& found) {
  if (selection::rules().asks_for_level_zero_v2()) return {true, "level_zero_v2 is selected"};
  for (const char* name : {v2_setting, "UR_LOADER_USE_LEVEL_ZERO_V2"})
    if (const auto wanted = settings::flag(name))
      return {*wanted, concat(name, " is ", *wanted ? "on" : "off")};
  if (found.newest_intel_ip < battlemage) return {false, "no GPU is Battlemage or newer"};
  if (!found.has_counter_events) return {false, "the driver has no counter-based events"};
  return {true, "a GPU is Battlemage or newer"};
}

class reporting_backend final : public backend {
public:
  ~reporting_backend() override { report_leaks(); }
};

} // namespace

platform::platform(const found_driver& driver) : id(driver.handle) {
  ze_api_version_t api_version = ZE_API_VERSION_1_0;
  ze_driver_properties_t properties{ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES};
  FALX_ZE(zeDriverGetApiVersion, id, &api_version);
  FALX_ZE(zeDriverGetProperties, id, &properties);
  name = concat("Level Zero v", generation::number);
  vendor = "Intel(R) Corporation";
  version = concat(ZE_MAJOR_VERSION(api_version), '.', ZE_MINOR_VERSION(api_version));
  driver_version = properties.driverVersion;
  lifts_size_limit = driver.lifts_size_limit;
  for (auto* const gpu : driver.gpus) devices.emplace_back(make<device>(*this, gpu));
}

ref<adapter::context> platform::make_context(std::span<adapter::device* const> members) {
  const ze_context_desc_t description{ZE_STRUCTURE_TYPE_CONTEXT_DESC};
  return make<context>(members, FALX_ZE_MAKE(context, zeContextCreate, id, &description));
}

ref<adapter::context> platform::adopt_context(ur_native_handle_t native,
                                              std::span<adapter::device* const> members,
                                              bool given) {
  std::vector<adapter::device*> all;
  all.reserve(devices.size());
  for (const auto& each : devices) all.push_back(each.get());
  return make<context>(members.empty() ? all : members, take<ze_context_handle_t>(native, given));
}

} // namespace level_zero

const ur_backend_t backend_id = UR_BACKEND_LEVEL_ZERO;

std::unique_ptr<backend> open_backend() {
  using namespace level_zero;
  // Other runtimes read these two as masks of bits, so any number but 0 switches them on.
  const auto is_on = [](const char* name) {
    const std::string text = settings::text(name).value_or("0");
    const auto number = parse_unsigned(text.starts_with('-') ? text.substr(1) : text);
    return number ? *number != 0 : *settings::flag(name);
  };
  const survey& found = look_around(is_on("ZE_DEBUG"), is_on("UR_L0_LEAKS_DEBUG"));
  if (found.drivers.empty()) throw unavailable(found.reason, found.remedy);
  const choice chosen = choose_generation(found);
  if (chosen.is_v2 != (generation::number == 2))
    throw unavailable(
        concat("the v", chosen.is_v2 ? 2 : 1, " adapter serves Level Zero, since ", chosen.because),
        concat("none is needed; ", v2_setting, '=', chosen.is_v2 ? 0 : 1, " chooses this one"));
  if (generation::uses_counter_events && !found.has_counter_events)
    throw unavailable("the driver has no counter-based events",
                      "install a newer driver, or use the v1 adapter");

  auto opened = std::make_unique<reporting_backend>();
  for (const found_driver& driver : found.drivers)
    opened->platforms.emplace_back(make<level_zero::platform>(driver));
  return opened;
}

} // namespace falx::adapter
