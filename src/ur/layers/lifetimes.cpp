#include "ur/layers/lifetimes.hpp"

#include "support/immortal.hpp"
#include "support/log.hpp"
#include "ur/layers/format.hpp"

#include <map>
#include <mutex>
#include <unordered_map>

namespace falx::ur::lifetimes {
namespace {

struct ledger {
  std::mutex mutex;
  std::unordered_map<const void*, entry> entries;
};

ledger& the_ledger() {
  static immortal<ledger> instance;
  return *instance;
}

bool is_handle(const type_info* type) { return type && type->kind == type_kind::handle; }

const void* object_at(const elements& objects, std::size_t index) {
  return *static_cast<const void* const*>(objects[index]);
}

ur_result_t error_for(std::string_view type) {
  if (type == "ur_platform_handle_t") return UR_RESULT_ERROR_INVALID_PLATFORM;
  if (type == "ur_device_handle_t") return UR_RESULT_ERROR_INVALID_DEVICE;
  if (type == "ur_context_handle_t") return UR_RESULT_ERROR_INVALID_CONTEXT;
  if (type == "ur_queue_handle_t") return UR_RESULT_ERROR_INVALID_QUEUE;
  if (type == "ur_event_handle_t") return UR_RESULT_ERROR_INVALID_EVENT;
  if (type == "ur_mem_handle_t") return UR_RESULT_ERROR_INVALID_MEM_OBJECT;
  if (type == "ur_program_handle_t") return UR_RESULT_ERROR_INVALID_PROGRAM;
  if (type == "ur_kernel_handle_t") return UR_RESULT_ERROR_INVALID_KERNEL;
  if (type == "ur_sampler_handle_t") return UR_RESULT_ERROR_INVALID_SAMPLER;
  return UR_RESULT_ERROR_INVALID_ARGUMENT;
}

/// What is wrong with passing the object; empty if nothing is.
std::string fault_of(const variable_info& param, const void* object) {
  const std::scoped_lock lock(the_ledger().mutex);
  const auto found = the_ledger().entries.find(object);
  if (found == the_ledger().entries.end()) return "has been released, or was never created";
  const entry& known = found->second;
  if (known.type != param.type)
    return concat("is no ", param.type->name, ": ", known.origin, " made it");
  // Releasing a root device does nothing, so it needs no reference.
  const bool is_device = error_for(param.type->name) == UR_RESULT_ERROR_INVALID_DEVICE;
  if (param.is_released && known.references == 0 && !is_device)
    return "is released more often than it was retained";
  return {};
}

void hand_out(const void* object, const type_info* type, const char* origin, bool is_owned) {
  const std::scoped_lock lock(the_ledger().mutex);
  entry& known = the_ledger().entries[object];
  // An address that was only lent may since have been freed, and used again.
  if (known.references == 0 && (is_owned || known.type != type)) known = {type, origin};
  if (is_owned)
    ++known.references;
  else
    known.is_lent = true;
}

void count_output(const call& current, const variable_info& param) {
  const elements objects = current.elements_of(param);
  if (!is_handle(objects.type) && !(param.is_owned && !param.type)) return;
  const type_info* type = is_handle(objects.type) ? objects.type : nullptr;
  for (std::size_t index = 0; index < objects.count; ++index)
    if (const void* object = object_at(objects, index))
      hand_out(object, type, current.function.name, param.is_owned);
}

} // namespace

ur_result_t check_inputs(const call& current) {
  for (const variable_info& param : current.function.params) {
    if (param.is_output || !is_handle(param.type)) continue;
    const elements objects = current.elements_of(param);
    for (std::size_t index = 0; index < objects.count; ++index) {
      const void* object = object_at(objects, index);
      const std::string fault = object ? fault_of(param, object) : "";
      if (fault.empty()) continue;
      log::warn(current.function.name, ": ", param.name, ' ', format_address(object), ' ', fault);
      return error_for(param.type->name);
    }
    if (param.is_shared && current.pointer(param))
      hand_out(current.pointer(param), param.type, current.function.name, false);
  }
  return UR_RESULT_SUCCESS;
}

release::release(const call& current) {
  for (const variable_info& param : current.function.params) {
    if (!param.is_released) continue;
    const std::scoped_lock lock(the_ledger().mutex);
    const auto found = the_ledger().entries.find(current.pointer(param));
    if (found == the_ledger().entries.end() || found->second.references == 0) return;
    object_ = found->first;
    before_ = found->second;
    if (--found->second.references == 0 && !before_.is_lent) the_ledger().entries.erase(found);
  }
}

void release::undo() const {
  if (!object_) return;
  hand_out(object_, before_.type, before_.origin, true);
  if (before_.is_lent) hand_out(object_, before_.type, before_.origin, false);
}

void count_outputs(const call& current, ur_result_t result) {
  for (const variable_info& param : current.function.params) {
    if (result != UR_RESULT_SUCCESS && !param.is_cleared) continue;
    if (param.is_output) {
      count_output(current, param);
    } else if (param.is_retained && is_handle(param.type)) {
      const std::scoped_lock lock(the_ledger().mutex);
      const entry first_seen{param.type, current.function.name, 0, true};
      ++the_ledger()
            .entries.try_emplace(current.pointer(param), first_seen)
            .first->second.references;
    }
  }
}

void report_leaks() {
  const std::scoped_lock lock(the_ledger().mutex);
  std::map<std::string, std::size_t> leaks;
  for (const auto& [object, known] : the_ledger().entries)
    if (known.references != 0)
      ++leaks[concat(known.type ? known.type->name : "USM allocation", " from ", known.origin)];
  for (const auto& [what, count] : leaks) log::warn("leaked ", count, ' ', what);
  the_ledger().entries.clear();
}

} // namespace falx::ur::lifetimes
