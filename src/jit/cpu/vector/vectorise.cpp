// Before:  br %c, then, else              ; %c varies
//          then: ...   else: ...
//          join: %v = phi [%a, then], [%b, else]
// After:   if any(%mask & %c):  then;  %v = %a
//          if any(%mask & ~%c): else;  %v = select(%mask & ~%c, %b, %v)
//          join
//
// Masks and phis live in variables until the end, so any stretch of steps can be emitted twice:
// once for a full vector, with no masking at all, and once for the rest.
#include "jit/core/builtins.hpp"
#include "jit/cpu/vector/widener.hpp"
#include "jit/spmd/lockstep.hpp"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Support/SaveAndRestore.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace falx::jit::cpu {

using namespace llvm;
using spmd::shape;

namespace {

/// The scalar instructions that one function may emit a second time.
constexpr unsigned copy_budget = 600;

const char* name_of(hint known) {
  constexpr std::array names{"falx.lane_slot", "falx.local", "falx.streamed", "falx.mostly_taken",
                             "falx.remembered"};
  return names[static_cast<std::size_t>(known)];
}

class linearizer {
public:
  linearizer(spmd::control_flow& flow, const spmd::divergence& shapes,
             const spmd::divergence* segment_shapes, const vector_request& request,
             Function& result)
      : flow_(flow), shapes_(shapes), order_(flow, shapes), request_(request), result_(result),
        builder_(new_block("start")), widener_(builder_, flow, shapes, segment_shapes, request),
        heads_(flow.steps().size()), masks_(flow.steps().size()), waiting_(flow.steps().size()),
        mask_type_(widener_.wide_type(builder_.getInt1Ty())) {}

  void run() {
    for (const Argument& given : flow_.function().args()) {
      // Constant lane numbers make constant shuffles.
      const bool is_lane = shapes_.of(&given) == shape::lane();
      widener_.define(&given, {.base = is_lane ? Constant::getNullValue(given.getType())
                                               : cast<Value>(result_.getArg(given.getArgNo()))});
    }
    declare_variables();
    emit_block(0, request_.masked ? widener_.mask_from(builder_.CreateBitCast(
                                        std::prev(result_.arg_end()), mask_type_))
                                  : all_lanes());
    emit_steps(1, flow_.steps().size());

    removeUnreachableBlocks(result_);
    DominatorTree dominators(result_);
    PromoteMemToReg(variables_, dominators);
  }

private:
  /// Where the next iteration starts, with all lanes and with some.
  struct loop_entries {
    BasicBlock* full = nullptr;
    BasicBlock* partial = nullptr;
  };

  BasicBlock* new_block(const Twine& name) {
    return BasicBlock::Create(result_.getContext(), name, &result_);
  }
  BasicBlock* block_at(unsigned step) const { return flow_.steps()[step].block; }
  BasicBlock* head_of(unsigned step) {
    if (!heads_[step])
      heads_[step] = new_block(block_at(step) ? block_at(step)->getName() : "repeat");
    return heads_[step];
  }
  lane_mask all_lanes() {
    return {Constant::getAllOnesValue(mask_type_), builder_.getTrue(), builder_.getFalse()};
  }

  Value* variable(Type* type) { return variables_.emplace_back(builder_.CreateAlloca(type)); }
  Value* read(Value* from) {
    return from ? builder_.CreateLoad(cast<AllocaInst>(from)->getAllocatedType(), from) : nullptr;
  }
  lane_mask read_mask(unsigned step) {
    const lane_mask& from = waiting_[step];
    return gathers_lanes(step) ? widener_.mask_from(read(from.lanes))
                               : lane_mask{read(from.lanes), read(from.full), read(from.none)};
  }
  void write_mask(unsigned step, const lane_mask& mask) {
    builder_.CreateStore(mask.lanes, waiting_[step].lanes);
    builder_.CreateStore(mask.full, waiting_[step].full);
    builder_.CreateStore(mask.none, waiting_[step].none);
  }

  /// Lanes may arrive by several edges, or at several times, before it runs.
  bool gathers_lanes(unsigned step) const {
    const BasicBlock* block = block_at(step);
    return order_.is_deferred(step) && block &&
           (!block->getSinglePredecessor() || shapes_.joins(block));
  }

