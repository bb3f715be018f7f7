#include "runtime/graph/joined_segment.hpp"

#include "support/log.hpp"

namespace falx::runtime {
namespace {

/// By then fused kernels have had their arguments compiled in.
constexpr std::size_t replays_to_settle = 8;

const kernel_action* joinable_kernel(const recipe& command) {
  const auto* kernel = std::get_if<kernel_action>(&command.what);
  return kernel && may_be_joined(*kernel) ? kernel : nullptr;
}

/// For each kernel of the segment that has one, the kernel that alone follows it, and only it.
std::unordered_map<step_index, step_index> sole_successors(const layout& shape, const segment& part,
                                                           const std::vector<recipe>& commands) {
  std::unordered_map<step_index, std::size_t> successors;
  for (const step_index each : part.steps)
    for (const step_index earlier : shape.steps[each].earlier) ++successors[earlier];
  std::unordered_map<step_index, step_index> found;
  for (const step_index each : part.steps) {
    const std::vector<step_index>& earlier = shape.steps[each].earlier;
    if (earlier.size() == 1 && successors[earlier[0]] == 1 &&
        shape.steps[earlier[0]].segment == shape.steps[each].segment &&
        joinable_kernel(commands[each]) && joinable_kernel(commands[earlier[0]]))
      found.emplace(earlier[0], each);
  }
  return found;
}

} // namespace

joined_segment::joined_segment(const layout& shape, const segment& part,
                               const std::vector<recipe>& commands, eagerness wanted)
    : wanted_(wanted) {
  auto successors = sole_successors(shape, part, commands);
  std::vector<std::vector<kernel_action>> runs;
  for (const step_index start : part.steps) {
    if (!successors.contains(start)) continue;
    std::vector<kernel_action>& run = runs.emplace_back();
    for (std::optional<step_index> each = start; each;) {
      steps_.push_back(*each);
      run.push_back(*joinable_kernel(commands[*each]));
      const auto edge = successors.extract(*each);
      each = edge ? std::optional(edge.mapped()) : std::nullopt;
    }
  }
  if (!runs.empty()) search_ = chain_search::start(std::move(runs), wanted);
  take_chains();
}

void joined_segment::take_chains() {
  if (!search_ || !search_->has_ended()) return;
  chains_ = std::exchange(search_, nullptr)->take_chains();
  if (chains_.empty()) return;
  cache::key_builder identity;
  identity.add_text("graph").add(steps_.size());
  for (const chain& each : chains_) {
    identity.add(each.identity, each.first);
    for (std::size_t position = 0; position < each.patterns.size(); ++position)
      links_.emplace(steps_[each.first + position], link{&each, position});
    log::note(log::topic::runtime, "in a graph, ", each.description());
  }
  forms_.emplace(concat("a graph with ", chains_.front().name),
                 std::vector<trial::way>{{"joined"}, {"separate"}},
                 wanted_ == eagerness::always ? std::nullopt : std::optional(identity.finish()));
}

joined_segment::choice joined_segment::next() {
  take_chains();
  if (!forms_) return {};
  const auto [way, timer] = forms_->next(++replays_ > replays_to_settle);
  return {way == 0, timer};
}

bool joined_segment::has_ruled_out(bool joined) const {
  if (!forms_) return joined && !search_;
  return forms_->winner() == std::size_t{joined};
}

bool joined_segment::take_best_code(const std::vector<recipe>& commands, std::uint64_t runs) {
  if (has_ruled_out(true)) return false;
  bool has_other_code = false;
  for (chain& each : chains_) {
    if (!each.fused) continue;
    std::vector<const kernel_action*> parts;
    for (const step_index step : std::span(steps_).subspan(each.first, each.patterns.size()))
      parts.push_back(&std::get<kernel_action>(commands[step].what));
    has_other_code |= each.fused->update(parts, runs);
  }
  return has_other_code;
}

joined_segment::link joined_segment::link_of(step_index step) const {
  const auto found = links_.find(step);
  return found == links_.end() ? link{} : found->second;
}

} // namespace falx::runtime
