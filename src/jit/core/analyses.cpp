#include "jit/core/analyses.hpp"

#include "jit/core/builtins.hpp"
#include "jit/core/pass_manager.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

namespace falx::jit {
namespace {

/// An analysis whose result is a place for a `T`, since making one takes more than the function.
template <class T> struct cached : llvm::AnalysisInfoMixin<cached<T>> {
  using Result = std::unique_ptr<T>;
  Result run(llvm::Function&, llvm::FunctionAnalysisManager&) { return nullptr; }
  static inline llvm::AnalysisKey Key;
};

using divergences = std::array<std::optional<spmd::divergence>, 3>;

template <class Analysis> auto& result_of(kernel& subject, llvm::Function* function) {
  return analyses_of(subject).getResult<Analysis>(function ? *function : *subject.body);
}

template <class T, class... Arguments>
T& made_once(kernel& subject, llvm::Function* function, Arguments&&... arguments) {
  std::unique_ptr<T>& place = result_of<cached<T>>(subject, function);
  if (!place) place = std::make_unique<T>(std::forward<Arguments>(arguments)...);
  return *place;
}

std::optional<spmd::shape> shape_along(unsigned axis, const llvm::Value& value) {
  const std::optional<builtin> which = builtin_of(value);
  if (which == builtin::sub_group_id || which == builtin::sub_group_lane)
    return spmd::shape::varying();
  if (which != builtin::global_id && which != builtin::local_id) return std::nullopt;
  const auto* given =
      llvm::dyn_cast<llvm::ConstantInt>(llvm::cast<llvm::CallInst>(value).getArgOperand(0));
  if (!given) return spmd::shape::varying();
  return spmd::shape{.kind = spmd::shape::form::linear, .stride = given->equalsInt(axis)};
}

} // namespace

llvm::FunctionAnalysisManager& analyses_of(kernel& subject) {
  return subject.passes.analyses(subject);
}

void forget_analyses(kernel& subject) { subject.passes.forget_analyses(); }

llvm::DominatorTree& dominators_of(kernel& subject, llvm::Function* function) {
  return result_of<llvm::DominatorTreeAnalysis>(subject, function);
}

llvm::LoopInfo& loops_of(kernel& subject, llvm::Function* function) {
  return result_of<llvm::LoopAnalysis>(subject, function);
}

llvm::ScalarEvolution& evolution_of(kernel& subject, llvm::Function* function) {
  return result_of<llvm::ScalarEvolutionAnalysis>(subject, function);
}

const spmd::control_flow& flow_of(kernel& subject, llvm::Function* function) {
  return made_once<spmd::control_flow>(subject, function, function ? *function : *subject.body,
                                       spmd::control_flow::form::as_it_stands);
}

const spmd::divergence* divergence_of(kernel& subject, unsigned axis, llvm::Function* function) {
  const spmd::control_flow& flow = flow_of(subject, function);
  if (!flow.regular()) return nullptr;
  std::optional<spmd::divergence>& found = made_once<divergences>(subject, function).at(axis);
  if (!found)
    found.emplace(flow, 2, [&](const llvm::Value& value, const spmd::divergence&) {
      return shape_along(axis, value);
    });
  return &*found;
}

const accesses& accesses_of(kernel& subject, llvm::Function* function) {
  return made_once<accesses>(subject, function, subject, function ? *function : *subject.body);
}

void register_analyses(llvm::FunctionAnalysisManager& manager) {
  manager.registerPass([] { return cached<spmd::control_flow>(); });
  manager.registerPass([] { return cached<divergences>(); });
  manager.registerPass([] { return cached<accesses>(); });
}

} // namespace falx::jit
