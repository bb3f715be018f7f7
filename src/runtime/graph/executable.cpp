#include "runtime/graph/executable.hpp"

#include "runtime/buffers/buffer_use.hpp"
#include "runtime/scheduler/timeline.hpp"
#include "runtime/trace/span.hpp"

#include <algorithm>

namespace falx::runtime {
namespace {

namespace graph_property = sycl::ext::oneapi::experimental::property::graph;

/// One requirement for each part of a buffer. None discards, since another node may read.
void merge(std::vector<requirement>& all) {
  const auto part = [](const requirement& each) {
    return std::tuple(&each.memory(), each.access.where, each.access.begin, each.access.end);
  };
  std::ranges::sort(
      all, {}, [&](const requirement& each) { return std::pair(part(each), !each.access.writes); });
  all.erase(std::ranges::unique(all, {}, part).begin(), all.end());
  for (requirement& each : all) each.access.discards = false;
}

void check_can_change(node_type type) {
  if (type != node_type::kernel && type != node_type::host_task && type != node_type::empty &&
      type != node_type::ext_oneapi_barrier)
    fail(errc::invalid, "a ", name_of(type), " node cannot be updated; kernels and host tasks can");
}

std::vector<trace_label> label_steps(const layout& shape, const std::vector<recipe>& commands) {
  std::vector<trace_label> labels;
  labels.reserve(commands.size());
  for (const step& node : shape.steps) {
    trace_label& shown = labels.emplace_back(commands[labels.size()].what);
    shown.category = node.origin ? "node" : nullptr;
    if (node.type != node_type::kernel) shown.name = name_of(node.type);
  }
  return labels;
}

bool same_kernel(const recipe& a, const recipe& b) {
  const auto* first = std::get_if<kernel_action>(&a.what);
  return !first || first->contents->id_name == std::get<kernel_action>(b.what).contents->id_name;
}

/// One replay of a command buffer, for a trial.
struct timed_replay final : replayable {
  timed_replay(command_buffer& timed, ref<trial::lap> its_timer)
      : buffer(&timed), timer(std::move(its_timer)) {}

  ur_exp_command_buffer_handle_t prepare(stream::turn& turn) override {
    ur_exp_command_buffer_handle_t handle = buffer->prepare(turn);
    timer->start(turn);
    return handle;
  }
  void conclude(stream::turn& turn) override { timer->stop(turn); }

