// Before:  atomicrmw add (%bins + %i), 1
// After:   clear %own                                    ; once, before the thread's share
//          if (%i < %extent) %own[%i] += 1
//          else atomicrmw add (%bins + %i), 1
//          for each %i whose %own[%i] is not 0:          ; once, after it
//            atomicrmw add (%bins + %i), %own[%i]
//
// Nobody can tell, so long as the kernel does nothing else with the array, releases nothing to
// other groups, and waits for nobody. The extent follows the size of the share, and so do the
// costs.
#include "jit/cpu/tallies.hpp"

#include "jit/core/analyses.hpp"
#include "jit/core/builtins.hpp"
#include "jit/core/checks.hpp"
#include "jit/cpu/vector/vectorise.hpp"
#include "jit/cpu/waiting_loops.hpp"
#include "jit/cpu/work_item.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

constexpr std::uint64_t line_bytes = 64;
/// Of a copy, for each work-item of the share. Clearing and reading so much takes less time than an
/// atomic does.
constexpr std::uint64_t bytes_for_an_update = 32;
constexpr std::uint64_t assumed_iterations = 16;
/// Every share gets so much, or all that its updates can reach.
constexpr std::uint64_t least_extent = 2048;

/// Empty unless the access is an update whose place among its like does not matter.
std::optional<tally> tally_of(const access& each) {
  using enum AtomicRMWInst::BinOp;
  const auto* update = dyn_cast<AtomicRMWInst>(each.instruction);
  if (!update || !update->use_empty() || update->getOrdering() != AtomicOrdering::Monotonic ||
      !is_contained({Add, Sub, And, Or, Xor, Min, Max, UMin, UMax}, update->getOperation()) ||
      each.origins.size() != 1 || !each.is_in({origin::place::captured}) ||
      8 * update->getAlign().value() < each.type->getIntegerBitWidth())
    return std::nullopt;
  return tally{each.origins[0].offset, update->getOperation() == Sub ? Add : update->getOperation(),
               cast<IntegerType>(each.type)};
}

bool commute(const tally& one, const tally& other) {
  return one.operation == other.operation && one.type == other.type;
}

bool may_touch(const access& each, const tally& array, const abi::facts& facts) {
  const auto region_of = [&](std::uint32_t offset) -> unsigned {
    const auto found = std::ranges::find(facts.pointers, offset, &abi::pointer_fact::offset);
    return found == facts.pointers.end() ? 0 : found->region;
  };
  const unsigned own = region_of(array.offset);
  return any_of(each.origins, [&](const origin& from) {
    if (from.where != origin::place::captured) return from.where == origin::place::unknown;
    return own == 0 || region_of(from.offset) == 0 || region_of(from.offset) == own;
  });
}

bool may_publish(const Instruction& step) {
  if (step.isVolatile()) return true;
  if (!step.isAtomic() || scope_of(step) <= scope::work_group) return false;
  if (const auto* update = dyn_cast<AtomicRMWInst>(&step))
    return isReleaseOrStronger(update->getOrdering());
  if (const auto* swap = dyn_cast<AtomicCmpXchgInst>(&step))
    return isReleaseOrStronger(swap->getMergedOrdering());
  if (const auto* store = dyn_cast<StoreInst>(&step))
    return isReleaseOrStronger(store->getOrdering());
  return isa<FenceInst>(step);
}

/// The updates that may go to a copy.
SmallVector<std::pair<AtomicRMWInst*, tally>> deferrable_updates(kernel& subject) {
  SmallVector<std::pair<AtomicRMWInst*, tally>> found;
  const ArrayRef<access> all = accesses_of(subject).all();
  for (const access& each : all) {
    const std::optional<tally> array = tally_of(each);
    const auto would_tell = [&](const access& other) {
      const std::optional<tally> like = tally_of(other);
      return may_touch(other, *array, subject.facts) && !(like && commute(*like, *array));
    };
    if (array && none_of(all, would_tell))
      found.emplace_back(cast<AtomicRMWInst>(each.instruction), *array);
  }
  if (found.empty() || subject.kind == image::kind::single_task || is_checked(subject) ||
      subject.traits.reports || any_of(instructions(*subject.body), may_publish) ||
      !flow_of(subject).regular() || !waiting_loops(subject).empty())
    return {};
  return found;
}

