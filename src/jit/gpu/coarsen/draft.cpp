// For a range kernel with two copies, a block apart:
//
// Before:  i = global_id; if (i < n) work(i);
// After:   i = group_id * 512 + local_id;
//          if (i + 256 < global_size && i < n && i + 256 < n) work(i) and work(i + 256) together;
//          else for (j : {i, i + 256}) if (j < global_size && j < n) work(j);
#include "jit/gpu/coarsen/draft.hpp"

#include "abi/launch.hpp"
#include "jit/core/builtins.hpp"
#include "jit/core/loop_hints.hpp"
#include "jit/gpu/coarsen/predicate.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::jit::gpu::coarsen {
namespace {

/// Replaces the calls that there were before the replacement itself was built.
void replace(const std::vector<llvm::CallInst*>& calls, llvm::Value* value, unsigned axis = 0) {
  for (llvm::CallInst* site : calls) {
    if (!site->arg_empty() && axis_of(*site) != axis) continue;
    site->replaceAllUsesWith(llvm::IRBuilder<>(site).CreateZExt(value, site->getType(), "", true));
    site->eraseFromParent();
  }
}

llvm::Value* narrow_call(llvm::IRBuilder<>& code, builtin which, unsigned axis) {
  return code.CreateTrunc(call(code, which, axis), code.getInt32Ty());
}

/// index * step + offset
llvm::Value* place(llvm::IRBuilder<>& code, llvm::Value* index, unsigned step,
                   llvm::Value* offset) {
  return code.CreateNUWAdd(code.CreateNUWMul(index, llvm::ConstantInt::get(index->getType(), step)),
                           offset);
}

bool only_returns(const llvm::BasicBlock* block) {
  return llvm::isa<llvm::ReturnInst>(block->front());
}

/// It may be done again, and it does not depend on data, which would have threads part ways often.
bool is_index_work(const llvm::Instruction& instruction) {
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
    return llvm::isa<llvm::Argument>(load->getPointerOperand()->stripInBoundsOffsets());
  return !instruction.mayHaveSideEffects() || llvm::isa<llvm::NoAliasScopeDeclInst>(instruction);
}

llvm::Function* with_number_as_parameter(llvm::Function& body, llvm::Instruction& number) {
  llvm::Type* pointer = body.getArg(0)->getType();
  auto* type =
      llvm::FunctionType::get(body.getReturnType(), {pointer, pointer, number.getType()}, false);
  auto* twin = llvm::Function::Create(type, body.getLinkage(), "one_copy", body.getParent());
  llvm::ValueToValueMapTy clones;
  for (llvm::Argument& argument : body.args())
    clones[&argument] = twin->getArg(argument.getArgNo());
  llvm::SmallVector<llvm::ReturnInst*> returns;
  llvm::CloneFunctionInto(twin, &body, clones, llvm::CloneFunctionChangeType::LocalChangesOnly,
                          returns);
  llvm::cast<llvm::Instruction>(clones[&number])->setOperand(0, twin->getArg(2));
  return twin;
}

bool works_with_others(llvm::Function& body) {
  return llvm::any_of(llvm::instructions(body), [](const llvm::Instruction& instruction) {
    const auto which = builtin_of(instruction);
    return which && effect_of(*which) != builtin_effect::pure;
  });
}

} // namespace

unsigned outermost_axis(const std::array<std::uint32_t, 3>& local_size) {
  return local_size[2] > 1 ? 2 : local_size[1] > 1 ? 1 : 0;
}

draft::draft(kernel& subject, coarsening scheme, unsigned factor)
    : subject_(subject), scheme_(scheme), factor_(factor),
      block_size_(subject.facts.shape.local_size) {
  llvm::ValueToValueMapTy clones;
  body_ = llvm::CloneFunction(subject.body, clones);
  llvm::BasicBlock& head = body_->front();
  head.splitBasicBlock(head.getFirstNonPHIOrDbgOrAlloca());
  llvm::IRBuilder<> code(head.getTerminator());
  number_ = code.Insert(new llvm::FreezeInst(code.getInt32(0)), "copy");

  if (scheme_ == coarsening::groups)
    renumber_groups();
  else if (scheme_ == coarsening::items)
    renumber_items();
  else
    renumber_range();
  lift_guards();
  copies_.emplace(*body_, *number_, factor_);
  if (copies_->can_interleave()) predicate_small_regions();
}

