#include "runtime/queues/command_group.hpp"

#include "runtime/check/check.hpp"
#include "runtime/queues/use_bundle.hpp"

#include <sycl/handler.hpp>

#include <algorithm>
#include <cstring>

namespace falx::runtime {

void command_group::claim_command() {
  if (std::exchange(has_command_, true))
    fail(errc::invalid, "a command group holds at most one kernel, memory operation or host task");
}

std::byte* command_group::require(accessor_impl& used) {
  const auto known = std::ranges::find(requirements, &used,
                                       [](const requirement& each) { return each.accessor.get(); });
  if (known != requirements.end()) return known->first_element();
  return requirements.emplace_back(used.requirement_on(context, device)).first_element();
}

void bind_accessors(kernel_action& kernel, std::span<const requirement> requirements) {
  const image::contents& contents = *kernel.contents;
  for (const image::field& field : contents.fields) {
    if (field.kind != image::field_kind::buffer_slot) continue;

    sycl::detail::buffer_slot slot;
    std::memcpy(&slot, &kernel.closure[field.offset], sizeof slot);
    if (!slot.state) continue;
    // The state of an accessor that was not required may be gone by now: only its address is used.
    const auto found = std::ranges::find_if(
        requirements, [&](const requirement& each) { return each.accessor.get() == slot.state; });
    if (found == requirements.end())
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
  if (bundle) check_bundle_has(*this, *kernel.launch.image);

  for (const argument_value& each : arguments) kernel.set_argument(each.index, each.bytes);
  for (std::size_t index = 0; needs_all_arguments && index < contents.captures.size(); ++index)
    if (std::ranges::count(arguments, static_cast<int>(index), &argument_value::index) == 0)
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
  host_call* call = nullptr;
  if (const auto* host = std::get_if<host_action>(&work.what)) call = host->call.get();
  if (const auto* native = std::get_if<native_action>(&work.what)) call = native->call.get();
  if (call)
    for (const requirement& each : requirements)
      call->memory.emplace_back(each.accessor.get(), each.data);
}

} // namespace falx::runtime
