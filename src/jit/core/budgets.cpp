// Before:  long:  2,000 loads and stores        After:  long:   64 of them, then br %piece
//                                                       piece:  64 more, then br %piece.1
//
// Instruction selection, scheduling and the vectorisers compare each instruction of a block with
// the others. LLVM joins no blocks whose addresses are taken.
#include "jit/core/budgets.hpp"

#include "jit/core/passes.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassInstrumentation.h>

#include <algorithm>
#include <utility>

namespace falx::jit {
namespace {

constexpr std::size_t most_accesses_in_a_block = 256;
constexpr std::size_t accesses_in_a_piece = 64;
constexpr std::size_t most_accesses_to_generate_with_care = 600;

bool is_access(const llvm::Instruction& step) { return step.mayReadOrWriteMemory(); }
bool is_freeze(const llvm::Instruction& step) { return llvm::isa<llvm::FreezeInst>(step); }

struct budget {
  llvm::StringRef pass;
  bool (*counts)(const llvm::Instruction&);
  std::size_t most;
};

constexpr budget budgets[] = {{"SLPVectorizerPass", is_access, 600},
                              {"LoopVectorizePass", is_access, 600},
                              {"LoopIdiomRecognizePass", is_access, 300},
                              {"LoopLoadEliminationPass", is_access, 300},
                              {"IndVarSimplifyPass", is_access, 600},
                              {"LoopDeletionPass", is_access, 600},
                              {"DSEPass", is_access, 1000},
                              {"GVNPass", is_access, 2000},
                              {"InstCombinePass", is_freeze, 500}};

constexpr llvm::StringRef costly_in_generator[] = {"slsr",
                                                   "nary-reassociate",
                                                   "Loop Strength Reduction",
                                                   "Canonicalize Freeze Instructions in Loops",
                                                   "post-RA-sched",
                                                   "postmisched"};

std::size_t count_in(const llvm::Any& unit, const budget& limit) {
  if (const auto* function = llvm::any_cast<const llvm::Function*>(&unit))
    return llvm::count_if(llvm::instructions(**function), limit.counts);
  std::size_t count = 0;
  if (const auto* loop = llvm::any_cast<const llvm::Loop*>(&unit))
    for (const llvm::BasicBlock* block : (*loop)->blocks())
      count += llvm::count_if(*block, limit.counts);
  return count;
}

bool exceeds_generator_budget(const llvm::Function& function) {
  return std::cmp_greater(llvm::count_if(llvm::instructions(function), is_access),
                          most_accesses_to_generate_with_care);
}

} // namespace

void add_budgets(llvm::PassInstrumentationCallbacks& callbacks) {
  callbacks.registerShouldRunOptionalPassCallback([](llvm::StringRef name, const llvm::Any& unit) {
    const budget* limit = std::ranges::find(budgets, name, &budget::pass);
    return limit == std::end(budgets) || count_in(unit, *limit) <= limit->most;
  });
}

generator_budget::generator_budget(llvm::Module& module)
    : module_(module), usual_(module.getContext().getOptPassGate()),
      is_exceeded_(llvm::any_of(module, exceeds_generator_budget)) {
  module.getContext().setOptPassGate(*this);
}

generator_budget::~generator_budget() { module_.getContext().setOptPassGate(usual_); }

bool generator_budget::shouldRunPass(llvm::StringRef name, llvm::StringRef) const {
  return !llvm::is_contained(costly_in_generator, name);
}

void split_long_blocks(kernel& subject) {
  llvm::SmallVector<llvm::Instruction*> starts;
  for (llvm::Function& function : subject.module)
    for (llvm::BasicBlock& block : function) {
      if (std::cmp_less_equal(llvm::count_if(block, is_access), most_accesses_in_a_block)) continue;
      const std::size_t earlier = starts.size();
      std::size_t seen = 0;
      for (llvm::Instruction& step : block)
        // A variable outside the first block would be allocated as the kernel runs.
        if (llvm::isa<llvm::AllocaInst>(step))
          starts.resize(earlier);
        else if (is_access(step) && ++seen % accesses_in_a_piece == 0)
          starts.push_back(&step);
    }
  for (llvm::Instruction* start : llvm::reverse(starts))
    llvm::BlockAddress::get(start->getParent()->splitBasicBlock(start, "piece"));
}

} // namespace falx::jit
