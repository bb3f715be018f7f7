#include "jit/cpu/cost.hpp"

#include "jit/core/builtins.hpp"
#include "jit/core/maths.hpp"
#include "jit/core/origins.hpp"
#include "jit/cpu/stages.hpp"
#include "jit/cpu/vector/address_paths.hpp"
#include "jit/cpu/vector/byte_tables.hpp"
#include "jit/spmd/divergence.hpp"

#include <llvm/IR/IntrinsicInst.h>

#include <cmath>

namespace falx::jit::cpu {

using namespace llvm;
using spmd::shape;

namespace {

std::optional<shape> shape_of_builtin(const Value& value, const item_layout& layout) {
  if (isa<AllocaInst>(value)) return shape::uniform();
  const std::optional<builtin> which = builtin_of(value);
  if (which == builtin::sub_group_lane) return shape::lane();
  if (which == builtin::shuffle_32 || which == builtin::shuffle_64) return shape::varying();
  if (which == builtin::ballot) return shape::uniform();
  if (which != builtin::global_id && which != builtin::local_id) return std::nullopt;
  const unsigned axis = axis_of(cast<CallInst>(value));
  if (layout.flat && layout.local_size[0] != 1) return shape::varying();
  return axis == (layout.flat ? 1 : 0) ? shape_across_lanes(parameter::x, layout)
                                       : shape::uniform();
}

double scalar_cost(const Instruction& instruction, const cpu_model& model) {
  if (isa<PHINode, GetElementPtrInst, TruncInst, ZExtInst, SExtInst, BitCastInst, AllocaInst>(
          instruction))
    return 0;
  if (maths_name(instruction)) return model.library_call;
  if (const std::optional<builtin> which = builtin_of(instruction))
    return effect_of(*which) == builtin_effect::exchange ? model.exchange : 0;
  const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  if (instruction.isIntDivRem() || instruction.getOpcode() == Instruction::FDiv ||
      (intrinsic && intrinsic->getIntrinsicID() == Intrinsic::sqrt))
    return model.division;
  return instruction.getType()->isFloatingPointTy() ? model.float_operation : 1;
}

class estimator {
public:
  estimator(const spmd::control_flow& flow, const item_layout& layout, const cpu_model& model,
            const DenseSet<const Instruction*>& in_pieces)
      : flow_(flow), layout_(layout), model_(model), in_pieces_(in_pieces) {}

  cost run() {
    shapes_.emplace(flow_, layout_.lanes, [&](const Value& value, const spmd::divergence&) {
      return shape_of_builtin(value, layout_);
    });
    for (const BasicBlock& block : flow_.function()) {
      const double weight = std::pow(8.0, std::min(flow_.loops().getLoopDepth(&block), 4U));
      // A vector runs a block that only some of its work-items need.
      const double share = shapes_->is_partial(&block) ? 0.8 : 1;
      for (const Instruction& instruction : block) {
        const double serial = serial_cost(instruction);
        total_.scalar += weight * share * scalar_cost(instruction, model_);
        total_.serial += weight * serial;
        total_.vector += weight * (serial != 0 ? serial : vector_cost(instruction) / layout_.lanes);
      }
    }
    for (const Loop* loop : flow_.loops().getLoopsInPreorder())
      if (loop->isInnermost())
        total_.chain_registers = std::max(total_.chain_registers, chain_registers(*loop));
    return total_;
  }

private:
  unsigned registers(const Value& value) const {
    if (!shapes_->of(&value).is_varying() || !value.getType()->isSized()) return 0;
    const std::uint64_t bits = flow_.function().getDataLayout().getTypeSizeInBits(value.getType());
    return divideCeil(bits * layout_.lanes, model_.vector_bits);
  }

  double vector_cost(const Instruction& instruction) const {
    const auto* store = dyn_cast<StoreInst>(&instruction);
    const unsigned count = registers(store ? *store->getValueOperand() : cast<Value>(instruction));
    if (count == 0) return scalar_cost(instruction, model_);
    // A shuffle and a choice for each piece.
    if (const auto table = byte_table_of(instruction, *shapes_, model_, layout_.lanes))
      return count * model_.vector_operation * 2 * table->pieces;
    return count * model_.vector_operation * std::max(scalar_cost(instruction, model_), 0.5);
  }

  double serial_cost(const Instruction& instruction) const {
    if (isa<MemIntrinsic>(instruction)) return model_.looped_lane;
    if (!isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction)) return 0;
    const shape address = shapes_->of(instruction.getOperand(isa<StoreInst>(instruction) ? 1 : 0));
    if (instruction.isAtomic()) return address.is_uniform() ? 0 : model_.atomic_lane;
    const std::int64_t size =
        instruction.getDataLayout().getTypeAllocSize(getLoadStoreType(&instruction));
    if (!address.is_varying() && address.stride >= -size &&
        address.stride <= model_.widest_step * size)
      return 0;
    if (byte_table_of(instruction, *shapes_, model_, layout_.lanes)) return 0;
    if (is_permuted(instruction, size)) return model_.transposed_lane;
    // Lanes that each walk along a row of their own may all need the same set of the cache.
    const bool may_thrash =
        layout_.lanes > model_.cache_ways && flow_.loops().getLoopFor(instruction.getParent());
    if (in_pieces_.contains(&instruction)) return model_.transposed_lane * (may_thrash ? 1.5 : 1);
    if (!isa<LoadInst>(instruction)) return model_.looped_lane;
    return model_.gathered_lane + (may_thrash ? 1 : 0);
  }

  bool is_permuted(const Instruction& access, std::int64_t size) const {
    const auto is_local = [](const origin& from) { return from.where == origin::place::local; };
    return model_.permutes_words && size >= 4 && 8 * size * layout_.lanes >= model_.vector_bits &&
           layout_.row_length() >= model_.shortest_permuted_row &&
           all_of(origins_of(getLoadStorePointerOperand(&access), flow_.function()), is_local) &&
           reorders_lanes(access, *shapes_);
  }

  unsigned chain_registers(const Loop& loop) const {
    SmallPtrSet<const Value*, 16> live;
    unsigned size = 0;
    bool chained = false;
    for (const BasicBlock* block : loop.blocks())
      for (const Instruction& instruction : *block) {
        if (++size > model_.largest_small_loop || serial_cost(instruction) != 0) return 0;
        if (isa<PHINode>(instruction) && block == loop.getHeader()) {
          chained |= registers(instruction) != 0;
          live.insert(&instruction);
          continue;
        }
        for (const Value* operand : instruction.operands())
          if (loop.isLoopInvariant(operand)) live.insert(operand);
      }
    unsigned count = 1;
    if (shapes_->is_divergent(&loop)) {
      // What the lanes that have left took with them, and the masks of those and of the others.
      SmallVector<BasicBlock*> exits;
      loop.getUniqueExitBlocks(exits);
      for (const BasicBlock* exit : exits) live.insert_range(make_pointer_range(exit->phis()));
      if (!model_.has_masks) count += 2;
    }
    for (const Value* value : live) count += registers(*value);
    return chained ? count : 0;
  }

  const spmd::control_flow& flow_;
  std::optional<spmd::divergence> shapes_;
  const item_layout& layout_;
  const cpu_model& model_;
  const DenseSet<const Instruction*>& in_pieces_;
  cost total_;
};

} // namespace

cost estimate(const spmd::control_flow& body, const item_layout& layout, const cpu_model& model,
              const DenseSet<const Instruction*>& in_pieces) {
  return estimator(body, layout, model, in_pieces).run();
}

} // namespace falx::jit::cpu