  ref<command_buffer> buffer;
  ref<trial::lap> timer;
};

} // namespace

executable::executable(const graph_impl& source, const sycl::property_list& properties)
    : context_(source.context), device_(source.device),
      updatable_(properties.has_property<graph_property::updatable>()),
      profiles_(properties.has_property<graph_property::enable_profiling>()),
      eagerness_(eagerness_for(*device_)), family_(source.family),
      layout_(make_ref<layout>(source.nodes())), owned_bytes_(source.allocated_bytes()),
      owned_(source.allocations()), commands_(layout_->steps.size()),
      segments_(layout_->segments.size()) {
  if (!owned_.empty() && family_->executables != 0)
    fail(errc::invalid, "a graph that owns allocations can have only one executable at a time");
  for (const node_impl* node : source.nodes()) {
    const step_index index = layout_->own_steps[node->index];
    if (auto* child = static_cast<executable*>(node->current().graph.get())) {
      const std::lock_guard lock(child->mutex);
      std::ranges::copy(child->commands_, commands_.begin() + layout_->steps[index].first + 1);
    } else {
      commands_[index] = node->current().snapshot(*context_, *device_);
    }
  }
  calls_program = std::ranges::any_of(layout_->steps, &step::stands_alone);
  gather_requirements();
  for (std::size_t index = 0; index < segments_.size(); ++index) {
    const segment& part = layout_->segments[index];
    if (layout_->steps[part.steps.front()].stands_alone()) continue;
    std::unique_ptr<joined_segment>& chains = segments_[index].chains;
    if (eagerness_ != eagerness::off && !profiles_ && !updatable_)
      chains = std::make_unique<joined_segment>(*layout_, part, commands_, eagerness_);
    buffer_for(index, profiles_ || trace::times_commands()     ? profiled
                      : chains && chains->has_ruled_out(false) ? joined
                                                               : plain);
  }
  if (!owned_.empty()) last_end_ = family_->owned_memory_free;
  ++family_->executables;
}

executable::~executable() {
  try {
    for (segment_state& each : segments_)
      for (ref<command_buffer>& buffer : each.buffers) free_when_idle(buffer.get());
    for (ref<shared_object>& each : owned_) free_when_idle(each);
    // The next executable would use the same memory, with nothing to order it after this one.
    if (!owned_.empty()) family_->owned_memory_free = last_end_;
  } catch (const sycl::exception& failure) {
    log::warn("while a graph was destroyed: ", failure.what());
  }
  --family_->executables;
}

void executable::free_when_idle(ref<shared_object> object) {
  if (object && last_stream_ && !last_end_.known_finished())
    schedule(*last_stream_, {no_action{}, std::move(object)}, {&last_end_, 1});
}

void executable::gather_requirements() {
  requirements.clear();
  for (std::size_t index = 0; index < segments_.size(); ++index) {
    std::vector<requirement>& needed = segments_[index].requirements;
    needed.clear();
    for (const step_index each : layout_->segments[index].steps)
      needed.insert(needed.end(), commands_[each].requirements.begin(),
                    commands_[each].requirements.end());
    merge(needed);
    requirements.insert(requirements.end(), needed.begin(), needed.end());
  }
  merge(requirements);
}

command_buffer& executable::buffer_for(std::size_t segment, form wanted) {
  segment_state& state = segments_[segment];
  ref<command_buffer>& buffer = state.buffers[wanted];
  if (!buffer)
    buffer =
        new command_buffer(*context_, *device_, *layout_, layout_->segments[segment], commands_,
                           {updatable_, wanted == profiled, eagerness_ != eagerness::off,
                            wanted == joined ? state.chains.get() : nullptr});
  return *buffer;
}

ref<replayable> executable::fastest_replay(std::size_t segment) {
  segment_state& state = segments_[segment];
  if (!state.chains) return &buffer_for(segment, plain);
  const auto [joins, timer] = state.chains->next();
  if (ref<command_buffer>& other = state.buffers[joins ? plain : joined];
      other && state.chains->has_ruled_out(!joins))
    free_when_idle(std::exchange(other, nullptr).get());
  command_buffer& buffer = buffer_for(segment, joins ? joined : plain);
  if (timer) return new timed_replay(buffer, timer);
  return &buffer;
}

fence executable::launch_segment(std::size_t index, stream& on, fence_list& earlier,
                                 graph_timing* times, bool watched) {
  const step_index first = layout_->segments[index].steps.front();
  command next{.watched = watched, .traced = false};
  ref<command_map> map;
  if (layout_->steps[first].stands_alone()) {
    next.what = commands_[first].what;
  } else if (times) {
    command_buffer& buffer = buffer_for(index, profiled);
    next.what = replay_action{&buffer};
    map = buffer.map;
  } else {
    next.what = replay_action{fastest_replay(index)};
  }
  const ref<timing> segment_times = next.times =
      times ? make_ref<timing>(context_, device_) : nullptr;

  // Each segment takes its own turn with the buffers, so a host task gets what the device wrote.
  const std::vector<requirement>& needed = segments_[index].requirements;
  add_conflicts(needed, earlier);
  fence end = schedule_with(needed, on, std::move(next), earlier);
  if (times) times->runs.push_back({segment_times, map});
  return end;
}

void executable::launch_segments(stream& on, const fence_list& earlier, graph_timing* times) {
  std::vector<fence> ends;
  fence_list last_ends;
  for (const segment& part : layout_->segments) {
    fence_list before;
    if (part.earlier.empty()) before = earlier;
    for (const std::uint32_t each : part.earlier) before.push_back(ends[each]);
    try {
      ends.push_back(launch_segment(ends.size(), on, before, times, false));
    } catch (const sycl::exception&) {
      // Part of the graph is on its way, so the submission stands, and its event must cover that.
      on.errors().add_current();
      last_ends.assign(ends.begin(), ends.end());
      last_ends.insert(last_ends.end(), earlier.begin(), earlier.end());
      break;
    }
    if (part.is_last) last_ends.push_back(ends.back());
  }
  last_end_ = schedule_after(on, last_ends);
}

// Looking costs as much as a small kernel's replay, so it grows rarer.
void executable::take_best_code() {
  constexpr std::uint64_t most_replays_between_looks = 64;
  const std::uint64_t runs = submissions_++ - last_look_;
  if (runs <= std::min(last_look_ / 4, most_replays_between_looks)) return;
  last_look_ += runs;
  for (step_index index = 0; index < commands_.size(); ++index)
    if (auto* kernel = std::get_if<kernel_action>(&commands_[index].what);
        kernel && kernel->take_best_code(runs))
      // An update in place would wait for the submissions so far.
      for (ref<command_buffer>& buffer : segments_[layout_->steps[index].segment].buffers)
        free_when_idle(std::exchange(buffer, nullptr).get());
  for (segment_state& each : segments_)
    if (each.chains && each.chains->take_best_code(commands_, runs))
      free_when_idle(std::exchange(each.buffers[joined], nullptr).get());
}

fence executable::launch(stream& on, fence_list& earlier, bool queue_profiles, ref<timing>& times) {
  take_best_code();
  if (!last_end_.known_finished()) earlier.push_back(last_end_);
  ref<graph_timing> run;
  if (queue_profiles || profiles_ || trace::times_commands()) {
    run = make_ref<graph_timing>(*context_, *device_, layout_);
    run->note_submitted();
  }

  last_stream_ = &on;
  if (segments_.size() == 1) {
    last_end_ = launch_segment(0, on, earlier, run.get(), true);
  } else {
    launch_segments(on, earlier, run.get());
  }
  if (!run) return last_end_;

  run->end = last_end_;
  if (trace::times_commands())
    trace_command(on, trace_label("graph", "graph"), run.get(), last_end_,
                  label_steps(*layout_, commands_));
  if (queue_profiles || profiles_) times = run.get();
  const std::lock_guard lock(family_->mutex);
  family_->last_timed_run = run;
  return last_end_;
}

void executable::check_updatable() const {
  if (!updatable_)
    fail(errc::invalid,
         "a graph can be updated only if it was finalized with property::graph::updatable");
}

void executable::update(std::span<node_impl* const> nodes) {
  check_updatable();
  std::vector<std::pair<step_index, recipe>> changes;
  for (const node_impl* node : nodes) {
    const step_index index = layout_->step_of(*node);
    check_can_change(node->current().type);
    changes.emplace_back(index, node->current().snapshot(*context_, *device_));
  }
  replace(std::move(changes));
}

void executable::update(const graph_impl& source) {
  check_updatable();
  if (source.context != context_ || source.device != device_)
    fail(errc::invalid, "the two graphs of an update must have the same context and device");
  if (!owned_.empty())
    fail(errc::invalid, "a graph that owns allocations cannot be updated as a whole");
  if (source.nodes().size() != layout_->own_steps.size())
    fail(errc::invalid, "a graph of ", layout_->own_steps.size(),
         " nodes cannot be updated from one of ", source.nodes().size());

  std::vector<std::pair<step_index, recipe>> changes;
  for (const node_impl* node : source.nodes()) {
    check_can_change(node->current().type);
    const step_index index = layout_->own_steps[node->index];
    const step& old = layout_->steps[index];
    const auto step_of = [&](const node_impl* each) { return layout_->own_steps[each->index]; };
    if (old.type != node->current().type || !same_kernel(commands_[index], node->current()) ||
        !std::ranges::equal(old.earlier, node->predecessors, {}, {}, step_of))
      fail(errc::invalid, "the two graphs of an update differ in node ", node->index,
           ", by its type, kernel or edges");
    changes.emplace_back(index, node->current().snapshot(*context_, *device_));
  }
  replace(std::move(changes));
}

void executable::replace(std::vector<std::pair<step_index, recipe>> changes) {
  const std::lock_guard lock(mutex);
  // A submission that is still held back has not read its command buffers yet, so it keeps them.
  const bool in_place = last_end_.resolved();
  bool uses_buffers = false;
  for (auto& [index, command] : changes) {
    uses_buffers |= !command.requirements.empty() || !commands_[index].requirements.empty();
    std::swap(commands_[index], command);
    const action& kernel = commands_[index].what;
    if (!std::holds_alternative<kernel_action>(kernel)) continue;
    const std::uint32_t part = layout_->steps[index].segment;
    const std::vector<step_index>& members = layout_->segments[part].steps;
    const std::size_t member = std::ranges::lower_bound(members, index) - members.begin();
    for (ref<command_buffer>& buffer : segments_[part].buffers)
      if (buffer && !(in_place && buffer->try_update(member, kernel)))
        free_when_idle(std::exchange(buffer, nullptr).get());
  }
  if (uses_buffers) gather_requirements();
}

} // namespace falx::runtime