void draft::predicate_small_regions() {
  std::vector<region> chosen = copies_->regions();
  std::erase_if(chosen, [&](const region& part) {
    return !is_worth_predicating(part, copies_->flow().loops());
  });
  if (chosen.empty()) return;
  copies_.reset();
  llvm::for_each(chosen, predicate);
  copies_.emplace(*body_, *number_, factor_);
}

draft::~draft() {
  copies_.reset();
  if (guarded_) guarded_->eraseFromParent();
  if (body_ != subject_.body) body_->eraseFromParent();
}

void draft::renumber_range() {
  const auto ids = calls_to(*body_, builtin::global_id);
  if (block_size_[0] == 0) block_size_ = {subject_.model.gpu->range_block, 1, 1};
  const unsigned axis = scheme_ == coarsening::rows;
  const unsigned width = block_size_[axis];
  llvm::IRBuilder<> code(body_->front().getTerminator());
  llvm::Value* block = narrow_call(code, builtin::group_id, axis);
  llvm::Value* thread = narrow_call(code, builtin::local_id, axis);
  llvm::Value* id = scheme_ == coarsening::strided
                        ? place(code, number_, width, place(code, block, width * factor_, thread))
                        : place(code, place(code, block, width, thread), factor_, number_);
  replace(ids, id, axis);
  const std::uint64_t known = subject_.facts.global_size[axis];
  if (known == 0)
    add_bound(code.CreateICmpULT(id, narrow_call(code, builtin::global_size, axis)));
  else if (known % (std::uint64_t{width} * factor_) != 0)
    add_bound(code.CreateICmpULT(id, code.getInt32(known)));
}

void draft::renumber_groups() {
  const auto ids = calls_to(*body_, builtin::group_id);
  llvm::IRBuilder<> code(body_->front().getTerminator());
  llvm::Value* id = place(code, narrow_call(code, builtin::group_id, 0), factor_, number_);
  llvm::Value* count = code.CreateLoad(
      code.getInt32Ty(),
      code.CreateInBoundsPtrAdd(body_->getArg(0),
                                code.getInt64(offsetof(abi::launch_block, group_count))));
  // Worked out again in 64 bits, the copies' addresses fold to constant distances.
  replace(ids, place(code, call(code, builtin::group_id, 0), factor_,
                     code.CreateZExt(number_, code.getInt64Ty())));
  replace(calls_to(*body_, builtin::group_count), count);

  for (const auto [base, bytes] :
       {std::pair(builtin::local_base, subject_.facts.shape.local_bytes),
        std::pair(builtin::static_local_base, subject_.traits.static_local_bytes)}) {
    const auto uses = calls_to(*body_, base);
    if (uses.empty()) continue;
    llvm::Value* offset = code.CreateNUWMul(code.CreateZExt(number_, code.getInt64Ty()),
                                            code.getInt64(local_stride(bytes)));
    replace(uses, code.CreateInBoundsPtrAdd(call(code, base), offset));
  }
  const std::uint64_t known = subject_.facts.global_size[0] / block_size_[0];
  if (known == 0 || known % factor_ != 0) add_bound(code.CreateICmpULT(id, count));
}

void draft::renumber_items() {
  const unsigned axis = outermost_axis(block_size_);
  block_size_[axis] /= factor_;
  const unsigned sub_groups =
      block_size_[0] * block_size_[1] * block_size_[2] / subject_.traits.sub_group_size;
  const auto ids = calls_to(*body_, builtin::local_id);
  const auto sub_group_ids = calls_to(*body_, builtin::sub_group_id);
  llvm::IRBuilder<> code(body_->front().getTerminator());
  replace(ids, place(code, number_, block_size_[axis], narrow_call(code, builtin::local_id, axis)),
          axis);
  replace(sub_group_ids, place(code, number_, sub_groups, call(code, builtin::sub_group_id)));
}

