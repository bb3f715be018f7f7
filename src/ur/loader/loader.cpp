// Starting and stopping the loader, and the questions about what it has loaded.

#include "support/immortal.hpp"
#include "ur/layers/call.hpp"
#include "ur/layers/lifetimes.hpp"
#include "ur/loader/config.hpp"
#include "ur/loader/dispatch.hpp"
#include "ur/loader/own_functions.hpp"
#include "ur/loader/session.hpp"

#include <algorithm>
#include <mutex>

namespace falx::ur {
namespace {

struct loader_state {
  std::mutex mutex;
  std::size_t users = 0;
  std::optional<session> current;
};

loader_state& state() {
  static immortal<loader_state> instance;
  return *instance;
}

void choose_route_of_additions(const session& current) {
  direct_additions =
      direct_calls && std::ranges::all_of(current.adapters, &adapter::has_inline_additions);
}

void complete(session& current) {
  current.complete();
  choose_route_of_additions(current);
}

void start(ur_loader_config_handle_t config) {
  const layer_set layers = layers_from_settings() | (config ? config->layers.load() : 0);
  const session& started = state().current.emplace();
  set_code_locator(config ? config->locator : code_locator{});
  active_layers = layers;
  is_initialised = true;
  direct_calls = layers == 0;
  choose_route_of_additions(started);
}

void stop() {
  direct_additions = false;
  direct_calls = false;
  is_initialised = false;
  if (is_active(layer::leaks)) lifetimes::report_leaks();
  active_layers = 0;
  state().current.reset();
}

/// Runs `action` on the session, if there is one, under the loader's lock.
template <class Action> ur_result_t with_session(Action action) {
  const std::scoped_lock lock(state().mutex);
  if (!state().current) return UR_RESULT_ERROR_UNINITIALIZED;
  action(*state().current);
  return UR_RESULT_SUCCESS;
}

ur_adapter_handle_t retained(const adapter& each) {
  call_slot(tables_of(each.handle()).Adapter.pfnRetain, each.handle());
  return each.handle();
}

/// Answers a call that takes a capacity, an array and a place for the total.
template <class Items, class Output, class Convert>
void hand_over(const Items& items, uint32_t capacity, Output* outputs, uint32_t* total,
               Convert convert) {
  if (total) *total = items.size();
  if (!outputs) return;
  const auto end = std::next(items.begin(), std::min<std::size_t>(capacity, items.size()));
  std::transform(items.begin(), end, outputs, convert);
}

} // namespace

const ur_falx_dditable_t& additions_of(const void* handle) {
  static constexpr ur_falx_dditable_t none{};
  const std::shared_lock lock(state().current->growing);
  for (const adapter& each : state().current->adapters)
    if (&tables_of(each.handle()) == &tables_of(handle)) return each.additions();
  return none;
}

namespace own {

ur_result_t loader_init(ur_device_init_flags_t, ur_loader_config_handle_t config) {
  const std::scoped_lock lock(state().mutex);
  if (state().users == 0) start(config);
  ++state().users;
  return UR_RESULT_SUCCESS;
}

ur_result_t loader_tear_down() {
  return with_session([](session&) {
    if (--state().users == 0) stop();
  });
}

ur_result_t adapter_get(uint32_t capacity, ur_adapter_handle_t* adapters, uint32_t* total) {
  return with_session([&](session& current) {
    complete(current);
    hand_over(current.adapters, capacity, adapters, total, retained);
  });
}

ur_result_t falx_loader_get_native_adapters(uint32_t capacity, ur_adapter_handle_t* adapters,
                                            uint32_t* total) {
  return with_session([&](session& current) {
    hand_over(current.adapters, std::min<std::size_t>(capacity, current.native_count), adapters,
              nullptr, retained);
    if (total) *total = current.native_count;
  });
}

ur_result_t device_get_selected(ur_platform_handle_t platform, ur_device_type_t type,
                                uint32_t capacity, ur_device_handle_t* devices, uint32_t* total) {
  return with_session([&](session& current) {
    const auto selected = current.selection.select(platform, type);
    hand_over(selected, capacity, devices, total, [](ur_device_handle_t device) {
      call_slot(tables_of(device).Device.pfnRetain, device);
      return device;
    });
  });
}

ur_result_t falx_loader_get_failures(uint32_t capacity, ur_falx_failure_t* failures,
                                     uint32_t* total) {
  return with_session([&](session& current) {
    complete(current);
    hand_over(current.failures, capacity, failures, total, [](const failure& each) {
      return ur_falx_failure_t{each.name.c_str(), each.reason.c_str(), each.remedy.c_str(),
                               each.kind};
    });
  });
}

ur_result_t falx_loader_get_last_error(const char** message) {
  *message = last_error();
  return UR_RESULT_SUCCESS;
}

ur_result_t falx_result_get_name(ur_result_t result, const char** name) {
  const char* known = name_of(result);
  *name = known ? known : "an unknown result";
  return known ? UR_RESULT_SUCCESS : UR_RESULT_ERROR_INVALID_ENUMERATION;
}

} // namespace own
} // namespace falx::ur
