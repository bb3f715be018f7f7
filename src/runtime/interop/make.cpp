// SYCL objects around native ones.
#include "runtime/interop/natives.hpp"
#include "runtime/platform/inventory.hpp"
#include "runtime/queues/event_impl.hpp"
#include "runtime/queues/queue_impl.hpp"

#include <sycl/interop.hpp>

#include <algorithm>

namespace sycl::detail {

using namespace ::falx::runtime;

namespace {

/// The back end's first visible device that `matches`.
template <class Predicate>
device_impl& find_device(backend which, const char* kind, const Predicate& matches) {
  for (const ref<device_impl>& each : inventory::get().devices())
    if (each->platform().backend() == which && matches(*each)) return *each;
  fail(errc::invalid, "the native object is no visible ", kind, " of the back end ",
       name_of(which));
}

/// The context's own device, or else its first.
ref<device_impl> member_of(const context_impl& owner, ur_device_handle_t handle) {
  const auto found = std::ranges::find(owner.devices(), handle, &device_impl::handle);
  return found == owner.devices().end() ? owner.devices().front() : *found;
}

} // namespace

platform adopt_platform(backend which, std::uintptr_t native) {
  const auto matches = [&](device_impl& each) {
    return native_of(which, platform(from_impl, &each.platform())) == native;
  };
  return {from_impl, &find_device(which, "platform", matches).platform()};
}

device adopt_device(backend which, std::uintptr_t native) {
  return {from_impl, &find_device(which, "device", [&](device_impl& each) {
            return native_handle(which, each) == native;
          })};
}

context adopt_context(backend which, std::uintptr_t native, const ref<error_sink>& on_error) {
  platform_impl& home = find_device(which, "context", [](device_impl&) { return true; }).platform();
  ur::context handle;
  FALX_UR(home, urContextCreateWithNativeHandle, native, home.adapter(), 0, nullptr, nullptr,
          handle.out());
  const auto members = ur::read_info<std::vector<ur_device_handle_t>>(
      [&](std::size_t size, void* value, std::size_t* size_out) {
        FALX_UR(home, urContextGetInfo, handle.get(), UR_CONTEXT_INFO_DEVICES, size, value,
                size_out);
      });
  std::vector<ref<device_impl>> devices;
  devices.reserve(members.size());
  for (const ur_device_handle_t member : members)
    devices.emplace_back(
        &find_device(which, "context", [&](device_impl& each) { return each.handle() == member; }));
  return {from_impl,
          make_ref<context_impl>(std::move(devices), on_error, property_list(), std::move(handle))};
}

queue adopt_queue(backend which, std::uintptr_t native, const context& owner,
                  const ref<error_sink>& on_error) {
  const context_impl& home = *impl_of(owner);
  expect(which, home.platform());
  ur::queue handle;
  FALX_UR(home.platform(), urQueueCreateWithNativeHandle, native, home.handle(), nullptr, nullptr,
          handle.out());
  const auto target =
      ur::read_info<ur_device_handle_t>([&](std::size_t size, void* value, std::size_t* size_out) {
        FALX_UR(home.platform(), urQueueGetInfo, handle.get(), UR_QUEUE_INFO_DEVICE, size, value,
                size_out);
      });
  const auto made = make_ref<queue_impl>(impl_of(owner), member_of(home, target), on_error,
                                         property::queue::in_order(), std::move(handle));
  made->first_stream().expose();
  return {from_impl, made};
}

event adopt_event(backend which, std::uintptr_t native, const context& owner) {
  context_impl& home = *impl_of(owner);
  expect(which, home.platform());
  ur::event adopted;
  FALX_UR(home.platform(), urEventCreateWithNativeHandle, native, home.handle(), nullptr,
          adopted.out());
  const ref<stream> on = private_stream(home, home.devices().front());
  const ur_event_handle_t waits[] = {adopted.get()};
  stream::turn turn(*on);
  enqueue(no_action{}, turn, waits, events_wanted::none);
  return {from_impl, make_ref<event_impl>(*on, turn.commit(std::move(adopted), false), nullptr,
                                          std::span<const event>())};
}

buffer_base adopt_buffer(backend which, std::uintptr_t native, const context& owner,
                         const event& available, std::size_t element_bytes) {
  context_impl& home = *impl_of(owner);
  expect(which, home.platform());
  auto* const data = from_number<std::byte*>(native);
  const auto ask = [&]<class T>(ur_usm_alloc_info_t what, T answer) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a handle
    FALX_UR(home.platform(), urUSMGetMemAllocInfo, home.handle(), data, what, sizeof answer,
            &answer, nullptr);
    return answer;
  };
  std::size_t bytes = 0;
  if (const auto known = home.allocations().find(data))
    bytes = known->start + known->bytes - native;
  else
    bytes = ask(UR_USM_ALLOC_INFO_BASE_PTR, data) + ask(UR_USM_ALLOC_INFO_SIZE, bytes) - data;
  bytes -= bytes % element_bytes;

  const ref<device_impl> target =
      member_of(home, ask(UR_USM_ALLOC_INFO_DEVICE, ur_device_handle_t{}));
  const bool in_host_memory = uses_host_memory(*target);
  const auto memory = make_ref<storage>(
      bytes, buffer_request{range(bytes), 1, 1, in_host_memory ? data : nullptr, in_host_memory},
      property_list());
  memory->adopt(data, *private_stream(home, target), impl_of(available)->end());
  return {from_impl, make_ref<buffer_impl>(memory)};
}

} // namespace sycl::detail
