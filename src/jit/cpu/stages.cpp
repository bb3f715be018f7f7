// Before:  define @item            After:  define @stage0
//            %v = load %p                    store (load %p), %state[%lane]
//            call @__falx_barrier()          store 1, %shared_out
//            store %v, %q                  define @stage1
//                                            store (load %state[%lane]), %q
//
// Where some work-items may end while the rest stay in step, each keeps whether it has ended.
//
// Where the group is not proven to stay in step, each work-item also keeps the label at which it
// waits. A stage then skips those that wait elsewhere, and the lowest label runs next. Sub-group
// barriers have the lowest labels, so a group's barrier opens only when nothing else can run.
//
// A work-item that yields may be waiting for any other. So the stages of yields and of sub-group
// barriers then take turns, and such a barrier opens for each sub-group by itself.
#include "jit/cpu/stages.hpp"

#include "jit/core/barrier_regions.hpp"
#include "jit/core/builtins.hpp"
#include "jit/core/checks.hpp"
#include "jit/cpu/idle_vectors.hpp"
#include "jit/cpu/private_memory.hpp"
#include "jit/cpu/vector/vectorise.hpp"
#include "jit/cpu/waiting_loops.hpp"
#include "jit/spmd/divergence.hpp"

#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

namespace falx::jit::cpu {

using namespace llvm;
using spmd::passage;
using spmd::shape;

namespace {

bool varies_in_group(const Value& value) {
  const auto* given = dyn_cast<Argument>(&value);
  if (!given) return builtin_of(value).has_value();
  return parameter_of(*given) == parameter::state || parameter_of(*given) >= parameter::x;
}

/// Where in parameter::shared_out an i1 says that the barrier is open for the current sub-group.
constexpr std::uint64_t barrier_open_offset = row_done_offset + 1;

/// A vector of bits has no addresses for its lanes, and words are what masks mostly come from.
Type* stored_type(Type* type) {
  return type->isIntegerTy(1) ? Type::getInt32Ty(type->getContext()) : type;
}

/// Where a value waits for the next stage.
struct slot {
  std::uint64_t offset = 0;
  bool shared = false;
  /// If it is linear, only lane 0's value is kept, and the shape outlives the barrier.
  shape across_lanes = shape::varying();
};

class stage_cutter {
public:
  stage_cutter(Function& item, const item_layout& layout, state_layout& state)
      : item_(item), layout_(layout), state_(state), regions_(item, varies_in_group),
        takes_turns_(any_of(drop_begin(regions_.regions()),
                            [](const spmd::region& each) { return is_yield(*each.barrier); })),
        builder_(item.getContext()) {
    if (regions_.in_step() && !regions_.thins_out())
      drop_barrier_checks(item);
    else
      waiting_.offset = state.add(4, Align(4));
    assign_slots(layout, state);
  }

  staged_kernel run() {
    for (unsigned index = 0; index < regions_.regions().size(); ++index)
      result_.stages.push_back(cut(index));
    if (!regions_.in_step())
      for (stage& each : result_.stages) {
        each.next = {finished};
        for (const stage& other : drop_begin(result_.stages)) each.next.push_back(other.label);
      }
    for (unsigned index = 1; takes_turns_ && index < regions_.regions().size(); ++index)
      if (builtin_of(*regions_.regions()[index].barrier) != builtin::barrier)
        result_.in_turn.push_back(label_of(index));
    return std::move(result_);
  }

private:
  void assign_slots(const item_layout& layout, state_layout& state) {
    std::optional<spmd::control_flow> flow;
    std::optional<spmd::divergence> shapes;
    if (layout.lanes > 1 && regions_.in_step() && regions_.regions().size() > 1)
      shapes.emplace(flow.emplace(item_), layout.lanes,
                     [&](const Value& value, const spmd::divergence&) -> std::optional<shape> {
                       if (const auto* given = dyn_cast<Argument>(&value))
                         return shape_across_lanes(parameter_of(*given), layout);
                       return builtin_of(value) ? std::optional(shape::varying()) : std::nullopt;
                     });

    for (const spmd::region& region : regions_.regions())
      for (Instruction* value : region.inputs) {
        if (regions_.passage_of(value) == passage::recomputed || slots_.contains(value)) continue;
        const std::uint64_t bytes =
            item_.getDataLayout().getTypeAllocSize(stored_type(value->getType()));
        slot& made = slots_[value];
        made.shared = regions_.passage_of(value) == passage::shared;
        if (made.shared) {
          made.offset = alignTo(result_.shared_bytes, 8);
          result_.shared_bytes = made.offset + bytes;
        } else {
          made.offset = state.add(bytes, commonAlignment(Align(8), bytes));
          if (shapes) made.across_lanes = shapes->of(value);
        }
      }
  }

