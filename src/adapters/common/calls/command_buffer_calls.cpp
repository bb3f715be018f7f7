// Command buffers: each call that appends, reduced to one of a queue's operations.
#include "adapters/common/calls/boundary.hpp"
#include "adapters/common/command_buffer.hpp"
#include "adapters/common/transfers.hpp"

#include <algorithm>

namespace falx::adapter::calls {
namespace {

using std::size_t;

void create(context& owner, device& target, const ur_exp_command_buffer_desc_t* description,
            ur_exp_command_buffer_handle_t* out) {
  if (!owner.holds(target))
    throw failure(UR_RESULT_ERROR_INVALID_DEVICE, "the device is not in the context");
  *out = new command_buffer(owner, target, *description);
}

void finalize(command_buffer& subject) { subject.finalize(); }

bool describe(command_buffer& subject, ur_exp_command_buffer_info_t query, answer out) {
  switch (query) {
  case UR_EXP_COMMAND_BUFFER_INFO_REFERENCE_COUNT:
    return out.as<std::uint32_t>(subject.references());
  case UR_EXP_COMMAND_BUFFER_INFO_DESCRIPTOR:
    return out.as<ur_exp_command_buffer_desc_t>(subject.description);
  default: return false;
  }
}

void enqueue(queue& on, command_buffer& subject, ordering order) {
  ref<event> done = on.give_work([&] { return subject.enqueue(on, order.waits); });
  if (order.signal) *order.signal = done.detach();
}

void append_with(command_buffer& to, appending place, const command_buffer::setter& set) {
  if (place.handle && !to.description.isUpdatable)
    throw failure(UR_RESULT_ERROR_INVALID_OPERATION,
                  "only an updatable command buffer gives handles of its commands");
  command& added = to.append(place.after, set);
  if (place.sync_point) *place.sync_point = added.index;
  if (place.handle) *place.handle = &added;
}

void append(command_buffer& to, const any_operation& operation, appending place,
            std::initializer_list<buffer*> memory = {}) {
  for (buffer* used : memory) to.keep(*used);
  append_with(to, place, [&](command& added) { added.assign(operation); });
}

void append_launch(command_buffer& to, kernel& code, std::uint32_t dimensions, const size_t* offset,
                   const size_t* global, const size_t* local, std::uint32_t alternative_count,
                   const ur_kernel_handle_t* alternatives, appending place) {
  launch_request request{ref(&code), code.arguments, dimensions, extent_of(dimensions, offset, 0),
                         extent_of(dimensions, global, 1)};
  if (local) request.local = extent_of(dimensions, local, 1);
  request.choices.emplace_back(&code);
  for (ur_kernel_handle_t alternative : std::span(alternatives, alternative_count)) {
    if (alternative == &code)
      throw failure(UR_RESULT_ERROR_INVALID_VALUE, "a kernel is no alternative to itself");
    request.choices.emplace_back(static_cast<kernel*>(alternative));
  }
  append_with(to, place, [&](command& added) { added.assign(std::move(request), *to.target); });
}

void append_copy(command_buffer& to, void* target, const void* source, size_t size,
                 appending place) {
  append(to, copy_operation{target, source, size}, place);
}

void append_fill(command_buffer& to, void* target, const void* pattern, size_t pattern_size,
                 size_t size, appending place) {
  append(to, linear_fill(target, pattern, pattern_size, size), place);
}

void append_buffer_copy(command_buffer& to, buffer& source, buffer& target, size_t source_offset,
                        size_t target_offset, size_t size, appending place) {
  append(to, copy_operation{target.at(target_offset, size), source.at(source_offset, size), size},
         place, {&source, &target});
}

void append_write(command_buffer& to, buffer& target, size_t offset, size_t size,
                  const void* source, appending place) {
  append(to, copy_operation{target.at(offset, size), source, size}, place, {&target});
}

void append_read(command_buffer& to, buffer& source, size_t offset, size_t size, void* target,
                 appending place) {
  append(to, copy_operation{target, source.at(offset, size), size}, place, {&source});
}

void append_box_copy(command_buffer& to, buffer& source, buffer& target,
                     ur_rect_offset_t source_origin, ur_rect_offset_t target_origin,
                     ur_rect_region_t region, size_t source_row, size_t source_slice,
                     size_t target_row, size_t target_slice, appending place) {
  append(to,
         copy_between({target, target_origin, region, {target_row, target_slice}},
                      {source, source_origin, region, {source_row, source_slice}}, region),
         place, {&source, &target});
}

template <bool reads>
void append_box_transfer(command_buffer& to, buffer& memory, ur_rect_offset_t origin,
                         ur_rect_offset_t host_origin, ur_rect_region_t region, size_t row,
                         size_t slice, size_t host_row, size_t host_slice, void* host,
                         appending place) {
  const box inside(memory, origin, region, {row, slice});
  const box outside(host, host_origin, region, {host_row, host_slice});
  append(to, copy_between(reads ? outside : inside, reads ? inside : outside, region), place,
         {&memory});
}

void append_buffer_fill(command_buffer& to, buffer& target, const void* pattern,
                        size_t pattern_size, size_t offset, size_t size, appending place) {
  append(to, linear_fill(target.at(offset, size), pattern, pattern_size, size), place, {&target});
}

void append_prefetch(command_buffer& to, const void* address, size_t size, ur_usm_migration_flags_t,
                     appending place) {
  append(to, hint_operation{address, size}, place);
}

hint_operation advice_for(const void* address, size_t size, ur_usm_advice_flags_t advice) {
  return {address, size, advice != 0 ? advice : UR_USM_ADVICE_FLAG_DEFAULT};
}

void append_advice(command_buffer& to, const void* address, size_t size,
                   ur_usm_advice_flags_t advice, appending place) {
  append(to, advice_for(address, size, advice), place);
}

using launch_update = ur_exp_command_buffer_update_kernel_launch_desc_t;

void change_arguments(kernel_arguments& arguments, const launch_update& change) {
  for (const auto& each : std::span(change.pNewMemObjArgList, change.numNewMemObjArgs)) {
    const auto* memory = static_cast<const buffer*>(each.hNewMemObjArg);
    arguments.set_pointer(each.argIndex, memory ? memory->at(0, 0) : nullptr);
  }
  for (const auto& each : std::span(change.pNewPointerArgList, change.numNewPointerArgs)) {
    const auto* address = static_cast<const void* const*>(each.pNewPointerArg);
    arguments.set_pointer(each.argIndex, address ? *address : nullptr);
  }
  for (const auto& each : std::span(change.pNewValueArgList, change.numNewValueArgs))
    if (each.pNewValueArg)
      arguments.set_value(each.argIndex, each.pNewValueArg, each.argSize);
    else
      arguments.set_local(each.argIndex, each.argSize);
}

launch_request changed(launch_request request, const launch_update& change) {
  if (auto* code = static_cast<kernel*>(change.hNewKernel); code && code != request.code.get()) {
    if (std::ranges::find(request.choices, code, &ref<kernel>::get) == request.choices.end())
      throw failure(UR_RESULT_ERROR_INVALID_VALUE, code->name, " is no alternative of the command");
    request.code = ref(code);
    request.arguments = {};
  }
  change_arguments(request.arguments, change);

  const std::uint32_t dimensions = change.newWorkDim;
  const extent offset = extent_of(dimensions, change.pNewGlobalWorkOffset, 0);
  if (std::exchange(request.dimensions, dimensions) != dimensions &&
      (!change.pNewGlobalWorkOffset || !change.pNewGlobalWorkSize))
    throw failure(UR_RESULT_ERROR_INVALID_VALUE, "new dimensions need a new size and offset");
  if (change.pNewGlobalWorkOffset) request.offset = offset;
  if (change.pNewGlobalWorkSize) {
    request.global = extent_of(dimensions, change.pNewGlobalWorkSize, 1);
    request.local.reset();
  }
  if (change.pNewLocalWorkSize) request.local = extent_of(dimensions, change.pNewLocalWorkSize, 1);
  return request;
}

void update_launches(command_buffer& subject, std::uint32_t count, const launch_update* changes) {
  for (const launch_update& change : std::span(changes, count)) {
    const command& named = handle_argument{change.hCommand};
    subject.update(named.index, [&](command& own) {
      if (&own != &named || !own.request())
        throw failure(UR_RESULT_ERROR_INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP,
                      "the command is no kernel launch of this command buffer");
      own.assign(changed(*own.request(), change), *subject.target);
    });
  }
}

any_operation operation_of(const ur_falx_command_t& source) {
  const auto pitch = [&](size_t given) { return source.height == 1 ? source.width : given; };
  const bool empty = source.width == 0 || source.height == 0;
  switch (source.kind) {
  case UR_FALX_COMMAND_KIND_NOTHING: return {};
  case UR_FALX_COMMAND_KIND_KERNEL:
    if (!source.hKernel || !source.pLaunchBlock)
      throw failure(UR_RESULT_ERROR_INVALID_VALUE, "a launch needs a kernel and a launch block");
    return launch_operation{static_cast<kernel*>(source.hKernel),
                            static_cast<const abi::launch_block*>(source.pLaunchBlock),
                            {static_cast<const std::byte*>(source.pData), source.dataSize}};
  case UR_FALX_COMMAND_KIND_COPY: {
    if (empty) return {};
    const ur_rect_region_t region{source.width, source.height, 1};
    return copy_between({source.pDst, {}, region, {pitch(source.dstPitch)}},
                        {source.pSrc, {}, region, {pitch(source.srcPitch)}}, region);
  }
  case UR_FALX_COMMAND_KIND_FILL: {
    if (empty) return {};
    fill_operation fill = linear_fill(source.pDst, source.pData, source.dataSize, source.width);
    fill.height = source.height;
    fill.pitch = pitch(source.dstPitch);
    if (fill.pitch < fill.width)
      throw failure(UR_RESULT_ERROR_INVALID_SIZE, "the pitch is too small for a row");
    return fill;
  }
  case UR_FALX_COMMAND_KIND_PREFETCH: return hint_operation{source.pSrc, source.width};
  case UR_FALX_COMMAND_KIND_ADVISE: return advice_for(source.pSrc, source.width, source.advice);
  default: throw failure(UR_RESULT_ERROR_INVALID_ENUMERATION, "unknown kind of command");
  }
}

void append_any(command_buffer& to, const ur_falx_command_t* source, std::uint32_t count,
                const std::uint32_t* after, std::uint32_t* sync_point) {
  append(to, operation_of(*source), {{after, count}, sync_point, nullptr});
}

void update_any(command_buffer& subject, std::uint32_t index, const ur_falx_command_t* source) {
  subject.update(index, [&](command& own) { own.assign(operation_of(*source)); });
}

void command_times(event& subject, std::uint32_t first, std::uint32_t count,
                   ur_falx_interval_t* out) {
  if (!subject.replay)
    throw failure(UR_RESULT_ERROR_PROFILING_INFO_NOT_AVAILABLE,
                  "the event is not of a command buffer that was submitted with profiling");
  const auto times = subject.replay->commands(subject);
  if (first > times.size() || count > times.size() - first)
    throw failure(UR_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_EXP,
                  "the command buffer has only ", times.size(), " commands");
  std::copy_n(times.begin() + first, count, out);
}

} // namespace

void add_command_buffer_calls(ur_dditable_t& table, ur_falx_dditable_t& falx) {
  auto& calls = table.CommandBufferExp;
  calls.pfnCreateExp = entry<create>();
  calls.pfnRetainExp = entry<retain<command_buffer>>();
  calls.pfnReleaseExp = entry<release<command_buffer>>();
  calls.pfnFinalizeExp = entry<finalize>();
  calls.pfnGetInfoExp = entry<describe>();
  calls.pfnGetNativeHandleExp = entry<native_handle<command_buffer>>();
  table.EnqueueExp.pfnCommandBufferExp = entry<enqueue>();

  calls.pfnAppendKernelLaunchExp = entry<append_launch>();
  calls.pfnAppendUSMMemcpyExp = entry<append_copy>();
  calls.pfnAppendUSMFillExp = entry<append_fill>();
  calls.pfnAppendUSMPrefetchExp = entry<append_prefetch>();
  calls.pfnAppendUSMAdviseExp = entry<append_advice>();
  calls.pfnAppendMemBufferCopyExp = entry<append_buffer_copy>();
  calls.pfnAppendMemBufferWriteExp = entry<append_write>();
  calls.pfnAppendMemBufferReadExp = entry<append_read>();
  calls.pfnAppendMemBufferCopyRectExp = entry<append_box_copy>();
  calls.pfnAppendMemBufferWriteRectExp = entry<append_box_transfer<false>>();
  calls.pfnAppendMemBufferReadRectExp = entry<append_box_transfer<true>>();
  calls.pfnAppendMemBufferFillExp = entry<append_buffer_fill>();
  calls.pfnUpdateKernelLaunchExp = entry<update_launches>();

  falx.pfnCommandBufferAppend = entry<append_any>();
  falx.pfnCommandBufferUpdate = entry<update_any>();
  falx.pfnEventGetCommandTimes = entry<command_times>();
}

} // namespace falx::adapter::calls