  void declare_variables() {
    for (unsigned step = 1; step < waiting_.size(); ++step) {
      if (order_.same_lanes_as(step) == step)
        waiting_[step] = {variable(mask_type_), variable(builder_.getInt1Ty()),
                          variable(builder_.getInt1Ty())};
      BasicBlock* block = block_at(step);
      if (!block) continue;
      led_[flow_.leader(block)].push_back(step);
      for (PHINode& phi : block->phis()) {
        const shape form = shapes_.of(&phi);
        Type* type = phi.getType();
        wide_value& made = phis_[&phi];
        if (form.is_varying())
          made.vector = variable(widener_.wide_type(type));
        else
          made.base = variable(type);
        if (!form.guarded) continue;
        made.guard = variable(builder_.getInt1Ty());
        made.vector =
            variable(widener_.wide_type(type->isPointerTy() ? builder_.getInt64Ty() : type));
      }
    }
  }

  /// No lane waits at the step.
  void clear(unsigned step) {
    if (waiting_[step].lanes)
      write_mask(step,
                 {Constant::getNullValue(mask_type_), builder_.getFalse(), builder_.getTrue()});
    for (const PHINode& phi : block_at(step)->phis())
      for (Value* part : {phis_[&phi].vector, phis_[&phi].base, phis_[&phi].guard})
        if (part)
          builder_.CreateStore(PoisonValue::get(cast<AllocaInst>(part)->getAllocatedType()), part);
  }

  /// Hands lanes, and their values for its phis, to a successor. Gives the step that they reach.
  unsigned send(BasicBlock* from, BasicBlock* to, const lane_mask& mask) {
    for (const PHINode& phi : to->phis()) {
      Value* value = phi.getIncomingValueForBlock(from);
      const wide_value& into = phis_[&phi];
      if (into.base) builder_.CreateStore(widener_.base_of(value), into.base);
      if (into.guard) builder_.CreateStore(widener_.guard_of(value), into.guard);
      if (!into.vector) continue;
      Value* all = into.guard ? widener_.offsets_of(value) : widener_.vector_of(value);
      if (shapes_.joins(to)) all = widener_.blend(mask.lanes, all, read(into.vector));
      builder_.CreateStore(all, into.vector);
    }
    const unsigned step = flow_.destination(from, to);
    if (Value* lanes = waiting_[step].lanes; lanes && gathers_lanes(step))
      builder_.CreateStore(builder_.CreateOr(read(lanes), mask.lanes), lanes);
    else if (lanes)
      write_mask(step, mask);
    return step;
  }

  void emit_block(unsigned step, const lane_mask& mask) {
    BasicBlock* block = block_at(step);
    widener_.set_mask(masks_[step] = mask);
    for (const PHINode& phi : block->phis()) {
      const wide_value& from = phis_[&phi];
      widener_.define(&phi, {read(from.vector), read(from.base), read(from.guard)});
    }
    for (const unsigned later : led_.lookup(block)) clear(later);
    for (Instruction& scalar : *block)
      if (!isa<PHINode>(scalar) && !scalar.isTerminator()) widener_.widen(scalar);

    auto* branch = dyn_cast<BranchInst>(block->getTerminator());
    builder_.SetCurrentDebugLocation(block->getTerminator()->getDebugLoc());
    if (!branch) {
      builder_.CreateRetVoid();
    } else if (shapes_.splits(block)) {
      const auto [taken, others] = widener_.split(branch->getCondition());
      const std::array reached{send(block, branch->getSuccessor(0), taken),
                               send(block, branch->getSuccessor(1), others)};
      builder_.CreateBr(head_of(order_.next(step, reached)));
    } else {
      SmallVector<BasicBlock*, 2> ways{builder_.GetInsertBlock()};
      if (branch->isConditional()) {
        ways = {new_block("yes"), new_block("no")};
        builder_.CreateCondBr(widener_.base_of(branch->getCondition()), ways[0], ways[1], branch);
      }
      for (const auto [index, way] : enumerate(ways)) {
        builder_.SetInsertPoint(way);
        const unsigned reached = send(block, branch->getSuccessor(index), mask);
        builder_.CreateBr(head_of(order_.next(step, reached)));
      }
    }
  }

