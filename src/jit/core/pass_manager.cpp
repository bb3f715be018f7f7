// Falx's passes throw, and LLVM's frames must not be unwound. So this file steps through a list
// itself, and hands LLVM's pass manager only LLVM's passes. Both kinds share the analyses.
#include "jit/core/pass_manager.hpp"

#include "jit/core/analyses.hpp"
#include "jit/core/budgets.hpp"
#include "jit/core/llvm_faults.hpp"
#include "jit/core/llvm_passes.hpp"
#include "jit/core/target.hpp"
#include "support/error.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/FormatVariadic.h>

namespace falx::jit {
namespace {

/// Takes off the text up to the first comma outside brackets.
std::string_view take_step(std::string_view& pipeline) {
  std::size_t end = 0;
  for (int depth = 0; end < pipeline.size() && (depth != 0 || pipeline[end] != ','); ++end)
    depth += llvm::StringRef("(<").contains(pipeline[end]) -
             llvm::StringRef(")>").contains(pipeline[end]);
  const std::string_view step = pipeline.substr(0, end);
  pipeline.remove_prefix(std::min(end + 1, pipeline.size()));
  return trim(step);
}

llvm::PipelineTuningOptions tuning_for(bool is_gpu) {
  llvm::PipelineTuningOptions tuning;
  tuning.LoopVectorization = !is_gpu;
  tuning.LoopInterleaving = !is_gpu;
  tuning.SLPVectorization = !is_gpu;
  return tuning;
}

void time_passes(llvm::PassInstrumentationCallbacks& callbacks, pass_clock& clock) {
  callbacks.registerBeforeNonSkippedPassCallback(
      [&clock](llvm::StringRef name, const llvm::Any&) { clock.enter(name); });
  const auto leave = [&clock](const auto&...) { clock.leave(); };
  callbacks.registerAfterPassCallback(leave);
  callbacks.registerAfterPassInvalidatedCallback(leave);
}

} // namespace

struct pass_manager::managers {
  managers(llvm::TargetMachine& costs, const llvm::Triple& wanted)
      : machine(costs), triple(wanted),
        builder(&costs, tuning_for(wanted.isGPU()), std::nullopt, &callbacks) {
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(call_graph);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, call_graph, modules);
    register_analyses(functions);
    add_budgets(callbacks);
    avoid_llvm_faults(callbacks);
  }

  llvm::TargetMachine& machine;
  llvm::Triple triple;
  llvm::PassInstrumentationCallbacks callbacks;
  llvm::PassBuilder builder;
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager call_graph;
  llvm::ModuleAnalysisManager modules;
};

pass_manager::pass_manager(std::vector<pass> table) : table_(std::move(table)) {}
pass_manager::~pass_manager() = default;

pass_manager::managers& pass_manager::managers_for(kernel& subject) {
  llvm::TargetMachine& machine = subject.destination.machine();
  const llvm::Triple& triple = subject.module.getTargetTriple();
  if (!managers_ || &managers_->machine != &machine || managers_->triple != triple) {
    managers_ = std::make_unique<managers>(machine, triple);
    if (!subject.request.dump_prefix.empty()) time_passes(managers_->callbacks, clock_);
  }
  return *managers_;
}

llvm::FunctionAnalysisManager& pass_manager::analyses(kernel& subject) {
  return managers_for(subject).functions;
}

void pass_manager::forget_analyses() {
  if (!managers_) return;
  managers_->modules.clear();
  managers_->call_graph.clear();
  managers_->functions.clear();
  managers_->loops.clear();
}

void pass_manager::run(kernel& subject, std::string_view pipeline) {
  forget_analyses();
  while (!pipeline.empty())
    if (const std::string_view step = take_step(pipeline); !step.empty()) run_step(subject, step);
  forget_analyses();
}

void pass_manager::run_step(kernel& subject, std::string_view step) {
  if (step == "verify") return verify(subject.module, latest_);
  if (llvm::StringRef suffix = step; suffix.consume_front("dump<") && suffix.consume_back(">"))
    return dump(subject, suffix);

  if (const auto own = std::ranges::find(table_, step, &pass::name); own != table_.end()) {
    run_own(subject, *own);
  } else {
    managers& state = managers_for(subject);
    llvm::ModulePassManager passes;
    if (llvm::Error failure = state.builder.parsePassPipeline(passes, step))
      throw error("cannot run \"", step, "\": ", llvm::toString(std::move(failure)));
    // Without this proxy, a module pass would leave the functions' analyses stale.
    state.modules.getResult<llvm::FunctionAnalysisManagerModuleProxy>(subject.module);
    passes.run(subject.module, state.modules);
  }
  latest_ = step;
  watch(subject, step);
}

void pass_manager::run_own(kernel& subject, const pass& step) {
  clock_.enter(step.name);
  step.run(subject);
  clock_.leave();
  if (step.changes == changes::anything) {
    forget_analyses();
  } else if (step.changes == changes::instructions) {
    managers& state = managers_for(subject);
    state.modules.getResult<llvm::FunctionAnalysisManagerModuleProxy>(subject.module);
    auto kept = llvm::PreservedAnalyses::allInSet<llvm::CFGAnalyses>();
    kept.preserve<llvm::FunctionAnalysisManagerModuleProxy>();
    // LLVM keeps this one whatever it is told, and would miss new assumptions.
    for (llvm::Function& function : subject.module)
      if (auto* cache = state.functions.getCachedResult<llvm::AssumptionAnalysis>(function))
        cache->clear();
    state.modules.invalidate(subject.module, kept);
  }
}

void pass_manager::watch(kernel& subject, std::string_view step) {
  ++steps_run_;
  const std::vector<std::string>& watched = subject.request.watched_passes;
  const llvm::StringRef name = llvm::StringRef(step).take_while(
      [](char letter) { return llvm::isAlnum(letter) || letter == '-'; });
  const bool is_watched = llvm::is_contained(watched, name) || llvm::is_contained(watched, "all");
  if (is_watched) dump(subject, llvm::formatv("{0,0+3}-{1}.ll", steps_run_, name).str());
  if (is_watched || verifies_each_) verify(subject.module, step);
}

void run(kernel& subject, std::string_view pipeline) { subject.passes.run(subject, pipeline); }

} // namespace falx::jit
