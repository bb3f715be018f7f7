// Keeps the time to compile a kernel in proportion to its barriers.
//
// Before:  if (a) barrier()        After:  if (a) barrier()
//          if (b) barrier()                if (b) barrier()
//          ...                             ...
//          if (z) barrier()                barrier()
//                                          if (z) barrier()
//
// The stage after each barrier holds all the code that it reaches without passing another.
//
// Before:  define @entry                   After:  define @entry
//            for each vector: stage0                 call @entry.stage0
//            for each vector: stage1                 call @entry.stage1
#include "jit/core/analyses.hpp"
#include "jit/core/builtins.hpp"
#include "jit/core/checks.hpp"
#include "jit/cpu/passes.hpp"
#include "jit/cpu/waiting_loops.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

constexpr unsigned most_regions_through_a_block = 8;

Instruction* last_barrier_in(BasicBlock& block) {
  for (Instruction& step : reverse(block))
    if (const auto which = builtin_of(step); which && effect_of(*which) == builtin_effect::barrier)
      return &step;
  return nullptr;
}

bool whole_group_reaches(kernel& subject, const BasicBlock* block) {
  return all_of(seq<unsigned>(subject.image.dimensions), [&](unsigned axis) {
    const spmd::divergence* shapes = divergence_of(subject, axis);
    return shapes && !shapes->is_partial(block);
  });
}

/// From the block after the start, up to the one whose branch marks the end.
SetVector<BasicBlock*> blocks_of_stage(BasicBlock& start) {
  SetVector<BasicBlock*> blocks;
  blocks.insert(start.getSingleSuccessor());
  for (unsigned next = 0; next < blocks.size(); ++next)
    if (!blocks[next]->getTerminator()->hasMetadata(stage_end_mark))
      blocks.insert_range(successors(blocks[next]));
  return blocks;
}

/// What the entry knows of its arguments, the stage is to know too.
void pass_on_attributes(Function& stage) {
  stage.addFnAttr(Attribute::NoInline);
  for (const Use& given : cast<CallInst>(stage.user_back())->args())
    if (const auto* outer = dyn_cast<Argument>(given))
      stage.addParamAttrs(given.getOperandNo(),
                          AttrBuilder(stage.getContext(), outer->getAttributes()));
}

} // namespace

void part_overlapping_regions(kernel& subject) {
  // A work-item that yields may wait for what another would only do after the new barrier.
  const auto yields = [](const CallInst* barrier) { return is_yield(*barrier); };
  const std::vector<CallInst*> of_sub_groups = calls_to(*subject.body, builtin::sub_group_barrier);
  if (calls_to(*subject.body, builtin::barrier).size() + of_sub_groups.size() <
          most_regions_through_a_block ||
      any_of(of_sub_groups, yields) || is_checked(subject) || subject.request.options.runs_grid)
    return;
  // The barriers that may have been the last, at the end of each block.
  DenseMap<const BasicBlock*, SmallPtrSet<const Instruction*, 8>> last_barriers;
  for (const spmd::step& next : flow_of(subject).steps()) {
    if (!next.block) continue;
    SmallPtrSet<const Instruction*, 8> reaching;
    for (const BasicBlock* before : predecessors(next.block))
      reaching.insert_range(last_barriers[before]);
    if (reaching.size() >= most_regions_through_a_block &&
        whole_group_reaches(subject, next.block)) {
      IRBuilder<> code(next.block, next.block->getFirstInsertionPt());
      call(code, builtin::barrier);
    }
    if (const Instruction* own = last_barrier_in(*next.block)) reaching = {own};
    last_barriers[next.block] = std::move(reaching);
  }
}

void outline_stages(kernel& subject) {
  const auto starts_stage = [](const BasicBlock& block) {
    return block.getTerminator()->hasMetadata(stage_start_mark);
  };
  if (none_of(*subject.body, starts_stage)) return;
  run(subject, "function(sroa<preserve-cfg>)");
  const CodeExtractorAnalysisCache cache(*subject.body);
  for (BasicBlock* start :
       to_vector(make_pointer_range(make_filter_range(*subject.body, starts_stage))))
    if (Function* stage =
            CodeExtractor(blocks_of_stage(*start).getArrayRef()).extractCodeRegion(cache))
      pass_on_attributes(*stage);
}

} // namespace falx::jit::cpu