void draft::add_bound(llvm::Value* condition) {
  llvm::BasicBlock& head = body_->front();
  auto* beyond = llvm::BasicBlock::Create(body_->getContext(), "beyond", body_);
  llvm::ReturnInst::Create(body_->getContext(), beyond);
  llvm::ReplaceInstWithInst(head.getTerminator(),
                            llvm::BranchInst::Create(head.getSingleSuccessor(), beyond, condition));
  has_bound_ = true;
}

void draft::lift_guards() {
  // Threads that wait for each other must all take the same way, as they do at the bound on groups.
  const std::size_t most = works_with_others(*body_) ? has_bound_ : SIZE_MAX;
  for (llvm::BasicBlock* block = &body_->front(); guards_.size() < most;) {
    auto* branch = llvm::dyn_cast<llvm::BranchInst>(block->getTerminator());
    if (!branch || block->hasNPredecessorsOrMore(2) || !llvm::all_of(*block, is_index_work)) break;
    const bool passes_on = branch->isUnconditional() || only_returns(branch->getSuccessor(1));
    if (!passes_on && !only_returns(branch->getSuccessor(0))) break;
    if (branch->isConditional()) guards_.push_back({block, branch->getCondition(), passes_on});
    block = branch->getSuccessor(passes_on ? 0 : 1);
  }
  if (guards_.empty()) return;

  guarded_ = with_number_as_parameter(*body_, *number_);
  for (guard& each : guards_) {
    llvm::Instruction* branch = each.block->getTerminator();
    llvm::ReplaceInstWithInst(
        branch, llvm::BranchInst::Create(branch->getSuccessor(each.passes_on ? 0 : 1)));
    // Later steps may move the block's terminator, but not this one.
    each.block->splitBasicBlock(each.block->getTerminator());
  }
}

/// A loop that runs the copies one after another, from their start.
llvm::BasicBlock* draft::add_fallback() {
  llvm::LLVMContext& context = body_->getContext();
  auto* start = llvm::BasicBlock::Create(context, "one_by_one", body_);
  auto* loop = llvm::BasicBlock::Create(context, "next_copy", body_);
  auto* end = llvm::BasicBlock::Create(context, "copies_done", body_);
  llvm::BranchInst::Create(loop, start);
  llvm::ReturnInst::Create(context, end);

  llvm::IRBuilder<> code(loop);
  if (llvm::DISubprogram* scope = body_->getSubprogram())
    code.SetCurrentDebugLocation(llvm::DILocation::get(context, 0, 0, scope));
  llvm::PHINode* number = code.CreatePHI(code.getInt32Ty(), 2);
  llvm::CallInst* run = code.CreateCall(guarded_, {body_->getArg(0), body_->getArg(1), number});
  llvm::Value* next = code.CreateNUWAdd(number, code.getInt32(1));
  llvm::BranchInst* again =
      code.CreateCondBr(code.CreateICmpULT(next, code.getInt32(factor_)), loop, end);
  again->setMetadata(llvm::LLVMContext::MD_loop, unroll_hint(context, 1));
  number->addIncoming(code.getInt32(0), start);
  number->addIncoming(next, loop);

  llvm::InlineFunctionInfo unused;
  llvm::InlineFunction(*run, unused);
  return start;
}

void draft::commit() {
  copies_->replicate();
  if (!guards_.empty()) {
    llvm::BasicBlock* fallback = add_fallback();
    for (const guard& each : guards_) {
      llvm::IRBuilder<> code(each.block->getTerminator());
      llvm::Value* all_pass = code.getTrue();
      for (unsigned number = 0; number < factor_; ++number) {
        llvm::Value* test = copies_->copy_of(each.condition, number);
        all_pass = code.CreateAnd(all_pass, each.passes_on ? test : code.CreateNot(test));
      }
      llvm::ReplaceInstWithInst(
          each.block->getTerminator(),
          llvm::BranchInst::Create(each.block->getSingleSuccessor(), fallback, all_pass));
    }
  }

  body_->takeName(subject_.body);
  std::exchange(subject_.body, body_)->eraseFromParent();
  subject_.traits.local_size = subject_.facts.shape.local_size = block_size_;
  (scheme_ == coarsening::groups ? subject_.traits.groups_per_block
                                 : subject_.traits.items_per_thread) = factor_;
  subject_.traits.coarsened_axis = scheme_ == coarsening::rows;
}

} // namespace falx::jit::gpu::coarsen