  /// Goes on here only if `condition` is false.
  void leave_if(Value* condition, BasicBlock* target, MDNode* weights = nullptr) {
    BasicBlock* rest = new_block("stay");
    builder_.CreateCondBr(condition, target, rest, weights);
    builder_.SetInsertPoint(rest);
  }
  void leave_if_full(const lane_mask& mask, BasicBlock* target) {
    leave_if(mask.full, target, MDBuilder(result_.getContext()).createBranchWeights(15, 1));
  }
  void skip_if_empty(unsigned step, const lane_mask& mask) {
    if (!order_.may_be_empty(step)) return;
    leave_if(mask.none, head_of(order_.next(step)));
    leave_if(builder_.CreateIsNull(widener_.bits_of(mask.lanes)), head_of(order_.next(step)));
  }

  /// Takes the steps' size from the budget, if a copy for full vectors is worth it.
  bool affords_copy(unsigned first, unsigned end, bool needs_access) {
    unsigned size = 0;
    bool accesses = false;
    for (unsigned step = first; step < end; ++step) {
      if (!block_at(step)) continue;
      for (const Instruction& scalar : *block_at(step)) {
        ++size;
        const Value* address = getLoadStorePointerOperand(&scalar);
        accesses |= address && !shapes_.of(address).is_uniform();
      }
    }
    if (!may_copy_ || size > budget_ || (needs_access && !accesses)) return false;
    budget_ -= size;
    return true;
  }

  void emit_steps(unsigned step, unsigned end) {
    while (step < end) {
      builder_.SetInsertPoint(head_of(step));
      heads_[step] = nullptr;
      BasicBlock* block = block_at(step);
      if (!block)
        emit_repeat(step++);
      else if (flow_.loops().isLoopHeader(block))
        step = emit_loop(step);
      else
        step = emit_dominated(step);
    }
  }

  /// Emits at least the one block. Gives the first step that is left.
  unsigned emit_dominated(unsigned step) {
    if (const unsigned source = order_.same_lanes_as(step); source != step) {
      emit_block(step, lane_mask(masks_[source]));
      return step + 1;
    }
    const lane_mask mask = read_mask(step);
    const BasicBlock* before = block_at(step)->getSinglePredecessor();
    const Instruction* split = before && shapes_.splits(before) && !gathers_lanes(step)
                                   ? before->getTerminator()
                                   : nullptr;
    const bool is_usual =
        split && is_marked(*split, hint::mostly_taken) && split->getSuccessor(0) == block_at(step);
    const bool coherent = is_usual || (split && widener_.is_coherent(split->getOperand(0)));
    const unsigned end = coherent ? order_.end_of_dominated(step) : step;
    if (!affords_copy(step, end, !is_usual)) {
      skip_if_empty(step, mask);
      emit_block(step, mask);
      return step + 1;
    }

    BasicBlock* full = new_block("full");
    leave_if_full(mask, full);
    skip_if_empty(step, mask);
    emit_partial(step, end, mask);
    builder_.SetInsertPoint(full);
    emit_block(step, all_lanes());
    emit_steps(step + 1, end);
    return end;
  }

  void emit_partial(unsigned first, unsigned end, const lane_mask& mask) {
    const SaveAndRestore no_more_copies(may_copy_, false);
    emit_block(first, mask);
    emit_steps(first + 1, end);
  }

