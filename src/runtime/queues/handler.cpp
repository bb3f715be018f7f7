#include "runtime/check/check.hpp"
#include "runtime/commands/box.hpp"
#include "runtime/kernels/geometry.hpp"
#include "runtime/queues/command_group.hpp"
#include "runtime/received.hpp"
#include "runtime/usm/device_globals.hpp"

#include <sycl/handler.hpp>

#include <algorithm>

namespace sycl {

using namespace ::falx::runtime;

namespace {

std::byte* bytes_at(const void* address) {
  return static_cast<std::byte*>(const_cast<void*>(address));
}

byte_vector copy_of(command_group& group, const void* data, std::size_t bytes) {
  return {bytes_at(data), bytes_at(data) + bytes, group.arena()};
}

/// Binds the accessor to the group, since the program need not do so for a copy or a fill.
box box_of(command_group& group, detail::accessor_state* state) {
  if (!state) return {nullptr, 0};
  auto& used = static_cast<accessor_impl&>(*state);
  return used.box_at(group.require(used));
}

fill_action& set_fill(command_group& group, const box& to, const void* pattern,
                      std::size_t pattern_bytes) {
  if (to.bytes() != 0 && !to.first) fail(errc::invalid, "a fill cannot use a null pointer");
  auto& fill = group.set_action(
      fill_action{std::pmr::vector<rows>(group.arena()), copy_of(group, pattern, pattern_bytes)});
  plan_fill(to, fill.pieces);
  return fill;
}

box pitched(const void* first, std::size_t pitch, std::size_t width, std::size_t height) {
  std::size_t bytes = 0;
  if (width > pitch)
    fail(errc::invalid, "rows of ", width, " bytes do not fit a pitch of ", pitch, " bytes");
  if (__builtin_mul_overflow(pitch, height, &bytes))
    fail(errc::invalid, "the size of ", height, " rows of ", pitch, " bytes overflows");
  return {bytes_at(first), width, height, 1, pitch, bytes};
}

ref<host_call> call_of(ref<detail::host_function> function) {
  ref<host_call> call = make_ref<host_call>();
  call->function = std::move(function);
  return call;
}

void use_own_constants(command_group& group) {
  if (group.bundle)
    fail(errc::invalid, "a command group that uses a kernel bundle takes its specialization "
                        "constants from that bundle");
}

} // namespace

void detail::set_kernel(handler& to, sized_struct request) {
  const received<kernel_launch> launch(request);
  command_group& group = impl_of(to);
  const auto* contents = falx::runtime::link(*launch->image).image;
  byte_vector closure = copy_of(group, launch->closure, contents_of(*launch->image).closure_size);
  closure.resize(contents->closure_size);
  auto& kernel = group.set_action(kernel_action{*launch, contents, std::move(closure)});
  if (launch->local_size[0] == detail::automatic_size)
    choose_local_size(group.device, *contents, kernel.launch);
}

void detail::name_host_call(handler& group, const char* name) {
  if (host_call* const call = call_in(impl_of(group).work.what)) call->name = lasting_name(name);
}

void detail::check_group_size(const std::size_t* sizes, const std::size_t* greatest,
                              std::size_t count) {
  for (std::size_t index = 0; index < count; ++index)
    if (sizes[index] > greatest[index] && sizes[index] != automatic_size)
      fail(errc::nd_range, "a work-group of ", sizes[index], " work-items exceeds the ",
           greatest[index], " that the kernel's properties allow");
}

std::size_t detail::reserve_local(handler& in, std::size_t bytes, std::size_t alignment) {
  // No device has this much, and sums of it cannot overflow.
  constexpr std::size_t too_much = std::size_t{1} << 48;
  std::size_t& used = impl_of(in).local_bytes;
  if (alignment > falx::abi::greatest_alignment)
    fail(errc::feature_not_supported, "local memory is aligned to ", falx::abi::greatest_alignment,
         " bytes at most, not to ", alignment);
  impl_of(in).local_alignment = std::max<std::size_t>(impl_of(in).local_alignment, alignment);
  // Sixteen bytes let a device use its widest loads.
  alignment = std::max<std::size_t>(alignment, 16);
  const std::size_t offset = (used + alignment - 1) / alignment * alignment;
  used = offset + std::min(bytes, too_much);
  if (check::applies_to(impl_of(in).device)) return offset | bytes << check::local_size_shift;
  return offset;
}

std::size_t handler::bytes_in(std::size_t count, std::size_t element_bytes) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, element_bytes, &bytes))
    fail(errc::invalid, "the size of ", count, " elements of ", element_bytes, " bytes overflows");
  return bytes;
}

void handler::require_state(detail::accessor_state* used) {
  if (!used) fail(errc::invalid, "handler::require: the accessor is empty, as it has no buffer");
  group_.require(static_cast<accessor_impl&>(*used));
}

void handler::set_argument(int index, detail::sized_struct given) {
  const received<detail::argument> value(given);
  argument_value made{
      index, {bytes_at(value->data), bytes_at(value->data) + value->bytes}, {}, value->local_bytes};
  if (value->is_address) made.address = *static_cast<const void* const*>(value->data);
  if (value->accessor) {
    require_state(value->accessor);
    made.address = group_.requirements.back().data;
  }
  group_.arguments.push_back(std::move(made));
}

