// What an accessor's constructor does: it joins a command group, waits on the host, or neither.
#include "runtime/buffers/host_access.hpp"
#include "runtime/queues/command_group.hpp"
#include "runtime/received.hpp"

#include <sycl/handler.hpp>

namespace falx::runtime {
namespace {

class host_accessor_impl final : public accessor_impl {
public:
  host_accessor_impl(buffer_impl& buffer, const sycl::detail::access_request& request,
                     const sycl::property_list& options)
      : accessor_impl(buffer, request, options), buffer_(&buffer) {}

  void wait_for_turn(const buffer_access& access) { turn_.emplace(memory(), access); }

private:
  // The buffer's destructor would wait for this access, so it is put off until the access ends.
  const ref<buffer_impl> buffer_;
  std::optional<host_access> turn_;
};

} // namespace
} // namespace falx::runtime

namespace sycl::detail {

using namespace ::falx::runtime;

buffer_slot open_accessor(const buffer_base& memory, handler* group, sized_struct given,
                          const property_list& properties) {
  access_request request = *received<access_request>(given);
  if (request.where == target::host_buffer && group) request.where = target::host_task;
  buffer_impl& buffer = *impl_of(memory);
  if (request.where == target::host_buffer) {
    if (buffer.memory->recordings != 0)
      fail(errc::invalid,
           "a buffer can have no host accessor while commands that use it are being recorded");
    const auto state = make_ref<host_accessor_impl>(buffer, request, properties);
    const requirement needed = state->requirement_on_host();
    state->wait_for_turn(needed.access);
    state->retain();
    return {needed.first_element(), state.get()};
  }

  const auto state = make_ref<accessor_impl>(buffer, request, properties);
  state->placeholder = group == nullptr;
  std::byte* first = nullptr;
  if (group) {
    first = impl_of(*group).require(*state);
    impl_of(*group).held.emplace_back(&buffer);
  } else if (request.where == target::host_task) {
    first = state->requirement_on_host().first_element();
  }
  state->retain();
  return {first, state.get()};
}

} // namespace sycl::detail