  std::uint32_t label_of(unsigned index) const {
    const Instruction* barrier = regions_.regions()[index].barrier;
    if (!barrier || is_yield(*barrier)) return index;
    const unsigned rank = takes_turns_ + (builtin_of(*barrier) == builtin::barrier);
    return index + rank * regions_.regions().size();
  }

  Value* get(parameter which) const {
    return argument(*builder_.GetInsertBlock()->getParent(), which);
  }

  Value* address(const slot& at, Type* type, parameter if_shared) {
    Value* field = builder_.CreatePtrAdd(get(at.shared ? if_shared : parameter::state),
                                         builder_.getInt64(at.offset));
    if (at.shared || at.across_lanes.is_linear()) return field;
    return builder_.CreateGEP(type, field, get(parameter::lane));
  }

  Value* add_lanes(Value* value, const slot& at, std::int64_t sign) {
    if (!at.across_lanes.is_linear() || at.across_lanes.stride == 0) return value;
    Value* distance = builder_.CreateMul(
        get(parameter::lane), builder_.getInt64(sign * std::uint64_t(at.across_lanes.stride)));
    if (value->getType()->isPointerTy()) return builder_.CreatePtrAdd(value, distance);
    return builder_.CreateAdd(value, builder_.CreateTrunc(distance, value->getType()));
  }

  Align alignment_of(Type* type) const {
    return commonAlignment(Align(8), item_.getDataLayout().getTypeAllocSize(type));
  }

  Value* restore(const slot& at, Type* type) {
    if (stored_type(type) != type) return builder_.CreateIsNeg(restore(at, stored_type(type)));
    Value* from = address(at, type, parameter::shared_in);
    LoadInst* load = builder_.CreateAlignedLoad(type, from, alignment_of(type));
    mark(*load, hint::lane_slot);
    return add_lanes(load, at, 1);
  }

  void save(const slot& at, Value* value) {
    Type* type = stored_type(value->getType());
    value = builder_.CreateSExt(value, type);
    mark(*builder_.CreateAlignedStore(add_lanes(value, at, -1),
                                      address(at, type, parameter::shared_out), alignment_of(type)),
         hint::lane_slot);
  }

  void leave(Value* label) {
    if (regions_.thins_out()) {
      const bool ends = label == builder_.getInt32(finished);
      if (ends || result_.stages.empty()) save(waiting_, label);
      if (!ends) builder_.CreateStore(label, get(parameter::shared_out));
    } else if (regions_.in_step()) {
      builder_.CreateStore(label, get(parameter::shared_out));
    } else {
      save(waiting_, label);
      builder_.CreateAtomicRMW(AtomicRMWInst::UMin, get(parameter::shared_out), label, Align(4),
                               AtomicOrdering::Monotonic, SyncScope::SingleThread);
    }
    builder_.CreateRetVoid();
  }

  BasicBlock* new_block(Function& in, const char* name) {
    return BasicBlock::Create(item_.getContext(), name, &in);
  }