/// How far from its array's pointer an update may reach, with room to align that.
std::uint64_t reach_of(kernel& subject, AtomicRMWInst& update) {
  ScalarEvolution& evolution = evolution_of(subject);
  const SCEV* offset = evolution.removePointerBase(evolution.getSCEV(update.getPointerOperand()));
  return evolution.getUnsignedRangeMax(offset).getLimitedValue(UINT32_MAX) +
         update.getType()->getIntegerBitWidth() / 4;
}

Constant* identity_of(const tally& array) {
  const unsigned bits = array.type->getBitWidth();
  switch (array.operation) {
  case AtomicRMWInst::And:
  case AtomicRMWInst::UMin: return Constant::getAllOnesValue(array.type);
  case AtomicRMWInst::Min: return ConstantInt::get(array.type, APInt::getSignedMaxValue(bits));
  case AtomicRMWInst::Max: return ConstantInt::get(array.type, APInt::getSignedMinValue(bits));
  default: return Constant::getNullValue(array.type);
  }
}

/// The pointer may be to bytes, or to a struct that starts with some.
Value* aligned_start(IRBuilderBase& builder, const tally& array) {
  Value* closure = builder.GetInsertBlock()->getParent()->getArg(1);
  Value* pointer = builder.CreateAlignedLoad(
      builder.getPtrTy(), builder.CreateInBoundsPtrAdd(closure, builder.getInt64(array.offset)),
      Align(1));
  return builder.CreateIntrinsic(
      pointer->getType(), Intrinsic::ptrmask,
      {pointer, builder.getInt64(-std::uint64_t{array.type->getBitWidth() / 8})});
}

/// The address that lies in the copy as `address` does in the array. It keeps the address's own
/// steps, which the vectoriser can take for one lane at a time.
Value* in_copy(IRBuilderBase& builder, Value* address, const tally& array) {
  auto* step = dyn_cast<GetElementPtrInst>(address);
  if (!step)
    return builder.CreatePtrAdd(array.copy, builder.CreatePtrDiff(builder.getInt8Ty(), address,
                                                                  aligned_start(builder, array)));
  Value* base = in_copy(builder, step->getPointerOperand(), array);
  return builder.CreateGEP(step->getSourceElementType(), base,
                           SmallVector<Value*>(step->indices()));
}

void redirect(AtomicRMWInst& update, const tally& array) {
  IRBuilder<> builder(&update);
  Value* own = in_copy(builder, update.getPointerOperand(), array);
  if (array.is_whole) return update.setOperand(0, own);
  Value* offset = builder.CreatePtrDiff(builder.getInt8Ty(), update.getPointerOperand(),
                                        aligned_start(builder, array));
  Value* is_near =
      builder.CreateICmpULT(offset, builder.CreateLoad(offset->getType(), array.extent));
  BasicBlock* before = update.getParent();
  Instruction* near = nullptr;
  Instruction* far = nullptr;
  SplitBlockAndInsertIfThenElse(is_near, update.getIterator(), &near, &far);
  mark(*before->getTerminator(), hint::mostly_taken);
  update.moveBefore(far->getIterator());
  builder.SetInsertPoint(near);
  builder.Insert(update.clone())->setOperand(0, own);
}

/// Leaves the builder in the body of a new loop, and gives the offset that it has reached.
Value* enter_loop(IRBuilderBase& builder, Value* bytes, std::uint64_t step) {
  const auto [body, index] = SplitBlockAndInsertSimpleForLoop(
      builder.CreateUDiv(bytes, builder.getInt64(step)), builder.GetInsertPoint());
  builder.SetInsertPoint(body);
  return builder.CreateMul(index, builder.getInt64(step));
}

void enter_if(IRBuilderBase& builder, Value* condition) {
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(condition, builder.GetInsertPoint(), false));
}

Constant* untouched_line(const tally& array) {
  return ConstantVector::getSplat(
      ElementCount::getFixed(8 * line_bytes / array.type->getBitWidth()), identity_of(array));
}

