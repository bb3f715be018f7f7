// The passes that print an analysis, for falx-opt and the tests.
#include "jit/core/analyses.hpp"
#include "jit/core/barrier_regions.hpp"
#include "jit/core/builtins.hpp"
#include "jit/core/passes.hpp"
#include "jit/spmd/lockstep.hpp"
#include "support/error.hpp"

#include <llvm/IR/Instructions.h>

namespace falx::jit {
namespace {

template <class T> std::string printed(const T& thing) {
  std::string text;
  llvm::raw_string_ostream(text) << thing;
  return std::string(trim(text));
}

std::string label_of(const llvm::Value& value) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  value.printAsOperand(stream, false);
  return text;
}

template <class... Parts> void print_line(kernel& subject, const Parts&... parts) {
  subject.printed += concat("; ", parts..., '\n');
}

std::string describe_origins(const access& which) {
  constexpr std::array names{"captured", "launch", "local", "private", "constant", "unknown"};
  std::vector<std::string> parts;
  for (const origin& from : which.origins)
    parts.push_back(from.where == origin::place::captured
                        ? concat("captured at ", from.offset)
                        : names[static_cast<std::size_t>(from.where)]);
  return join(parts, " or ");
}

std::optional<std::int64_t> known_leaf(const abi::facts& facts, const offsets& leaf) {
  if (leaf.kind == offsets::form::local_size && facts.shape.local_size.at(leaf.first) != 0)
    return facts.shape.local_size.at(leaf.first);
  for (const abi::constant_fact& fact : facts.constants)
    if (leaf.kind == offsets::form::field && fact.offset == leaf.first && fact.size == leaf.second)
      return llvm::SignExtend64(fact.value, 8 * fact.size);
  return std::nullopt;
}

std::string describe_bounds(const std::optional<offsets>& bounds, const abi::facts& facts) {
  if (!bounds) return "unknown";
  const auto own = bounds->evaluate([&](const offsets& leaf) { return known_leaf(facts, leaf); });
  const auto span = own ? own->whole() : std::nullopt;
  return span ? concat(bounds->text(), " = ", span->low, "..", span->high) : bounds->text();
}

std::string describe_shape(const spmd::shape& shape) {
  if (shape.kind != spmd::shape::form::linear) return "varying";
  if (shape.is_uniform()) return "uniform";
  return concat("stride ", shape.stride, shape.guarded ? ", guarded" : "");
}

const spmd::divergence& divergence_along_rows(kernel& subject) {
  const spmd::divergence* shapes = divergence_of(subject, 0);
  if (!shapes) throw error("one of its loops has several entries, or no exit");
  return *shapes;
}

} // namespace

void print_accesses(kernel& subject) {
  const accesses& found = accesses_of(subject);
  const auto stride = [](const llvm::SCEV* bytes) { return bytes ? printed(*bytes) : "unknown"; };
  for (const access& each : found.all()) {
    print_line(subject,
               each.reads && each.writes ? "update"
               : each.reads              ? "read"
                                         : "write",
               ' ', label_of(*each.pointer));
    print_line(subject, "  origin: ", describe_origins(each));
    for (unsigned axis = 0; axis < subject.image.dimensions; ++axis)
      print_line(subject, "  stride on axis ", axis, ": ", stride(found.item_stride(each, axis)));
    for (const llvm::Loop* loop = loops_of(subject).getLoopFor(each.instruction->getParent()); loop;
         loop = loop->getParentLoop())
      print_line(subject, "  stride in ", label_of(*loop->getHeader()), ": ",
                 stride(found.iteration_stride(each, *loop)));
    print_line(subject, "  bytes: ", describe_bounds(found.bounds(each), subject.facts));
  }
}

void print_divergence(kernel& subject) {
  const spmd::divergence& shapes = divergence_along_rows(subject);
  for (const llvm::BasicBlock& block : *subject.body) {
    print_line(subject, "block ", label_of(block), shapes.joins(&block) ? " joins" : "",
               shapes.is_partial(&block) ? " partial" : "", shapes.splits(&block) ? " splits" : "");
    for (const llvm::Instruction& value : block)
      if (!value.getType()->isVoidTy())
        print_line(subject, "  ", label_of(value), ": ", describe_shape(shapes.of(&value)));
  }
}

void print_lockstep(kernel& subject) {
  run(subject, "canonical-flow");
  const spmd::divergence& shapes = divergence_along_rows(subject);
  const spmd::control_flow& flow = flow_of(subject);
  const spmd::lockstep order(flow, shapes);
  for (const auto [index, step] : llvm::enumerate(flow.steps()))
    print_line(subject, "step ", index, ": ", step.block ? "" : "repeat ",
               label_of(step.block ? *step.block : *step.repeats->getHeader()), ", lanes of ",
               order.same_lanes_as(index), order.is_deferred(index) ? ", deferred" : "",
               order.may_be_empty(index) ? ", may be empty" : "");
}

void print_barrier_regions(kernel& subject) {
  const spmd::barrier_regions found(*subject.body, [](const llvm::Value& value) {
    const std::optional<builtin> which = builtin_of(value);
    return which == builtin::local_id || which == builtin::sub_group_id ||
           which == builtin::sub_group_lane;
  });
  constexpr std::array passages{"recomputed", "shared", "saved"};
  print_line(subject, found.in_step() ? "in step" : "not in step",
             found.thins_out() ? ", but some end early" : "");
  for (const auto [index, region] : llvm::enumerate(found.regions())) {
    print_line(subject, "region ", index);
    for (const llvm::Instruction* input : region.inputs)
      print_line(subject, "  ", label_of(*input), ": ",
                 passages[static_cast<std::size_t>(found.passage_of(input))]);
  }
}

} // namespace falx::jit