  /// Whether no work-item of the sub-group waits at a lower label. Its first work-item decides for
  /// all, before any has moved on.
  Value* sub_group_has_arrived(Function& function, Value* label) {
    Value* open =
        builder_.CreatePtrAdd(get(parameter::shared_out), builder_.getInt64(barrier_open_offset));
    Value* others_left =
        builder_.CreateSub(launch_reader{builder_, get(parameter::launch), layout_}.group_items(),
                           get(parameter::linear));
    Value* members = builder_.CreateBinaryIntrinsic(Intrinsic::umin, others_left,
                                                    builder_.getInt64(layout_.sub_group_size));
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* count = new_block(function, "count");
    BasicBlock* counted = new_block(function, "counted");
    builder_.CreateCondBr(builder_.CreateIsNull(builder_.CreateAnd(get(parameter::linear),
                                                                   layout_.sub_group_size - 1)),
                          count, counted);

    builder_.SetInsertPoint(count);
    PHINode* member = builder_.CreatePHI(builder_.getInt64Ty(), 2);
    Value* state = builder_.CreatePtrAdd(
        get(parameter::state), builder_.CreateMul(member, builder_.getInt64(state_.item_bytes())));
    Value* arrived = builder_.CreateICmpUGE(
        builder_.CreateLoad(label->getType(),
                            builder_.CreatePtrAdd(state, builder_.getInt64(waiting_.offset))),
        label);
    builder_.CreateStore(arrived, open);
    Value* next = builder_.CreateAdd(member, builder_.getInt64(1));
    member->addIncoming(builder_.getInt64(0), before);
    member->addIncoming(next, count);
    builder_.CreateCondBr(builder_.CreateAnd(arrived, builder_.CreateICmpULT(next, members)), count,
                          counted);

    builder_.SetInsertPoint(counted);
    return builder_.CreateLoad(builder_.getInt1Ty(), open);
  }

  void enter(Function& function, unsigned index) {
    builder_.SetInsertPoint(new_block(function, "start"));
    if ((regions_.in_step() && !regions_.thins_out()) || index == 0) return;
    Value* label = restore(waiting_, builder_.getInt32Ty());
    if (regions_.thins_out()) {
      BasicBlock* resume = new_block(function, "resume");
      BasicBlock* ended = new_block(function, "ended");
      ReturnInst::Create(item_.getContext(), ended);
      mark(*builder_.CreateCondBr(builder_.CreateICmpNE(label, builder_.getInt32(finished)), resume,
                                  ended),
           hint::mostly_taken);
      builder_.SetInsertPoint(resume);
      return;
    }
    Value* own = builder_.getInt32(label_of(index));
    Value* resumes = builder_.CreateICmpEQ(label, own);
    if (const Instruction& barrier = *regions_.regions()[index].barrier;
        takes_turns_ && builtin_of(barrier) != builtin::barrier && !is_yield(barrier))
      resumes = builder_.CreateAnd(resumes, sub_group_has_arrived(function, own));
    BasicBlock* elsewhere = new_block(function, "elsewhere");
    BasicBlock* resume = new_block(function, "resume");
    builder_.CreateCondBr(resumes, resume, elsewhere);
    builder_.SetInsertPoint(elsewhere);
    leave(label);
    builder_.SetInsertPoint(resume);
  }

  /// Gives the value that each of the region's inputs has at its start.
  DenseMap<Value*, Value*> restore_inputs(const spmd::region& region, ValueToValueMapTy& copies) {
    DenseMap<Value*, Value*> restored;
    for (Instruction* input : region.inputs) {
      if (regions_.passage_of(input) != passage::recomputed) {
        restored[input] = restore(slots_.at(input), input->getType());
        continue;
      }
      Instruction* again = builder_.Insert(input->clone());
      for (Use& operand : again->operands())
        if (isa<Instruction, Argument>(operand))
          operand = isa<Argument>(operand) ? &*copies[operand] : restored.at(operand);
      restored[input] = again;
    }
    return restored;
  }

  /// Turns each way into a barrier, or out of the kernel, into the end of the stage.
  void add_exits(const spmd::region& region, stage& made, ValueToValueMapTy& copies) {
    for (BasicBlock* block : region.blocks) {
      if (isa<ReturnInst>(block->getTerminator())) {
        auto* copy = cast<BasicBlock>(copies[block]);
        copy->getTerminator()->eraseFromParent();
        builder_.SetInsertPoint(copy);
        leave(builder_.getInt32(finished));
        made.next.push_back(finished);
      }
      for (BasicBlock* successor : successors(block)) {
        const unsigned next = regions_.region_after(successor);
        if (next == 0 || copies.count(successor)) continue;
        builder_.SetInsertPoint(new_block(*made.scalar, "wait"));
        copies[successor] = builder_.GetInsertBlock();
        for (Instruction* value : regions_.regions()[next].inputs)
          if (slots_.contains(value) && region.blocks.contains(value->getParent()))
            save(slots_.at(value), value);
        leave(builder_.getInt32(label_of(next)));
        made.next.push_back(label_of(next));
      }
    }
  }

