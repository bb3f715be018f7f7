#include "runtime/queues/command_group.hpp"

#include "runtime/bundles/bundle_impl.hpp"
#include "runtime/check/check.hpp"

#include <sycl/handler.hpp>

#include <algorithm>
#include <cstring>

namespace falx::runtime {
namespace {

const sycl::detail::accessor_state* accessor_of(const requirement& needed) {
  return needed.accessor.get();
}

void check_has(const bundle_impl& bundle, const image::contents& kernel,
               const device_impl& device) {
  if (!bundle.has_kernel(kernel.id_name))
    fail(errc::kernel_not_supported, "the kernel bundle does not hold the kernel ",
         kernel.display_name);
  if (!bundle.serves(device))
    fail(errc::kernel_not_supported, "the kernel bundle was not made for ", device.description());
}

/// Gives the host's memory to the device accessors among a host task's captures, as DPC++ does. A
/// host function has no list of fields, so they are found by their slots' values.
void bind_on_host(std::span<std::byte> captures, std::span<requirement> requirements) {
  using sycl::detail::buffer_slot;
  for (requirement& each : requirements) {
    const std::byte* const on_device = each.first_element();
    for (std::size_t at = 0; at + sizeof(buffer_slot) <= captures.size();
         at += alignof(buffer_slot)) {
      buffer_slot slot;
      std::memcpy(&slot, &captures[at], sizeof slot);
      if (slot.state != accessor_of(each)) continue;
      each = each.accessor->requirement_on_host();
      // A placeholder has no address yet.
      if (slot.data == on_device || !slot.data) slot.data = each.first_element();
      std::memcpy(&captures[at], &slot, sizeof slot);
    }
  }
}

} // namespace

void command_group::claim_command() {
  if (std::exchange(has_command_, true))
    fail(errc::invalid, "a command group holds at most one kernel, memory operation or host task");
}

void command_group::set_command(std::string_view name, ref<ur_command> what) {
  host_call& call = *set_action(native_action{make_ref<host_call>()}).call;
  call.command = std::move(what);
  call.name = name;
}

void command_group::set_copy(const box& to, const box& from) {
  if (from.bytes() != 0 && (!to.first || !from.first))
    fail(errc::invalid, "a copy cannot use a null pointer");
  if (to.bytes() < from.bytes())
    fail(errc::invalid, "cannot copy ", from.bytes(), " bytes to an accessor of ", to.bytes(),
         " bytes");
  plan_copy(to, from, set_action(copy_action{std::pmr::vector<rows>(arena())}).pieces);
}

std::byte* command_group::require(accessor_impl& used) {
  return requirements.emplace_back(used.requirement_on(context, device)).first_element();
}

void bind_accessors(kernel_action& kernel, std::span<requirement> requirements) {
  std::ranges::sort(requirements, {}, accessor_of);
  const image::contents& contents = *kernel.contents;
  for (const image::field& field : contents.fields) {
    if (field.kind != image::field_kind::buffer_slot) continue;

    sycl::detail::buffer_slot slot;
    std::memcpy(&slot, &kernel.closure[field.offset], sizeof slot);
    if (!slot.state) continue;
    // The state of an accessor that was not required may be gone by now: only its address is used.
    const auto found = std::ranges::lower_bound(requirements, slot.state, {}, accessor_of);
    if (found == requirements.end() || accessor_of(*found) != slot.state)
      fail(
          errc::kernel_argument, "the kernel ", contents.display_name,
          " takes an accessor that is not bound to its command group; pass it to handler::require");
    slot = {found->first_element(), nullptr};
    const std::size_t reach = found->access.end - found->access.begin;
    check::set_extent(kernel.closure, contents, field,
                      {{reinterpret_cast<std::uintptr_t>(found->data), reach}});
    std::memcpy(&kernel.closure[field.offset], &slot, sizeof slot);
  }
}

void command_group::complete(kernel_action& kernel) {
  const image::contents& contents = *kernel.contents;
  const bool takes_local =
      local_bytes != 0 &&
      std::ranges::count(contents.fields, image::field_kind::local_slot, &image::field::kind) != 0;
  // Accessors that the kernel does not take cannot be too large. If they fit they stay, since the
  // image lists none that lies in a union.
  if (local_bytes != 0 && !takes_local && local_bytes > device.limits().local_memory_bytes)
    local_bytes = 0;
  if (takes_local && contents.kind != image::kind::nd_range)
    fail(errc::kernel_argument, "the kernel ", contents.display_name,
         " has no work-groups, so it cannot take a local accessor; launch it over an nd_range");
  if (bundle) check_has(*bundle, contents, device);

  std::vector<bool> given(needs_all_arguments ? contents.captures.size() : 0);
  for (const argument_value& each : arguments) {
    kernel.set_argument(each.index, each.bytes);
    if (needs_all_arguments) given[each.index] = true;
  }
  for (std::size_t index = 0; index < given.size(); ++index)
    if (!given[index])
      fail(errc::kernel_argument, "a sycl::kernel holds no captures, and argument ", index,
           " of the kernel ", contents.display_name, " was not given with set_arg");
  if (check::applies_to(device)) check::add_tail(kernel.closure, contents);
  bind_accessors(kernel, requirements);
  kernel.local_bytes = local_bytes;
  kernel.local_alignment = local_alignment;
  kernel.constants = std::move(constants);
  kernel.prepare(context, device);
}

void command_group::build(sycl::detail::group_function function) {
  sycl::handler handler(from_impl, *this);
  function.call(function.state, handler);
  if (auto* kernel = std::get_if<kernel_action>(&work.what)) {
    complete(*kernel);
    return;
  }
  if (native_arguments) *native_arguments = std::move(arguments);
  bind_on_host(host_captures, requirements);
  if (host_call* const call = call_in(work.what))
    for (const requirement& each : requirements)
      call->memory.try_emplace(each.accessor.get(), each.accessor.get(), each.data,
                               each.access.end - each.access.begin);
}

} // namespace falx::runtime
