// Queues and events.
#include "adapters/common/calls/boundary.hpp"
#include "adapters/common/event_watcher.hpp"

namespace falx::adapter::calls {
namespace {

void create_queue(context& owner, device& target, const ur_queue_properties_t* properties,
                  ur_queue_handle_t* out) {
  const ur_queue_flags_t flags = properties ? properties->flags : 0;
  const auto has_all = [&](ur_queue_flags_t wanted) { return (flags & wanted) == wanted; };
  if (!owner.holds(target))
    throw failure(UR_RESULT_ERROR_INVALID_DEVICE, "the device is not in the context");
  if (has_all(UR_QUEUE_FLAG_PRIORITY_LOW | UR_QUEUE_FLAG_PRIORITY_HIGH) ||
      has_all(UR_QUEUE_FLAG_SUBMISSION_BATCHED | UR_QUEUE_FLAG_SUBMISSION_IMMEDIATE))
    throw failure(UR_RESULT_ERROR_INVALID_QUEUE_PROPERTIES, "the flags contradict each other");
  if (flags & (UR_QUEUE_FLAG_ON_DEVICE | UR_QUEUE_FLAG_ON_DEVICE_DEFAULT))
    throw failure(UR_RESULT_ERROR_INVALID_QUEUE_PROPERTIES, "kernels cannot have queues");
  ref<queue> made = owner.make_queue(target, flags);
  if (flags & UR_QUEUE_FLAG_USE_DEFAULT_STREAM) owner.busy.note_exposed(*made);
  *out = made.detach();
}

void adopt_queue(ur_native_handle_t native, context& owner, device* target,
                 const ur_queue_native_properties_t* properties, ur_queue_handle_t* out) {
  ur_queue_flags_t flags = 0;
  for (const void* link = properties ? properties->pNext : nullptr; link;) {
    const auto* extension = static_cast<const ur_base_properties_t*>(link);
    if (extension->stype == UR_STRUCTURE_TYPE_QUEUE_PROPERTIES)
      flags = static_cast<const ur_queue_properties_t*>(link)->flags;
    link = extension->pNext;
  }
  ref<queue> made = owner.adopt_queue(native, target, flags, owns_native(properties));
  owner.busy.note_exposed(*made);
  *out = made.detach();
}

void queue_native_handle(queue& subject, ur_queue_native_desc_t*, ur_native_handle_t* out) {
  subject.home->busy.note_exposed(subject);
  *out = subject.native();
}

bool queue_info(queue& subject, ur_queue_info_t query, answer out) {
  switch (query) {
  case UR_QUEUE_INFO_CONTEXT: return out.as<ur_context_handle_t>(subject.home.get());
  case UR_QUEUE_INFO_DEVICE: return out.as<ur_device_handle_t>(subject.target.get());
  case UR_QUEUE_INFO_FLAGS: return out.as<ur_queue_flags_t>(subject.flags);
  case UR_QUEUE_INFO_REFERENCE_COUNT: return out.as<std::uint32_t>(subject.references());
  case UR_QUEUE_INFO_EMPTY: return out.flag(subject.idle());
  default: return false;
  }
}

void finish(queue& subject) { subject.finish(); }

void flush(queue& subject) { subject.flush(); }

bool event_info(event& subject, ur_event_info_t query, answer out) {
  switch (query) {
  case UR_EVENT_INFO_COMMAND_QUEUE: return out.as<ur_queue_handle_t>(subject.source.get());
  case UR_EVENT_INFO_CONTEXT: return out.as<ur_context_handle_t>(&subject.home());
  case UR_EVENT_INFO_COMMAND_TYPE: return out.as<ur_command_t>(subject.type);
  case UR_EVENT_INFO_COMMAND_EXECUTION_STATUS: return out.as<ur_event_status_t>(subject.status());
  case UR_EVENT_INFO_REFERENCE_COUNT: return out.as<std::uint32_t>(subject.references());
  default: return false;
  }
}

bool profiling_info(event& subject, ur_profiling_info_t moment, answer out) {
  if (!subject.replay && !subject.timed())
    throw failure(UR_RESULT_ERROR_PROFILING_INFO_NOT_AVAILABLE, "the queue does not profile");
  if (moment > UR_PROFILING_INFO_COMMAND_COMPLETE) return false;
  if (subject.replay) return out.as<std::uint64_t>(subject.replay->time(subject, moment));
  if (subject.type == UR_COMMAND_TIMESTAMP_RECORDING_EXP &&
      moment == UR_PROFILING_INFO_COMMAND_START)
    moment = UR_PROFILING_INFO_COMMAND_END;
  return out.as<std::uint64_t>(subject.time(moment));
}

void wait_for_events(std::uint32_t count, const ur_event_handle_t* handles) {
  if (count == 0) throw failure(UR_RESULT_ERROR_INVALID_VALUE, "there is no event to wait for");
  for (ur_event_handle_t handle : std::span(handles, count)) {
    event& subject = static_cast<event&>(*handle);
    subject.wait();
    if (subject.source) subject.source->watcher().settle(subject);
  }
}

void adopt_event(ur_native_handle_t native, context& owner,
                 const ur_event_native_properties_t* properties, ur_event_handle_t* out) {
  *out = owner.adopt_event(native, owns_native(properties)).detach();
}

bool set_callback(event& subject, ur_execution_info_t state, ur_event_callback_t callback,
                  void* data) {
  if (state == UR_EXECUTION_INFO_QUEUED) return false;
  if (state == UR_EXECUTION_INFO_SUBMITTED || subject.status() == UR_EVENT_STATUS_COMPLETE)
    callback(&subject, state, data);
  else if (subject.source)
    subject.source->watcher().add(subject, state, callback, data);
  else
    std::make_shared<event_watcher>()->add(subject, state, callback, data);
  return true;
}

} // namespace

void add_queue_calls(ur_dditable_t& table) {
  table.Queue.pfnCreate = entry<create_queue>();
  table.Queue.pfnCreateWithNativeHandle = entry<adopt_queue>();
  table.Queue.pfnRetain = entry<retain<queue>>();
  table.Queue.pfnRelease = entry<release<queue>>();
  table.Queue.pfnGetNativeHandle = entry<queue_native_handle>();
  table.Queue.pfnGetInfo = entry<queue_info>();
  table.Queue.pfnFinish = entry<finish>();
  table.Queue.pfnFlush = entry<flush>();

  table.Event.pfnGetInfo = entry<event_info>();
  table.Event.pfnGetProfilingInfo = entry<profiling_info>();
  table.Event.pfnWait = entry<wait_for_events>();
  table.Event.pfnRetain = entry<retain<event>>();
  table.Event.pfnRelease = entry<release<event>>();
  table.Event.pfnGetNativeHandle = entry<native_handle<event>>();
  table.Event.pfnCreateWithNativeHandle = entry<adopt_event>();
  table.Event.pfnSetCallback = entry<set_callback>();
}

} // namespace falx::adapter::calls
