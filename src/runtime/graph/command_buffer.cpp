#include "runtime/graph/command_buffer.hpp"

#include "runtime/commands/operations.hpp"

#include <algorithm>

namespace falx::runtime {
namespace {

bool is_in_order(const layout& shape, const segment& part) {
  for (std::size_t member = 1; member < part.steps.size(); ++member)
    if (std::ranges::count(shape.steps[part.steps[member]].earlier, part.steps[member - 1]) == 0)
      return false;
  return true;
}

} // namespace

command_buffer::command_buffer(context_impl& context, device_impl& device, const layout& shape,
                               const segment& part, const std::vector<recipe>& commands,
                               options wanted)
    : context_(&context), device_(&device), alternates_(wanted.alternates) {
  allocate_scratch(part, commands);
  const ur_exp_command_buffer_desc_t request{
      UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_DESC, nullptr, wanted.updatable,
      !wanted.chains && is_in_order(shape, part), wanted.profiles};
  FALX_UR(device, urCommandBufferCreateExp, context.handle(), device.handle(), &request,
          handle_.out());

  map->starts.push_back(0);
  for (std::size_t member = 0; member < part.steps.size(); ++member) {
    const step& next = shape.steps[part.steps[member]];
    std::vector<sync_point> earlier;
    for (const step_index each : next.earlier)
      if (shape.steps[each].segment == next.segment)
        earlier.push_back(
            map->starts[std::ranges::lower_bound(part.steps, each) - part.steps.begin() + 1] - 1);
    const recipe& command = commands[part.steps[member]];
    if (const auto place =
            wanted.chains ? wanted.chains->link_of(part.steps[member]) : joined_segment::link();
        place.whole)
      append_link(member, command.what, std::move(earlier), place);
    else
      append(member, command.what, std::move(earlier));
    if (command.kept) kept_.push_back(command.kept);
  }
  FALX_UR(device, urCommandBufferFinalizeExp, handle_.get());
}

void command_buffer::allocate_scratch(const segment& part, const std::vector<recipe>& commands) {
  scratch_offsets_.push_back(0);
  for (const step_index each : part.steps) {
    const auto* kernel = std::get_if<kernel_action>(&commands[each].what);
    const std::size_t bytes = kernel ? kernel->prepared.scratch_bytes : 0;
    scratch_offsets_.push_back(scratch_offsets_.back() + (bytes + abi::max_alignment - 1) /
                                                             abi::max_alignment *
                                                             abi::max_alignment);
  }
  if (scratch_offsets_.back() != 0)
    scratch_ =
        make_ref<device_memory>(*context_, *device_, scratch_offsets_.back(), abi::max_alignment);
}

template <class Take>
void command_buffer::describe(std::size_t member, const action& what, const Take& take) {
  if (const auto* kernel = std::get_if<kernel_action>(&what))
    reports_ |= kernel->prepared.reports();
  bool any = false;
  for_each_operation(what, scratch_ ? scratch_->data() + scratch_offsets_[member] : nullptr,
                     [&](const ur_falx_command_t& operation, bool) {
                       take(operation);
                       any = true;
                     });
  if (!any) take({.kind = UR_FALX_COMMAND_KIND_NOTHING});
}

void command_buffer::append(std::size_t member, const action& what, std::vector<sync_point> earlier,
                            std::uint32_t flags) {
  sync_point count = map->starts.back();
  describe(member, what, [&](ur_falx_command_t operation) {
    abi::launch_block block{};
    if (operation.pLaunchBlock) {
      block = *static_cast<const abi::launch_block*>(operation.pLaunchBlock);
      block.flags |= flags;
      if (alternates_ && member % 2 != 0 && (block.flags & abi::can_run_backwards) != 0)
        block.flags |= abi::runs_backwards;
      operation.pLaunchBlock = &block;
    }
    FALX_UR(*device_, urFalxCommandBufferAppend, handle_.get(), &operation, earlier.size(),
            earlier.empty() ? nullptr : earlier.data(), nullptr);
    earlier.assign(1, count++);
  });
  map->starts.push_back(count);
}

// Only a chain's last step has successors outside it, and only its first has predecessors.
void command_buffer::append_link(std::size_t member, const action& what,
                                 std::vector<sync_point> earlier, joined_segment::link place) {
  const bool is_last = place.position + 1 == place.whole->patterns.size();
  const joining way = place.whole->ways.front();
  if (way == joining::tiled)
    return append(member, what, std::move(earlier), is_last ? 0 : abi::joins_the_next);
  if (way == joining::fused)
    return append(member, is_last ? action(place.whole->fused->launch()) : action(),
                  std::move(earlier));
  fork& own = forks_[place.whole];
  if (place.position == 0) own.earlier = std::move(earlier);
  own.branches.push_back(map->starts.back());
  append(member, what, own.earlier);
  if (!is_last) return;
  const ur_falx_command_t join{.kind = UR_FALX_COMMAND_KIND_NOTHING};
  FALX_UR(*device_, urFalxCommandBufferAppend, handle_.get(), &join, own.branches.size(),
          own.branches.data(), nullptr);
  ++map->starts.back();
}

ur_exp_command_buffer_handle_t command_buffer::prepare(stream::turn& turn) {
  if (scratch_ && !scratch_zeroed_) {
    const std::uint32_t zero = 0;
    FALX_UR(*device_, urEnqueueUSMFill, turn.target().handle(), scratch_->data(), sizeof zero,
            &zero, scratch_offsets_.back(), 0, nullptr, nullptr);
    scratch_zeroed_ = true;
  }
  if (reports_) turn.may_report();
  return handle_.get();
}

bool command_buffer::try_update(std::size_t member, const action& kernel) {
  if (std::get<kernel_action>(kernel).prepared.scratch_bytes >
      scratch_offsets_[member + 1] - scratch_offsets_[member])
    return false;
  describe(member, kernel, [&](const ur_falx_command_t& operation) {
    FALX_UR(*device_, urFalxCommandBufferUpdate, handle_.get(), map->starts[member], &operation);
  });
  return true;
}

} // namespace falx::runtime
