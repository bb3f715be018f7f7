#include "runtime/commands/action.hpp"

#include "runtime/usm/device_globals.hpp"
#include "support/immortal.hpp"

#include <algorithm>
#include <cstring>
#include <set>

namespace falx::runtime {

std::size_t bytes_of(std::span<const rows> pieces) {
  std::size_t total = 0;
  for (const rows& each : pieces) total += each.width * each.height;
  return total;
}

host_call* call_in(const action& what) {
  if (const auto* host = std::get_if<host_action>(&what)) return host->call.get();
  const auto* native = std::get_if<native_action>(&what);
  return native ? native->call.get() : nullptr;
}

std::string_view lasting_name(std::string_view name) {
  static immortal<std::mutex> mutex;
  static immortal<std::set<std::string, std::less<>>> names;
  const std::lock_guard lock(*mutex);
  return *names->emplace(name).first;
}

std::string_view name_of(const action& what) {
  if (const host_call* call = call_in(what); call && !call->name.empty()) return call->name;
  if (const auto* kernel = std::get_if<kernel_action>(&what)) return kernel->contents->display_name;
  constexpr std::array<std::string_view, std::variant_size_v<action>> names{
      "empty", "kernel", "copy", "fill", "hint", "host task", "native command", "graph"};
  return names[what.index()];
}

void kernel_action::set_argument(int index, std::span<const std::byte> value) {
  if (index < 0 || std::cmp_greater_equal(index, contents->captures.size()))
    fail(errc::kernel_argument, "the kernel ", contents->display_name, " has ",
         contents->captures.size(), " captures, so it has no argument ", index);
  const auto& capture = contents->captures[index];
  if (capture.size != value.size())
    fail(errc::kernel_argument, "argument ", index, " of the kernel ", contents->display_name,
         " has ", capture.size, " bytes, not ", value.size());
  std::ranges::copy(value, closure.begin() + capture.offset);
}

void kernel_action::prepare(context_impl& context, device_impl& device) {
  std::vector<specialization_value> values;
  values.reserve(constants.size());
  for (const constant_value& each : constants) values.push_back({each.id, each.bytes});
  const linked_kernel& kernel = link(*launch.image, kind_of(device));
  // Another pass may use other device_globals.
  if (kernel.image->closure_size != contents->closure_size)
    closure.resize(kernel.image->closure_size);
  for (std::size_t index = 0; index < kernel.globals.size(); ++index) {
    const auto [object, size] = kernel.globals[index];
    const std::byte* const copy = device_copy_of(
        context, device, *static_cast<const sycl::detail::device_global_slot*>(object), size);
    std::memcpy(&closure[kernel.addresses[index].offset], static_cast<const void*>(&copy),
                sizeof copy);
  }
  launch.closure = closure.data();
  prepared = prepare_launch(context, device, launch, local_bytes, local_alignment, values);
}

} // namespace falx::runtime