void add_to_array(IRBuilderBase& builder, const tally& array, Value* copy, Value* extent) {
  Constant* untouched = untouched_line(array);
  const std::uint64_t size = array.type->getBitWidth() / 8;
  Value* start = aligned_start(builder, array);
  Value* line = enter_loop(builder, extent, line_bytes);
  Value* all = builder.CreateAlignedLoad(untouched->getType(), builder.CreatePtrAdd(copy, line),
                                         Align(line_bytes));
  enter_if(builder, builder.CreateOrReduce(builder.CreateICmpNE(all, untouched)));
  Value* offset = builder.CreateAdd(line, enter_loop(builder, builder.getInt64(line_bytes), size));
  Value* own = builder.CreateLoad(array.type, builder.CreatePtrAdd(copy, offset));
  enter_if(builder, builder.CreateICmpNE(own, identity_of(array)));
  builder.CreateAtomicRMW(array.operation, builder.CreatePtrAdd(start, offset), own, Align(size),
                          AtomicOrdering::Monotonic);
}

void replace_variable(GlobalVariable& variable, Value* place) {
  convertUsersOfConstantsToInstructions({&variable});
  variable.removeDeadConstantUsers();
  variable.replaceAllUsesWith(place);
  variable.eraseFromParent();
}

} // namespace

bool tallies::suit(kernel& subject) { return !deferrable_updates(subject).empty(); }

void tallies::keep(kernel& subject) {
  if (!subject.plan.combines_atomics || subject.request.options.runs_grid) return;
  const auto updates = deferrable_updates(subject);
  subject.plan.combines_atomics = !updates.empty();
  const auto kept_for = [&](const tally& array) {
    return std::ranges::find(kept_, array.offset, &tally::offset);
  };
  for (const auto& [update, array] : updates) {
    if (kept_for(array) == kept_.end()) kept_.push_back(array);
    tally& kept = *kept_for(array);
    kept.bytes = std::max(kept.bytes, reach_of(subject, *update));
    kept.is_updated_in_loop |= loops_of(subject).getLoopFor(update->getParent()) != nullptr;
  }
  for (tally& each : kept_) {
    each.is_whole = each.bytes <= least_extent;
    each.bytes =
        alignTo(std::min(each.bytes, std::max(subject.model.cpu->most_tally_bytes / kept_.size(),
                                              least_extent)),
                line_bytes);
    for (GlobalVariable** variable : {&each.copy, &each.extent})
      *variable = new GlobalVariable(subject.module, Type::getInt64Ty(subject.module.getContext()),
                                     false, GlobalValue::ExternalLinkage, nullptr,
                                     variable == &each.copy ? "tally" : "extent");
  }
  for (const auto& [update, array] : updates) redirect(*update, *kept_for(array));
}

void tallies::merge(kernel& subject) {
  if (kept_.empty()) return;
  Function& entry = *subject.body;
  SmallVector<Instruction*> returns;
  for (BasicBlock& block : entry)
    if (isa<ReturnInst>(block.getTerminator())) returns.push_back(block.getTerminator());
  const item_layout layout(subject, subject.plan);
  Instruction* const start = entry.getEntryBlock().getTerminator();

  for (const tally& each : std::exchange(kept_, {})) {
    IRBuilder<> builder(&entry.getEntryBlock().front());
    AllocaInst* copy = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), each.bytes));
    copy->setAlignment(Align(line_bytes));
    AllocaInst* variable = builder.CreateAlloca(builder.getInt64Ty());
    replace_variable(*each.copy, copy);
    replace_variable(*each.extent, variable);

    builder.SetInsertPoint(start);
    Value* items = builder.CreateSub(entry.getArg(3), entry.getArg(2));
    if (layout.grouped)
      items =
          builder.CreateMul(items, launch_reader{builder, entry.getArg(0), layout}.group_items());
    Value* wanted = builder.CreateMul(
        items,
        builder.getInt64(bytes_for_an_update * (each.is_updated_in_loop ? assumed_iterations : 1)));
    Value* extent = builder.CreateBinaryIntrinsic(
        Intrinsic::umin, builder.CreateOr(builder.CreateAnd(wanted, -least_extent), least_extent),
        builder.getInt64(each.bytes));
    builder.CreateStore(extent, variable);
    Value* line = enter_loop(builder, extent, line_bytes);
    builder.CreateAlignedStore(untouched_line(each), builder.CreatePtrAdd(copy, line),
                               Align(line_bytes));

    for (Instruction* exit : returns) {
      builder.SetInsertPoint(exit);
      add_to_array(builder, each, copy, extent);
    }
  }
}

} // namespace falx::jit::cpu
