#include "adapters/level_zero/binding/binding.hpp"

#include "support/error.hpp"
#include "support/exit_handlers.hpp"
#include "support/immortal.hpp"
#include "support/shared_library.hpp"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <map>
#include <mutex>

namespace falx::adapter::level_zero {

functions api;
bool is_watched = false;

namespace {

constexpr std::uint32_t intel = 0x8086;

struct watcher {
  bool logs_calls = false;
  bool counts_objects = false;
  std::mutex mutex;
  /// By the start of the names of the functions that make and destroy them, such as "zeEventPool".
  std::map<std::string_view, long> living;
};

watcher& the_watcher() {
  static immortal<watcher> instance;
  return *instance;
}

void bind() {
  postpone_exit_handlers("libze_");
  const shared_library loader("libze_loader.so.1");
  loader.keep_loaded();
#define FALX_BIND(name)                                                                            \
  api.name = loader.find<decltype(::name)>(#name);                                                 \
  if (!api.name) throw error("it has no " #name);
  FALX_ZE_FUNCTIONS(FALX_BIND)
#define FALX_TRY_TO_BIND(name) api.name = loader.find<decltype(::name)>(#name);
  FALX_ZE_LATER_FUNCTIONS(FALX_TRY_TO_BIND)
}

void add_driver(survey& found, ze_driver_handle_t handle) {
  found_driver driver{handle};
  for (auto* const device : FALX_ZE_LIST(ze_device_handle_t{}, zeDeviceGet, handle)) {
    ip_version ip;
    ze_device_properties_t properties{ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES, &ip, ZE_DEVICE_TYPE_CPU};
    if (FALX_ZE_TRY(zeDeviceGetProperties, device, &properties) != ZE_RESULT_SUCCESS ||
        properties.type != ZE_DEVICE_TYPE_GPU)
      continue;
    driver.gpus.push_back(device);
    if (properties.vendorId == intel)
      found.newest_intel_ip = std::max(found.newest_intel_ip, ip.value);
  }
  if (driver.gpus.empty()) return;
  const auto extensions =
      FALX_ZE_LIST(ze_driver_extension_properties_t{}, zeDriverGetExtensionProperties, handle);
  const auto offers = [&](std::string_view name) {
    return std::ranges::any_of(extensions, [&](const auto& each) { return each.name == name; });
  };
  driver.lifts_size_limit = offers(ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME);
  found.drivers.push_back(driver);
  found.has_counter_events &= offers(counter_extension);
}

survey take_survey(bool logs_calls, bool counts_objects) {
  the_watcher().logs_calls = logs_calls;
  the_watcher().counts_objects = counts_objects;
  is_watched = logs_calls || counts_objects;
  try {
    bind();
  } catch (const error& cause) {
    return {.reason = concat("the Level Zero loader is of no use: ", cause.what()),
            .remedy = "for an Intel GPU, install libze_loader.so.1 and Intel's compute runtime"};
  }
  survey found{
      .reason = "no Level Zero driver offers a GPU",
      .remedy = "install Intel's compute runtime, and check that you may open /dev/dri/renderD*"};
  if (FALX_ZE_TRY(zeInit, ZE_INIT_FLAG_GPU_ONLY) == ZE_RESULT_SUCCESS)
    for (auto* const handle : FALX_ZE_LIST(ze_driver_handle_t{}, zeDriverGet))
      add_driver(found, handle);
  return found;
}

} // namespace

const survey& look_around(bool logs_calls, bool counts_objects) {
  static immortal<survey> found(take_survey(logs_calls, counts_objects));
  return *found;
}

void note_call(const char* name, std::span<const std::uint64_t> arguments, ze_result_t result) {
  watcher& self = the_watcher();
  const std::lock_guard lock(self.mutex);
  if (self.logs_calls) {
    std::fprintf(stderr, "falx: %s", name);
    for (const std::uint64_t& argument : arguments)
      std::fprintf(stderr, "%s%#" PRIx64, &argument == arguments.data() ? "(" : ", ", argument);
    std::fprintf(stderr, ") = %#x\n", result);
  }
  if (result != ZE_RESULT_SUCCESS) return;
  const std::string_view text = name;
  for (const auto& [verb, change] :
       {std::pair{"Create", 1}, {"Alloc", 1}, {"Destroy", -1}, {"Free", -1}})
    if (const std::size_t at = text.find(verb); at != std::string_view::npos)
      self.living[text.substr(0, at)] += change;
}

void report_leaks() {
  watcher& self = the_watcher();
  if (!self.counts_objects) return;
  const std::lock_guard lock(self.mutex);
  std::vector<std::string> leaks;
  for (const auto& [kind, count] : self.living)
    if (count > 0) leaks.push_back(concat(count, ' ', kind));
  std::fprintf(stderr, "falx: Level Zero objects leaked: %s\n",
               leaks.empty() ? "none" : join(leaks, ", ").c_str());
}

} // namespace falx::adapter::level_zero
