// Before:  if (%odd) { %x = load %p; if (%x > 0) store 0, %p }
// After:   %x = masked.load %p, %odd
//          masked.store 0, %p, (%odd && %x > 0)
//
// A GPU makes predicated instructions of these. Several copies' loads are then in flight at once,
// where with branches each copy would wait for its own.
#include "jit/gpu/coarsen/predicate.hpp"

#include "jit/core/maths.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::jit::gpu::coarsen {
namespace {

/// Every thread runs all of it, even where its whole sub-group would have skipped a part.
constexpr std::size_t longest_region = 120;

bool is_harmless(const llvm::Instruction& step) {
  return llvm::isa<llvm::PHINode, llvm::BranchInst, llvm::NoAliasScopeDeclInst>(step) ||
         maths_name(step) || llvm::isSafeToSpeculativelyExecute(&step);
}

bool can_mask(const llvm::Instruction& step) {
  if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(step) || step.isAtomic() || step.isVolatile())
    return false;
  const llvm::Type* type = llvm::getLoadStoreType(&step);
  return (type->isIntOrPtrTy() || type->isFloatingPointTy()) && !type->isIntegerTy(1);
}

class predicator {
public:
  explicit predicator(const region& part) : part_(part), code_(part.entry->getTerminator()) {}

  void run() {
    leave(*part_.entry, code_.getTrue());
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(part_.entry->getParent()))
      if (part_.blocks.contains(block)) absorb(*block);

    for (llvm::PHINode& phi : part_.exit->phis()) {
      llvm::Value* merged = merge(phi);
      phi.removeIncomingValueIf(
          [&](unsigned edge) { return edges_.contains({phi.getIncomingBlock(edge), part_.exit}); },
          false);
      phi.addIncoming(merged, part_.entry);
    }
    llvm::ReplaceInstWithInst(part_.entry->getTerminator(), llvm::BranchInst::Create(part_.exit));
    for (llvm::BasicBlock* block : part_.blocks) block->dropAllReferences();
    for (llvm::BasicBlock* block : part_.blocks) block->eraseFromParent();
  }

private:
  /// Notes when each edge out of the block is taken.
  void leave(llvm::BasicBlock& block, llvm::Value* runs) {
    const auto& branch = *llvm::cast<llvm::BranchInst>(block.getTerminator());
    if (branch.isUnconditional() || branch.getSuccessor(0) == branch.getSuccessor(1)) {
      edges_[{&block, branch.getSuccessor(0)}] = runs;
      return;
    }
    llvm::Value* test = branch.getCondition();
    edges_[{&block, branch.getSuccessor(0)}] = code_.CreateLogicalAnd(runs, test);
    edges_[{&block, branch.getSuccessor(1)}] = code_.CreateLogicalAnd(runs, code_.CreateNot(test));
  }

  /// The phi's value, if it is reached from within the region.
  llvm::Value* merge(llvm::PHINode& phi) {
    llvm::Value* merged = nullptr;
    for (const auto [value, from] : llvm::zip(phi.incoming_values(), phi.blocks()))
      if (llvm::Value* taken = edges_.lookup({from, phi.getParent()}))
        merged = merged ? code_.CreateSelect(taken, value, merged) : value.get();
    return merged;
  }

  void absorb(llvm::BasicBlock& block) {
    llvm::Value* runs = code_.getFalse();
    for (llvm::BasicBlock* from : llvm::predecessors(&block))
      runs = code_.CreateOr(edges_.at({from, &block}), runs);
    for (llvm::Instruction& step : llvm::make_early_inc_range(llvm::drop_end(block))) {
      if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&step)) {
        phi->replaceAllUsesWith(merge(*phi));
      } else if (is_harmless(step)) {
        step.dropUBImplyingAttrsAndMetadata();
        step.moveBefore(code_.GetInsertPoint());
      } else if (step.isIntDivRem()) {
        step.setOperand(1, code_.CreateSelect(runs, step.getOperand(1),
                                              llvm::ConstantInt::get(step.getType(), 1)));
        step.moveBefore(code_.GetInsertPoint());
      } else {
        mask(step, runs);
      }
    }
    leave(block, runs);
  }

  void mask(llvm::Instruction& access, llvm::Value* runs) {
    const auto as_vector = [&](llvm::Value* value) {
      return code_.CreateInsertElement(llvm::FixedVectorType::get(value->getType(), 1), value,
                                       std::uint64_t{0});
    };
    code_.SetCurrentDebugLocation(access.getDebugLoc());
    llvm::Value* pointer = llvm::getLoadStorePointerOperand(&access);
    const llvm::Align alignment = llvm::getLoadStoreAlignment(&access);
    llvm::CallInst* masked = nullptr;
    if (llvm::isa<llvm::StoreInst>(access)) {
      masked = code_.CreateMaskedStore(as_vector(access.getOperand(0)), pointer, alignment,
                                       as_vector(runs));
    } else {
      masked = code_.CreateMaskedLoad(llvm::FixedVectorType::get(access.getType(), 1), pointer,
                                      alignment, as_vector(runs));
      access.replaceAllUsesWith(code_.CreateExtractElement(masked, std::uint64_t{0}));
    }
    masked->setAAMetadata(access.getAAMetadata());
  }

  const region& part_;
  llvm::IRBuilder<> code_;
  llvm::DenseMap<std::pair<llvm::BasicBlock*, llvm::BasicBlock*>, llvm::Value*> edges_;
};

} // namespace

bool is_worth_predicating(const region& part, const llvm::LoopInfo& loops) {
  const llvm::Loop* around = loops.getLoopFor(part.entry);
  if (!llvm::isa<llvm::BranchInst>(part.entry->getTerminator()) ||
      loops.getLoopFor(part.exit) != around || loops.isLoopHeader(part.exit))
    return false;
  std::size_t length = 0;
  bool waits = false;
  for (const llvm::BasicBlock* block : part.blocks) {
    if (loops.getLoopFor(block) != around || loops.isLoopHeader(block)) return false;
    for (const llvm::Instruction& step : *block) {
      if (!is_harmless(step) && !step.isIntDivRem() && !can_mask(step)) return false;
      waits |= llvm::isa<llvm::LoadInst>(step) && !is_harmless(step);
      length += maths_name(step) ? 16 : 1;
    }
  }
  return waits && length <= longest_region;
}

void predicate(const region& part) { predicator(part).run(); }

} // namespace falx::jit::gpu::coarsen
