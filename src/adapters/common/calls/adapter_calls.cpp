// The adapter's own handle, which opens and closes the back end, and the calls that search it.
#include "adapters/common/backend.hpp"
#include "adapters/common/calls/boundary.hpp"
#include "adapters/common/logger.hpp"
#include "support/immortal.hpp"

namespace falx::adapter::calls {
namespace {

struct adapter_state : ur_adapter_handle_t_ {
  std::mutex mutex;
  std::unique_ptr<backend> opened;
  std::uint32_t references = 0;
  std::string reason;
  std::string remedy;
};

adapter_state& state() {
  static immortal<adapter_state> instance;
  return *instance;
}

void try_to_open(adapter_state& self) {
  try {
    self.opened = open_backend();
  } catch (const unavailable& cause) {
    self.reason = cause.what();
    self.remedy = cause.remedy;
  } catch (const setting_error& cause) {
    self.reason = cause.what();
    self.remedy = "correct or unset that setting";
    throw;
  } catch (const error& cause) {
    self.reason = cause.what();
    self.remedy = "check the driver's installation";
  }
}

void get_adapter(std::uint32_t room, ur_adapter_handle_t* out, std::uint32_t* count) {
  adapter_state& self = state();
  const std::lock_guard lock(self.mutex);
  if (!self.opened) try_to_open(self);
  if (count) *count = self.opened ? 1 : 0;
  if (!self.opened || !out || room == 0) return;
  ++self.references;
  *out = &self;
}

void get_failure(const char** reason, const char** remedy) {
  *reason = state().reason.c_str();
  *remedy = state().remedy.c_str();
}

void retain_adapter(adapter_state& self) {
  const std::lock_guard lock(self.mutex);
  ++self.references;
}

void release_adapter(adapter_state& self) {
  const std::lock_guard lock(self.mutex);
  if (self.references == 0)
    throw failure(UR_RESULT_ERROR_INVALID_OPERATION, "the adapter is not retained");
  if (--self.references == 0) self.opened.reset();
}

bool adapter_info(adapter_state& self, ur_adapter_info_t query, answer out) {
  const std::lock_guard lock(self.mutex);
  switch (query) {
  case UR_ADAPTER_INFO_BACKEND: return out.as<ur_backend_t>(backend_id);
  case UR_ADAPTER_INFO_REFERENCE_COUNT: return out.as<std::uint32_t>(self.references);
  case UR_ADAPTER_INFO_VERSION: return out.as<std::uint32_t>(1);
  default: return false;
  }
}

void set_logger(adapter_state&, ur_logger_callback_t callback, void* data,
                ur_logger_level_t level) {
  set_log_callback(callback, data, level);
}

void set_logger_level(adapter_state&, ur_logger_level_t level) { set_log_level(level); }

const std::vector<ref<platform>>& platforms_of(adapter_state& self) {
  if (!self.opened) throw failure(UR_RESULT_ERROR_UNINITIALIZED, "the adapter has been released");
  return self.opened->platforms;
}

void get_platforms(adapter_state& self, std::uint32_t room, ur_platform_handle_t* out,
                   std::uint32_t* count) {
  if (!out && !count) throw failure(UR_RESULT_ERROR_INVALID_VALUE, "nothing was asked for");
  if (out && room == 0)
    throw failure(UR_RESULT_ERROR_INVALID_SIZE, "there is room for no platform");
  const auto& platforms = platforms_of(self);
  if (count) *count = platforms.size();
  for (std::size_t index = 0; out && index < room && index < platforms.size(); ++index)
    out[index] = platforms[index].get();
}

void adopt_platform(ur_native_handle_t native, adapter_state& self, const void*,
                    ur_platform_handle_t* out) {
  for (const ref<platform>& candidate : platforms_of(self))
    if (candidate->native() == native) {
      *out = candidate.get();
      return;
    }
  throw failure(UR_RESULT_ERROR_INVALID_PLATFORM, "the handle is no platform of this adapter");
}

void adopt_device(ur_native_handle_t native, adapter_state& self, const void*,
                  ur_device_handle_t* out) {
  for (const ref<platform>& candidate : platforms_of(self))
    if (ref<device> found = candidate->adopt_device(native)) {
      *out = found->parent ? found.detach() : found.get();
      return;
    }
  throw failure(UR_RESULT_ERROR_INVALID_DEVICE, "the handle is no device of this adapter");
}

void adopt_context(ur_native_handle_t native, adapter_state& self, std::uint32_t count,
                   const ur_device_handle_t* handles,
                   const ur_context_native_properties_t* properties, ur_context_handle_t* out) {
  const std::vector<device*> members = count ? devices_of(count, handles) : std::vector<device*>();
  platform& home = count ? members.front()->home : *platforms_of(self).front();
  *out = home.adopt_context(native, members, owns_native(properties)).detach();
}

} // namespace

ur_adapter_handle_t adapter_handle() { return &state(); }

void add_adapter_calls(ur_dditable_t& table, ur_falx_dditable_t& falx) {
  table.Adapter.pfnGet = entry<get_adapter>();
  table.Adapter.pfnRetain = entry<retain_adapter>();
  table.Adapter.pfnRelease = entry<release_adapter>();
  table.Adapter.pfnGetInfo = entry<adapter_info>();
  table.Adapter.pfnSetLoggerCallback = entry<set_logger>();
  table.Adapter.pfnSetLoggerCallbackLevel = entry<set_logger_level>();
  falx.pfnAdapterGetFailure = entry<get_failure>();

  table.Platform.pfnGet = entry<get_platforms>();
  table.Platform.pfnCreateWithNativeHandle = entry<adopt_platform>();
  table.Device.pfnCreateWithNativeHandle = entry<adopt_device>();
  table.Context.pfnCreateWithNativeHandle = entry<adopt_context>();
}

} // namespace falx::adapter::calls
