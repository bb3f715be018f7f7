// Every enqueue call, reduced to one of a queue's operations.
#include "adapters/common/calls/boundary.hpp"
#include "adapters/common/launch_geometry.hpp"
#include "adapters/common/transfers.hpp"

namespace falx::adapter::calls {
namespace {

using std::size_t;

struct nothing {};

ref<event> start(queue& on, nothing, const submission& order) { return on.mark(order); }

ref<event> start(queue& on, const launch_operation& launch, const submission& order) {
  return does_nothing(launch) ? on.mark(order) : on.launch(launch, order);
}

ref<event> start(queue& on, const copy_operation& copy, const submission& order) {
  return does_nothing(copy) ? on.mark(order) : on.copy(copy, order);
}

ref<event> start(queue& on, const fill_operation& fill, const submission& order) {
  return does_nothing(fill) ? on.mark(order) : on.fill(fill, order);
}

ref<event> start(queue& on, const hint_operation& hint, const submission& order) {
  return on.hint(hint, order);
}

template <class Operation>
void enqueue(queue& on, ur_command_t type, const Operation& operation, ordering order,
             bool blocking = false) {
  ref<event> done = on.give_work(
      [&] { return start(on, operation, {type, order.waits, blocking || order.signal}); });
  if (blocking) done->wait();
  if (order.signal) *order.signal = done.detach();
}

void launch_closure(queue& on, kernel& code, const void* block, const void* closure, size_t size,
                    ordering order) {
  enqueue(on, UR_COMMAND_KERNEL_LAUNCH,
          launch_operation{&code,
                           static_cast<const abi::launch_block*>(block),
                           {static_cast<const std::byte*>(closure), size}},
          order);
}

void launch(queue& on, kernel& code, std::uint32_t dimensions, const size_t* offset,
            const size_t* global, const size_t* local, std::uint32_t property_count,
            const ur_kernel_launch_property_t* properties, ordering order) {
  packed_arguments arguments = code.arguments.pack();
  standard_launch standard{arguments.offsets, extent_of(dimensions, offset, 0), false,
                           &code.arguments};
  for (const ur_kernel_launch_property_t& property : std::span(properties, property_count)) {
    if (property.id == UR_KERNEL_LAUNCH_PROPERTY_ID_COOPERATIVE)
      standard.cooperative = property.value.cooperative;
    else if (property.id == UR_KERNEL_LAUNCH_PROPERTY_ID_WORK_GROUP_MEMORY)
      arguments.local_bytes += property.value.workgroup_mem_size;
    else if (property.id == UR_KERNEL_LAUNCH_PROPERTY_ID_CLUSTER_DIMENSION)
      unsupported("clusters of work-groups");
  }
  const abi::launch_block block =
      make_launch_block(code.facts(*on.target), dimensions, global, local, arguments.local_bytes);
  enqueue(on, UR_COMMAND_KERNEL_LAUNCH, launch_operation{&code, &block, arguments.bytes, &standard},
          order);
}

template <ur_command_t type> void mark(queue& on, ordering order) {
  enqueue(on, type, nothing{}, order);
}

void barrier_with_properties(queue& on, const ur_exp_enqueue_ext_properties_t*, ordering order) {
  mark<UR_COMMAND_EVENTS_WAIT_WITH_BARRIER>(on, order);
}

void record_time(queue& on, bool blocking, ordering order) {
  enqueue(on, UR_COMMAND_TIMESTAMP_RECORDING_EXP, nothing{}, order, blocking);
}

void run_native(queue& on, ur_exp_enqueue_native_command_function_t function, void* data,
                std::uint32_t, const ur_mem_handle_t*, const void*, ordering order) {
  ref<event> done = on.give_work([&] {
    return on.run_native(function, data,
                         {UR_COMMAND_ENQUEUE_NATIVE_EXP, order.waits, order.signal != nullptr});
  });
  if (order.signal) *order.signal = done.detach();
}

void read_buffer(queue& on, buffer& from, bool blocking, size_t offset, size_t size, void* to,
                 ordering order) {
  enqueue(on, UR_COMMAND_MEM_BUFFER_READ,
          copy_operation{to, from.used_by(*on.target).at(offset, size), size}, order, blocking);
}

void write_buffer(queue& on, buffer& to, bool blocking, size_t offset, size_t size,
                  const void* from, ordering order) {
  enqueue(on, UR_COMMAND_MEM_BUFFER_WRITE,
          copy_operation{to.used_by(*on.target).at(offset, size), from, size}, order, blocking);
}

void copy_buffer(queue& on, buffer& from, buffer& to, size_t from_offset, size_t to_offset,
                 size_t size, ordering order) {
  enqueue(on, UR_COMMAND_MEM_BUFFER_COPY,
          copy_operation{to.used_by(*on.target).at(to_offset, size),
                         from.used_by(*on.target).at(from_offset, size), size},
          order);
}

template <ur_command_t type>
void transfer_box(queue& on, buffer& memory, bool blocking, ur_rect_offset_t origin,
                  ur_rect_offset_t host_origin, ur_rect_region_t region, size_t row, size_t slice,
                  size_t host_row, size_t host_slice, void* host, ordering order) {
  box to(memory.used_by(*on.target), origin, region, {row, slice});
  box from(host, host_origin, region, {host_row, host_slice});
  if (type == UR_COMMAND_MEM_BUFFER_READ_RECT) std::swap(to, from);
  enqueue(on, type, copy_between(to, from, region), order, blocking);
}

void copy_box(queue& on, buffer& from, buffer& to, ur_rect_offset_t from_origin,
              ur_rect_offset_t to_origin, ur_rect_region_t region, size_t from_row,
              size_t from_slice, size_t to_row, size_t to_slice, ordering order) {
  enqueue(on, UR_COMMAND_MEM_BUFFER_COPY_RECT,
          copy_between({to.used_by(*on.target), to_origin, region, {to_row, to_slice}},
                       {from.used_by(*on.target), from_origin, region, {from_row, from_slice}},
                       region),
          order);
}

void fill_buffer(queue& on, buffer& to, const void* pattern, size_t pattern_size, size_t offset,
                 size_t size, ordering order) {
  enqueue(on, UR_COMMAND_MEM_BUFFER_FILL,
          linear_fill(to.used_by(*on.target).at(offset, size), pattern, pattern_size, size), order);
}

void map(queue& on, buffer& memory, bool blocking, ur_map_flags_t flags, size_t offset, size_t size,
         ordering order, void** out) {
  const bool discards = flags & UR_MAP_FLAG_WRITE_INVALIDATE_REGION;
  *out = memory.map(offset, size, flags != UR_MAP_FLAG_READ).host;
  enqueue(on, UR_COMMAND_MEM_BUFFER_MAP,
          copy_operation{*out, memory.used_by(*on.target).at(offset, size), discards ? 0 : size},
          order, blocking);
}

void unmap(queue& on, buffer& memory, void* host, ordering order) {
  const buffer::mapping part = memory.unmap(host);
  enqueue(on, UR_COMMAND_MEM_UNMAP,
          copy_operation{memory.used_by(*on.target).at(part.offset, part.size), host,
                         part.writes ? part.size : 0},
          order);
}

void copy_usm(queue& on, bool blocking, void* to, const void* from, size_t size, ordering order) {
  enqueue(on, UR_COMMAND_USM_MEMCPY, copy_operation{to, from, size}, order, blocking);
}

void copy_usm_rows(queue& on, bool blocking, void* to, size_t to_pitch, const void* from,
                   size_t from_pitch, size_t width, size_t height, ordering order) {
  const ur_rect_region_t region{width, height, 1};
  enqueue(on, UR_COMMAND_USM_MEMCPY_2D,
          copy_between({to, {}, region, {to_pitch}}, {from, {}, region, {from_pitch}}, region),
          order, blocking);
}

void fill_usm(queue& on, void* to, size_t pattern_size, const void* pattern, size_t size,
              ordering order) {
  enqueue(on, UR_COMMAND_USM_FILL, linear_fill(to, pattern, pattern_size, size), order);
}

void fill_usm_rows(queue& on, void* to, size_t pitch, size_t pattern_size, const void* pattern,
                   size_t width, size_t height, ordering order) {
  const planar_fill fill(to, pitch, pattern, pattern_size, width, height);
  for (const fill_operation& part : fill.parts)
    enqueue(on, UR_COMMAND_USM_FILL_2D, part,
            {std::exchange(order.waits, {}), &part == &fill.parts.back() ? order.signal : nullptr});
}

void prefetch(queue& on, const void* address, size_t size, ur_usm_migration_flags_t,
              ordering order) {
  enqueue(on, UR_COMMAND_USM_PREFETCH, hint_operation{address, size}, order);
}

void advise(queue& on, const void* address, size_t size, ur_usm_advice_flags_t advice,
            ur_event_handle_t* signal) {
  if (advice == 0) advice = UR_USM_ADVICE_FLAG_DEFAULT;
  enqueue(on, UR_COMMAND_USM_ADVISE, hint_operation{address, size, advice}, {{}, signal});
}

std::byte* global_bytes(queue& on, program& owner, const char* name, size_t offset, size_t size) {
  owner.require_built();
  const std::span<std::byte> variable = owner.global_variable(*on.target, name);
  if (offset > variable.size() || size > variable.size() - offset)
    throw failure(UR_RESULT_ERROR_INVALID_VALUE, name, " has only ", variable.size(), " bytes");
  return variable.data() + offset;
}

void write_global(queue& on, program& owner, const char* name, bool blocking, size_t size,
                  size_t offset, const void* from, ordering order) {
  enqueue(on, UR_COMMAND_DEVICE_GLOBAL_VARIABLE_WRITE,
          copy_operation{global_bytes(on, owner, name, offset, size), from, size}, order, blocking);
}

void read_global(queue& on, program& owner, const char* name, bool blocking, size_t size,
                 size_t offset, void* to, ordering order) {
  enqueue(on, UR_COMMAND_DEVICE_GLOBAL_VARIABLE_READ,
          copy_operation{to, global_bytes(on, owner, name, offset, size), size}, order, blocking);
}

} // namespace

void add_enqueue_calls(ur_dditable_t& table, ur_falx_dditable_t& falx) {
  falx.pfnEnqueueKernel = entry<launch_closure>();
  table.Enqueue.pfnKernelLaunch = entry<launch>();
  table.Enqueue.pfnEventsWait = entry<mark<UR_COMMAND_EVENTS_WAIT>>();
  table.Enqueue.pfnEventsWaitWithBarrier = entry<mark<UR_COMMAND_EVENTS_WAIT_WITH_BARRIER>>();
  table.Enqueue.pfnEventsWaitWithBarrierExt = entry<barrier_with_properties>();
  table.EnqueueExp.pfnTimestampRecordingExp = entry<record_time>();
  table.EnqueueExp.pfnNativeCommandExp = entry<run_native>();

  table.Enqueue.pfnMemBufferRead = entry<read_buffer>();
  table.Enqueue.pfnMemBufferWrite = entry<write_buffer>();
  table.Enqueue.pfnMemBufferCopy = entry<copy_buffer>();
  table.Enqueue.pfnMemBufferReadRect = entry<transfer_box<UR_COMMAND_MEM_BUFFER_READ_RECT>>();
  table.Enqueue.pfnMemBufferWriteRect = entry<transfer_box<UR_COMMAND_MEM_BUFFER_WRITE_RECT>>();
  table.Enqueue.pfnMemBufferCopyRect = entry<copy_box>();
  table.Enqueue.pfnMemBufferFill = entry<fill_buffer>();
  table.Enqueue.pfnMemBufferMap = entry<map>();
  table.Enqueue.pfnMemUnmap = entry<unmap>();

  table.Enqueue.pfnUSMMemcpy = entry<copy_usm>();
  table.Enqueue.pfnUSMMemcpy2D = entry<copy_usm_rows>();
  table.Enqueue.pfnUSMFill = entry<fill_usm>();
  table.Enqueue.pfnUSMFill2D = entry<fill_usm_rows>();
  table.Enqueue.pfnUSMPrefetch = entry<prefetch>();
  table.Enqueue.pfnUSMAdvise = entry<advise>();
  table.Enqueue.pfnDeviceGlobalVariableWrite = entry<write_global>();
  table.Enqueue.pfnDeviceGlobalVariableRead = entry<read_global>();
}

} // namespace falx::adapter::calls