  unsigned emit_loop(unsigned header) {
    Loop* loop = flow_.loops().getLoopFor(block_at(header));
    const unsigned end = flow_.end_of(loop) + 1;
    const unsigned source = order_.same_lanes_as(header);
    const bool copied = source == header && affords_copy(header, end, false);
    const loop_entries entries{copied ? new_block("full") : nullptr, new_block("iteration")};
    if (copied) leave_if_full(read_mask(header), entries.full);
    builder_.CreateBr(entries.partial);

    builder_.SetInsertPoint(entries.partial);
    entries_[loop] = {.partial = entries.partial};
    if (!copied) {
      emit_block(header, source == header ? read_mask(header) : lane_mask(masks_[source]));
      return header + 1;
    }
    emit_partial(header, end, read_mask(header));

    // While all lanes are here none has left, so the loop carries nothing for its exits.
    builder_.SetInsertPoint(entries.full);
    entries_[loop] = entries;
    SmallVector<BasicBlock*> exits;
    loop->getUniqueExitBlocks(exits);
    for (const BasicBlock* exit : exits) clear(flow_.position(exit));
    emit_block(header, all_lanes());
    emit_steps(header + 1, end);
    return end;
  }

  void emit_repeat(unsigned step) {
    const Loop* loop = flow_.steps()[step].repeats;
    const lane_mask mask = read_mask(step);
    if (BasicBlock* full = entries_[loop].full) leave_if_full(mask, full);
    skip_if_empty(step, mask);
    if (const unsigned header = flow_.position(loop->getHeader()); waiting_[header].lanes)
      write_mask(header, mask);
    builder_.CreateBr(entries_[loop].partial);
  }

  const spmd::control_flow& flow_;
  const spmd::divergence& shapes_;
  spmd::lockstep order_;
  const vector_request& request_;
  Function& result_;
  IRBuilder<> builder_;
  widener widener_;

  /// For each step: the block that starts its next copy, its mask in the latest copy, and the
  /// variables that hold the lanes that wait at it.
  std::vector<BasicBlock*> heads_;
  std::vector<lane_mask> masks_;
  std::vector<lane_mask> waiting_;
  Type* mask_type_;
  DenseMap<const PHINode*, wide_value> phis_;
  DenseMap<const BasicBlock*, SmallVector<unsigned>> led_;
  DenseMap<const Loop*, loop_entries> entries_;
  SmallVector<AllocaInst*> variables_;
  unsigned budget_ = copy_budget;
  bool may_copy_ = true;
};

/// Of each run of so many lanes.
spmd::divergence shapes_within(unsigned lanes, const spmd::control_flow& flow,
                               const vector_request& request) {
  const auto seed = [&](const Value& value, const spmd::divergence& known) -> std::optional<shape> {
    if (const auto* given = dyn_cast<Argument>(&value)) {
      shape form = request.shape_of(*given);
      if (lanes < request.plan.lanes)
        form.zero_bits = std::min<unsigned>(form.zero_bits, Log2_32(lanes));
      return form;
    }
    if (isa<AllocaInst>(value)) return shape::uniform();
    const std::optional<builtin> which = builtin_of(value);
    if (!which) return std::nullopt;
    const bool agree =
        which == builtin::ballot || known.of(cast<CallInst>(value).getArgOperand(1)).is_uniform();
    return agree ? shape::uniform() : shape::varying();
  };
  return {flow, lanes, seed};
}

} // namespace

void mark(Instruction& subject, hint known) {
  subject.setMetadata(name_of(known), MDNode::get(subject.getContext(), {}));
}

bool is_marked(const Instruction& subject, hint known) {
  return subject.hasMetadata(name_of(known));
}

Function& vectorise(Function& scalar, const vector_request& request) {
  spmd::control_flow flow(scalar);
  if (!flow.regular()) throw obstacle("one of its loops has several entries, or no exit");
  const spmd::divergence shapes = shapes_within(request.plan.lanes, flow, request);
  std::optional<spmd::divergence> segment_shapes;
  if (request.segment_lanes != 0)
    segment_shapes.emplace(shapes_within(request.segment_lanes, flow, request));

  SmallVector<Type*> parameters(scalar.getFunctionType()->params());
  if (request.masked)
    parameters.push_back(IntegerType::get(scalar.getContext(), request.plan.lanes));
  Function& result = *Function::Create(FunctionType::get(scalar.getReturnType(), parameters, false),
                                       GlobalValue::ExternalLinkage, "vector", scalar.getParent());
  linearizer(flow, shapes, segment_shapes ? &*segment_shapes : nullptr, request, result).run();
  return result;
}

} // namespace falx::jit::cpu