void handler::depends_on(const event& earlier) { group_.earlier.push_back(earlier); }

void handler::depend_on_all(list_view<event> earlier) {
  group_.earlier.insert(group_.earlier.end(), earlier.begin(), earlier.end());
}

void handler::set_host_task(ref<detail::host_function> function) {
  group_.set_action(host_action{call_of(std::move(function))});
}

void handler::set_host_captures(void* captures, std::size_t bytes) {
  group_.host_captures = {bytes_at(captures), bytes};
}

void handler::set_native_command(ref<detail::host_function> function) {
  group_.set_action(native_action{call_of(std::move(function))});
}

void handler::memcpy(void* to, const void* from, std::size_t bytes) {
  group_.set_copy({bytes_at(to), bytes}, {bytes_at(from), bytes});
}

void handler::memset(void* to, int value, std::size_t bytes) {
  const auto byte = static_cast<unsigned char>(value);
  set_fill(group_, {bytes_at(to), bytes}, &byte, 1).is_memset = true;
}

void handler::fill_memory(void* to, const void* pattern, std::size_t pattern_bytes,
                          std::size_t count) {
  set_fill(group_, {bytes_at(to), bytes_in(count, pattern_bytes)}, pattern, pattern_bytes);
}

void handler::ext_oneapi_memcpy2d(void* to, std::size_t to_pitch, const void* from,
                                  std::size_t from_pitch, std::size_t width, std::size_t height) {
  group_.set_copy(pitched(to, to_pitch, width, height), pitched(from, from_pitch, width, height));
}

void handler::fill_rows(void* to, std::size_t pitch, const void* pattern, std::size_t pattern_bytes,
                        std::size_t width, std::size_t height) {
  set_fill(group_,
           pitched(to, bytes_in(pitch, pattern_bytes), bytes_in(width, pattern_bytes), height),
           pattern, pattern_bytes);
}

void handler::prefetch(const void* address, std::size_t bytes) {
  group_.set_action(hint_action{address, bytes, true});
}

void handler::mem_advise(const void* address, std::size_t bytes, int advice) {
  group_.set_action(hint_action{address, bytes, false, advice});
}

void handler::copy_out(detail::accessor_state* from, void* to) {
  const box source = box_of(group_, from);
  group_.set_copy({bytes_at(to), source.bytes()}, source);
}

void handler::copy_in(const void* from, detail::accessor_state* to) {
  const box target = box_of(group_, to);
  group_.set_copy(target, {bytes_at(from), target.bytes()});
}

void handler::copy_between(detail::accessor_state* from, detail::accessor_state* to) {
  group_.set_copy(box_of(group_, to), box_of(group_, from));
}

void handler::fill_elements(detail::accessor_state* to, const void* value) {
  set_fill(group_, box_of(group_, to), value,
           to ? static_cast<accessor_impl*>(to)->element_bytes() : 0);
}

void handler::update_host_copy(detail::accessor_state* which) {
  group_.set_action(no_action{});
  if (!which) return;
  auto& used = static_cast<accessor_impl&>(*which);
  std::erase_if(group_.requirements,
                [&](const requirement& each) { return each.accessor.get() == &used; });
  group_.requirements.push_back(used.host_update());
}

void* handler::locate(detail::sized_struct variable, std::size_t count, std::size_t first,
                      std::size_t element_bytes) {
  const detail::global_variable global = *received<detail::global_variable>(variable);
  const std::size_t size = global.value_bytes / element_bytes;
  if (first > size || count > size - first)
    fail(errc::invalid, "the copy reaches beyond the ", global.value_bytes,
         " bytes of the device_global");
  auto* const place =
      static_cast<std::byte*>(const_cast<void*>(global.value)) + first * element_bytes;
  if (!global.slot) return place;
  return device_copy_of(group_.context, group_.device, *global.slot, global.object_bytes) +
         (place - reinterpret_cast<const std::byte*>(global.slot));
}

void handler::keep(ref<detail::shared_object> object) { group_.work.kept = std::move(object); }

void handler::ext_oneapi_barrier() {
  group_.set_action(no_action{});
  group_.barrier = barrier_kind::after_all;
}

void handler::barrier_after(list_view<event> earlier) {
  group_.set_action(no_action{});
  group_.barrier = barrier_kind::after_events;
  depend_on_all(earlier);
}

void handler::set_constant(const void* id, const void* value, std::size_t bytes) {
  use_own_constants(group_);
  group_.sets_constants = true;
  std::erase_if(group_.constants, [&](const constant_value& each) { return each.id == id; });
  group_.constants.push_back({id, {bytes_at(value), bytes_at(value) + bytes}});
}

const void* handler::find_constant(const void* id) const {
  use_own_constants(group_);
  const auto found = std::ranges::find(group_.constants, id, &constant_value::id);
  // A specialization_id starts with its default value.
  return found == group_.constants.end() ? id : found->bytes.data();
}

} // namespace sycl