  stage cut(unsigned index) {
    const spmd::region& region = regions_.regions()[index];
    stage made{.label = label_of(index)};
    made.scalar = Function::Create(item_.getFunctionType(), GlobalValue::ExternalLinkage, "stage",
                                   item_.getParent());
    made.scalar->setAttributes(item_.getAttributes());
    ValueToValueMapTy copies;
    for (const Argument& from : item_.args()) copies[&from] = made.scalar->getArg(from.getArgNo());

    enter(*made.scalar, index);
    const DenseMap<Value*, Value*> restored = restore_inputs(region, copies);
    BasicBlock* start = builder_.GetInsertBlock();
    for (BasicBlock* block : region.blocks) {
      BasicBlock* copy = CloneBasicBlock(block, copies, "", made.scalar);
      copies[block] = copy;
      for (PHINode& phi : copy->phis())
        phi.removeIncomingValueIf(
            [&](unsigned edge) { return !region.blocks.contains(phi.getIncomingBlock(edge)); },
            false);
    }
    builder_.CreateBr(cast<BasicBlock>(copies[region.blocks[0]]));
    add_exits(region, made, copies);

    // In a loop, an input may be defined again. Its uses then see whichever came last.
    SmallVector<Instruction*> redefined;
    for (Instruction* input : region.inputs) {
      if (region.blocks.contains(input->getParent()))
        redefined.push_back(input);
      else
        copies[input] = restored.at(input);
    }
    for (BasicBlock& block : *made.scalar)
      for (Instruction& instruction : block) {
        RemapInstruction(&instruction, copies, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
        RemapDbgRecordRange(item_.getParent(), instruction.getDbgRecordRange(), copies,
                            RF_NoModuleLevelChanges);
      }
    for (Instruction* input : redefined)
      merge_definitions(*cast<Instruction>(copies[input]), restored.at(input), start);
    return made;
  }

  static void merge_definitions(Instruction& later, Value* first, BasicBlock* start) {
    SSAUpdater updater;
    updater.Initialize(later.getType(), later.getName());
    updater.AddAvailableValue(start, first);
    updater.AddAvailableValue(later.getParent(), &later);
    for (Use* use : to_vector(make_pointer_range(later.uses()))) {
      const auto* user = cast<Instruction>(use->getUser());
      if (isa<PHINode>(user) || user->getParent() != later.getParent()) updater.RewriteUse(*use);
    }
  }

  Function& item_;
  const item_layout& layout_;
  const state_layout& state_;
  spmd::barrier_regions regions_;
  bool takes_turns_;
  IRBuilder<> builder_;
  DenseMap<const Value*, slot> slots_;
  slot waiting_;
  staged_kernel result_;
};

} // namespace

shape shape_across_lanes(parameter which, const item_layout& layout) {
  if (which == parameter::lane) return shape::lane();
  if (which != parameter::x && which != parameter::linear) return shape::uniform();
  const bool aligned = which == parameter::x || layout.is_aligned();
  return {.kind = shape::form::linear,
          .zero_bits = static_cast<std::uint8_t>(aligned ? Log2_32(layout.lanes) : 0),
          .stride = 1};
}

staged_kernel cut_into_stages(Function& item, const item_layout& layout) {
  if (calls_to(item, builtin::barrier).empty() &&
      calls_to(item, builtin::sub_group_barrier).empty()) {
    place_private_memory(item, layout.lanes, nullptr);
    return {
        .stages = {
            {.scalar = &item, .next = {finished}, .ends_rows = detect_idle_vectors(item, layout)}}};
  }
  state_layout state(layout.lanes);
  place_private_memory(item, layout.lanes, &state);
  staged_kernel result = stage_cutter(item, layout, state).run();
  for (stage& each : result.stages) each.ends_rows = detect_idle_vectors(*each.scalar, layout);
  result.state_bytes = state.item_bytes();
  result.uses_exchange = !argument(item, parameter::exchange)->use_empty();
  return result;
}

} // namespace falx::jit::cpu
