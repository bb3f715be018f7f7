#include "backends/level_zero/driver.hpp"

struct _ze_event_pool_handle_t : falx::test::ze::resource {
  std::uint32_t size;
  bool is_counter_based;
};

_ze_event_handle_t::_ze_event_handle_t(ze_event_pool_handle_t owner, bool counts)
    : pool(owner->token), is_counter_based(counts),
      state(std::make_shared<falx::test::ze::flag>()) {
  state->is_set = counts;
}

namespace falx::test::ze {
namespace {

void create_pool(ze_context_handle_t, const ze_event_pool_desc_t* description, std::uint32_t,
                 ze_device_handle_t*, ze_event_pool_handle_t* out) {
  require(description->count != 0, "an event pool is empty", ZE_RESULT_ERROR_INVALID_SIZE);
  *out = new _ze_event_pool_handle_t{
      {},
      description->count,
      find_extension<later::counter_based_events>(description->pNext) != nullptr};
}

void create_event(ze_event_pool_handle_t pool, const ze_event_desc_t* description,
                  ze_event_handle_t* out) {
  require(description->index < pool->size, "an event's index is beyond its pool");
  *out = new _ze_event_handle_t(pool, pool->is_counter_based);
}

template <bool value> void set_from_host(ze_event_handle_t event) {
  require(!event->is_counter_based, "the host signals or resets a counter-based event",
          ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
  require(value || !event->is_busy(), "the host resets an event that the device uses",
          ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE);
  event->state->is_set = value;
  wake_all();
}

void await_event(ze_event_handle_t event, std::uint64_t timeout) {
  await([state = event->state] { return state->is_set; }, timeout);
}

void query_event(ze_event_handle_t event) { await_event(event, 0); }

void query_times(ze_event_handle_t event, ze_kernel_timestamp_result_t* out) {
  query_event(event);
  out->global = out->context = {event->state->start, event->state->end};
}

} // namespace

FALX_ZE_TABLE(EventPool, event_pool) {
  table.pfnCreate = entry<create_pool>();
  table.pfnDestroy = entry<destroy<_ze_event_pool_handle_t>>();
}

FALX_ZE_TABLE(Event, event) {
  table.pfnCreate = entry<create_event>();
  table.pfnDestroy = entry<destroy<_ze_event_handle_t>>();
  table.pfnHostSignal = entry<set_from_host<true>>();
  table.pfnHostReset = entry<set_from_host<false>>();
  table.pfnHostSynchronize = entry<await_event>();
  table.pfnQueryStatus = entry<query_event>();
  table.pfnQueryKernelTimestamp = entry<query_times>();
}

} // namespace falx::test::ze
