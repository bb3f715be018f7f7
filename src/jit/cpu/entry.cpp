// Before:  @stage0, @stage1
// After:   define @entry(%launch, %closure, %first, %last, %workspace)
//            for each group from %first to %last
//              for each row, for each vector: stage0
//              for each row, for each vector: stage1
#include "jit/cpu/entry.hpp"

#include "abi/cpu_kernel.hpp"
#include "jit/cpu/idle_vectors.hpp"
#include "jit/cpu/passes.hpp"
#include "jit/cpu/refill.hpp"
#include "jit/cpu/vector/vectorise.hpp"

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <map>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

constexpr std::uint64_t mailbox_bytes = 8;
/// LLVM is slow on a function with more loops, so each stage then gets one of its own.
constexpr std::size_t most_stages_in_one_function = 32;

/// The instructions of a stage that is one short stretch of arithmetic, and so likely to wait on
/// its own results. Else none.
SmallVector<Instruction*> chain_of(Function& stage) {
  constexpr unsigned longest = 250;
  constexpr unsigned least_arithmetic = 8;
  SmallVector<Instruction*> steps;
  for (BasicBlock* block = &stage.getEntryBlock(); block; block = block->getSingleSuccessor()) {
    if (block->getTerminator()->getNumSuccessors() > 1 || block->hasNPredecessorsOrMore(2))
      return {};
    for (Instruction& step : drop_end(*block)) steps.push_back(&step);
  }
  const auto is_arithmetic = [](const Instruction* step) {
    return step->getType()->isVectorTy() && isa<FPMathOperator>(step);
  };
  if (steps.size() > longest || count_if(steps, is_arithmetic) < least_arithmetic ||
      any_of(steps, IsaPred<AllocaInst, PHINode>))
    return {};
  return steps;
}

Function& declare_entry(Module& module, const item_layout& layout, StringRef name) {
  LLVMContext& context = module.getContext();
  Type* pointer = PointerType::get(context, 0);
  Type* index = Type::getInt64Ty(context);
  Function& entry = *Function::Create(
      FunctionType::get(Type::getVoidTy(context), {pointer, pointer, index, index, pointer}, false),
      GlobalValue::InternalLinkage, name, module);
  entry.setDoesNotThrow();
  entry.setUWTableKind(UWTableKind::Default);
  for (const unsigned number : {0, 1}) {
    entry.addParamAttr(number, Attribute::NoAlias);
    entry.addParamAttr(number, Attribute::ReadOnly);
    entry.addParamAttr(number, Attribute::getWithAlignment(context, Align(8)));
  }
  entry.addDereferenceableParamAttr(0, sizeof(abi::launch_block));
  if (layout.closure_size != 0) entry.addDereferenceableParamAttr(1, layout.closure_size);
  entry.addParamAttr(4, Attribute::getWithAlignment(context, Align(abi::max_alignment)));
  return entry;
}

class entry_builder {
public:
  entry_builder(Function& entry, const staged_kernel& kernel, const item_layout& layout,
                const cpu_model& model)
      : entry_(entry), kernel_(kernel), layout_(layout), interleaved_rows_(model.interleaved_rows),
        builder_(new_block("start")), launch_{builder_, entry.getArg(0), layout} {
    for (const Argument& each : kernel.stages[0].scalar->args())
      arguments_.push_back(Constant::getNullValue(each.getType()));
    at(parameter::launch) = entry.getArg(0);
    at(parameter::closure) = entry.getArg(1);
    at(parameter::workspace) = entry.getArg(4);
  }

  void run() {
    if (layout_.grouped) prepare_groups();
    if (kernel_.stages[0].refills) at(parameter::exchange) = make_row_cursor(builder_);
    return_unless(builder_.CreateICmpULT(entry_.getArg(2), entry_.getArg(3)));
    run_tiles(entry_.getArg(2), entry_.getArg(3));
    builder_.CreateRetVoid();
    for (CallInst* site : calls_) {
      InlineFunctionInfo info;
      InlineFunction(*site, info, false, nullptr, false);
    }
    builder_.SetInsertPoint(entry_.getEntryBlock().getTerminator());
    for (Instruction& step : entry_.getEntryBlock())
      if (is_marked(step, hint::remembered))
        builder_.CreateStore(Constant::getNullValue(cast<AllocaInst>(step).getAllocatedType()),
                             &step);
  }

private:
  BasicBlock* new_block(const char* name) {
    return BasicBlock::Create(entry_.getContext(), name, &entry_);
  }
  Value*& at(parameter which) { return arguments_[static_cast<unsigned>(which)]; }
  Value* number(std::uint64_t value) { return builder_.getInt64(value); }
  Value* plus(Value* value, std::uint64_t step) {
    return builder_.CreateAdd(value, number(step), "", true, true);
  }

  Value* least(Value* one, Value* other) {
    return builder_.CreateBinaryIntrinsic(Intrinsic::umin, one, other);
  }

  /// Runs `body`, which gives the next index, at least once and while the index is below `end`.
  Value* repeat(const char* name, Value* begin, Value* end, function_ref<Value*(Value*)> body,
                bool ends_rows = false) {
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* head = new_block(name);
    builder_.CreateBr(head);
    builder_.SetInsertPoint(head);
    PHINode* index = builder_.CreatePHI(begin->getType(), 2, name);
    Value* next = body(index);
    index->addIncoming(begin, before);
    index->addIncoming(next, builder_.GetInsertBlock());
    BasicBlock* after = new_block("after");
    Value* again = builder_.CreateICmpULT(next, end);
    if (ends_rows) {
      Value* done = builder_.CreatePtrAdd(at(parameter::shared_out), number(row_done_offset));
      again = builder_.CreateAnd(again,
                                 builder_.CreateNot(builder_.CreateLoad(again->getType(), done)));
    }
    builder_.CreateCondBr(again, head, after);
    builder_.SetInsertPoint(after);
    return next;
  }

  void return_unless(Value* condition) {
    BasicBlock* work = new_block("work");
    BasicBlock* idle = new_block("idle");
    ReturnInst::Create(entry_.getContext(), idle);
    builder_.CreateCondBr(condition, work, idle);
    builder_.SetInsertPoint(work);
  }

  /// Sets three parameters from a linear index.
  void split_index(parameter first, Value* index, function_ref<Value*(unsigned)> size) {
    for (unsigned axis = 0; axis + 1 < layout_.dimensions; ++axis) {
      at(on_axis(first, axis)) = builder_.CreateURem(index, size(axis));
      index = builder_.CreateUDiv(index, size(axis));
    }
    at(on_axis(first, layout_.dimensions - 1)) = index;
  }

  void run_units(Value* first, Value* last) {
    if (layout_.grouped)
      run_groups(first, last);
    else
      run_range(first, last);
  }

  /// Runs what each row of each tile has of the units.
  void run_tiles(Value* first, Value* last) {
    const auto [columns, rows] = layout_.tile;
    if (columns == 0) return run_units(first, last);
    Value* width = layout_.grouped ? launch_.group_count(0) : launch_.global_size(0);
    Value* top = builder_.CreateSub(first, builder_.CreateURem(first, width));
    repeat("band", top, last, [&](Value* band) {
      Value* band_end = builder_.CreateAdd(band, builder_.CreateMul(width, number(rows)));
      repeat("tile", number(0), width, [&](Value* left) {
        Value* right = least(plus(left, columns), width);
        repeat("line", band, least(band_end, last), [&](Value* line) {
          Value* begin = builder_.CreateBinaryIntrinsic(Intrinsic::umax,
                                                        builder_.CreateAdd(line, left), first);
          Value* end = least(builder_.CreateAdd(line, right), last);
          BasicBlock* some = new_block("some");
          BasicBlock* next = new_block("next");
          builder_.CreateCondBr(builder_.CreateICmpULT(begin, end), some, next);
          builder_.SetInsertPoint(some);
          run_units(begin, end);
          builder_.CreateBr(next);
          builder_.SetInsertPoint(next);
          return builder_.CreateAdd(line, width);
        });
        return right;
      });
      return band_end;
    });
  }

  void run_range(Value* first, Value* last) {
    if (layout_.dimensions == 1) return run_row(kernel_.stages[0], first, last, number(0));
    repeat("row", first, last, [&](Value* index) {
      split_index(parameter::x, index, [&](unsigned axis) { return launch_.global_size(axis); });
      Value* begin = at(parameter::x);
      Value* count = builder_.CreateBinaryIntrinsic(
          Intrinsic::umin, builder_.CreateSub(launch_.global_size(0), begin),
          builder_.CreateSub(last, index));
      run_row(kernel_.stages[0], begin, builder_.CreateAdd(begin, count), number(0));
      return builder_.CreateAdd(index, count);
    });
  }

  void prepare_groups() {
    for (const parameter which : {parameter::shared_in, parameter::shared_out}) {
      AllocaInst* values =
          builder_.CreateAlloca(ArrayType::get(builder_.getInt8Ty(), kernel_.shared_bytes));
      values->setAlignment(Align(8));
      at(which) = values;
    }
    states_ = builder_.CreatePtrAdd(at(parameter::workspace), launch_.local_bytes());
    at(parameter::exchange) = builder_.CreatePtrAdd(
        states_, builder_.CreateMul(launch_.group_items(), number(kernel_.state_bytes)));
  }

  void run_groups(Value* first, Value* last) {
    repeat("group", first, last, [&](Value* index) {
      split_index(parameter::group_x, index,
                  [&](unsigned axis) { return launch_.group_count(axis); });
      run_stages();
      return plus(index, 1);
    });
  }

  /// The stage that follows `done` when `least` is the lowest label at which a work-item waits.
  std::uint32_t label_to_run(const stage& done, std::uint32_t least) const {
    const std::vector<std::uint32_t>& turns = kernel_.in_turn;
    if (!is_contained(turns, least)) return least;
    const auto place = find(turns, done.label);
    return place == turns.end() || place + 1 == turns.end() ? turns.front() : place[1];
  }

  void mark_for_outlining(const char* mark) {
    if (kernel_.stages.size() <= most_stages_in_one_function) return;
    BasicBlock* next = new_block("marked");
    builder_.CreateBr(next)->setMetadata(mark, MDNode::get(entry_.getContext(), {}));
    builder_.SetInsertPoint(next);
  }

  void run_stages() {
    std::map<std::vector<std::uint32_t>, BasicBlock*> choices;
    std::map<std::uint32_t, BasicBlock*> heads;
    for (const stage& each : kernel_.stages) heads[each.label] = new_block("stage");
    heads[finished] = new_block("finished");
    builder_.CreateBr(heads[kernel_.stages[0].label]);
    for (const stage& each : kernel_.stages) {
      builder_.SetInsertPoint(heads[each.label]);
      builder_.CreateStore(builder_.getInt32(finished), at(parameter::shared_out));
      mark_for_outlining(stage_start_mark);
      run_group(each);
      mark_for_outlining(stage_end_mark);
      builder_.CreateMemCpy(at(parameter::shared_in), Align(8), at(parameter::shared_out), Align(8),
                            kernel_.shared_bytes);
      // Where the group is not in step, any stage may follow any other.
      if (kernel_.in_turn.empty() && each.next.size() > most_stages_in_one_function) {
        const auto [common, is_first] = choices.try_emplace(each.next, nullptr);
        if (is_first) common->second = new_block("choose");
        builder_.CreateBr(common->second);
        if (!is_first) continue;
        builder_.SetInsertPoint(common->second);
      }
      SwitchInst* choice = builder_.CreateSwitch(
          builder_.CreateLoad(builder_.getInt32Ty(), at(parameter::shared_in)),
          heads[each.next.empty() ? finished : label_to_run(each, each.next[0])]);
      for (std::size_t other = 1; other < each.next.size(); ++other)
        if (each.next[other] != each.next[0])
          choice->addCase(builder_.getInt32(each.next[other]),
                          heads[label_to_run(each, each.next[other])]);
    }
    builder_.SetInsertPoint(heads[finished]);
  }

  void run_group(const stage& what) {
    if (layout_.flat) return run_row(what, number(0), launch_.group_items(), number(0));
    const bool may_interleave = !what.masked && layout_.lanes > 1 && layout_.dimensions > 1 &&
                                layout_.local_size[1] % interleaved_rows_ == 0;
    const auto chain = may_interleave ? chain_of(*what.full) : SmallVector<Instruction*>();
    repeat("z", number(0), launch_.local_size(2), [&](Value* z) {
      repeat("y", number(0), launch_.local_size(1), [&](Value* y) {
        at(parameter::y) = y;
        at(parameter::z) = z;
        Value* row = builder_.CreateAdd(builder_.CreateMul(z, launch_.local_size(1)), y);
        if (!chain.empty()) {
          repeat("x", number(0), launch_.local_size(0),
                 [&](Value* x) { return run_interleaved(chain, x, y, row); });
          return plus(y, interleaved_rows_);
        }
        run_row(what, number(0), launch_.local_size(0), row);
        return plus(y, 1);
      });
      return plus(z, 1);
    });
  }

  /// Vectors start at multiples of their size, so the first and the last may be partial.
  void run_row(const stage& what, Value* begin, Value* end, Value* row) {
    if (what.refills) {
      start_row(builder_, at(parameter::exchange), begin, end);
      run_vector(*what.full, number(0), row, nullptr);
      return;
    }
    const std::uint64_t low_bits = layout_.lanes - 1;
    const auto run_full = [&](Value* x) { return run_vector(*what.full, x, row, nullptr); };
    const auto run_masked = [&](Value* x) {
      return run_vector(*what.masked, x, row, lanes_between(x, begin, end));
    };
    Value* start = builder_.CreateAnd(begin, ~low_bits);
    if (!what.masked || !what.full) {
      repeat(
          "x", start, end, [&](Value* x) { return what.full ? run_full(x) : run_masked(x); },
          what.ends_rows);
      return;
    }

    Value* full_end = builder_.CreateAnd(end, ~low_bits);
    repeat("part", start, end, [&](Value* x) {
      BasicBlock* whole = new_block("whole");
      BasicBlock* partial = new_block("partial");
      BasicBlock* done = new_block("done");
      PHINode* next = PHINode::Create(x->getType(), 2, "", done);
      builder_.CreateCondBr(
          builder_.CreateAnd(builder_.CreateICmpUGE(x, begin), builder_.CreateICmpULT(x, full_end)),
          whole, partial);
      for (BasicBlock* way : {whole, partial}) {
        builder_.SetInsertPoint(way);
        Value* reached = way == whole ? repeat("x", x, full_end, run_full) : run_masked(x);
        next->addIncoming(reached, builder_.GetInsertBlock());
        builder_.CreateBr(done);
      }
      builder_.SetInsertPoint(done);
      return next;
    });
  }

  Value* lanes_between(Value* x, Value* begin, Value* end) {
    Value* all = number(maskTrailingOnes<std::uint64_t>(layout_.lanes));
    Value* before = builder_.CreateBinaryIntrinsic(Intrinsic::usub_sat, begin, x);
    Value* after = builder_.CreateBinaryIntrinsic(Intrinsic::usub_sat, plus(x, layout_.lanes), end);
    return builder_.CreateTrunc(
        builder_.CreateAnd(builder_.CreateShl(all, before), builder_.CreateLShr(all, after)),
        builder_.getIntNTy(layout_.lanes));
  }

  void move_to(Value* x, Value* row) {
    at(parameter::x) = x;
    if (layout_.grouped) {
      Value* width = launch_.local_size(0);
      Value* padded = builder_.CreateAnd(plus(width, layout_.lanes - 1), ~(layout_.lanes - 1ULL));
      Value* place = builder_.CreateAdd(builder_.CreateMul(row, padded), x);
      at(parameter::linear) = builder_.CreateAdd(builder_.CreateMul(row, width), x);
      at(parameter::state) =
          builder_.CreatePtrAdd(states_, builder_.CreateMul(place, number(kernel_.state_bytes)));
    }
  }

  /// Takes each step for a vector of each of several rows, and gives the next `x`.
  Value* run_interleaved(ArrayRef<Instruction*> steps, Value* x, Value* y, Value* row) {
    std::vector<DenseMap<Value*, Value*>> copies(interleaved_rows_);
    for (auto [below, values] : enumerate(copies)) {
      at(parameter::y) = plus(y, below);
      move_to(x, plus(row, below));
      for (Argument& each : steps[0]->getFunction()->args())
        values[&each] = arguments_[each.getArgNo()];
    }
    for (Instruction* step : steps)
      for (auto& values : copies) {
        Instruction* copy = step->clone();
        for (Use& operand : copy->operands()) operand = values.lookup_or(operand, operand.get());
        values[step] = builder_.Insert(copy);
      }
    return plus(x, layout_.lanes);
  }

  /// Gives the next vector's `x`.
  Value* run_vector(Function& function, Value* x, Value* row, Value* mask) {
    move_to(x, row);
    SmallVector<Value*> all = arguments_;
    if (mask) all.push_back(mask);
    calls_.push_back(builder_.CreateCall(&function, all));
    return plus(x, layout_.lanes);
  }

  Function& entry_;
  const staged_kernel& kernel_;
  const item_layout& layout_;
  unsigned interleaved_rows_;
  IRBuilder<> builder_;
  launch_reader launch_;
  SmallVector<Value*> arguments_;
  SmallVector<CallInst*> calls_;
  Value* states_ = nullptr;
};

} // namespace

Function& make_entry(const staged_kernel& kernel, const item_layout& layout, const cpu_model& model,
                     StringRef name) {
  Function& entry = declare_entry(*kernel.stages[0].scalar->getParent(), layout, name);
  entry_builder(entry, kernel, layout, model).run();
  return entry;
}

void export_kernel(Function& entry, const staged_kernel& kernel, const item_layout& layout,
                   std::uint64_t item_cost, StringRef name) {
  IRBuilder<> builder(entry.getContext());
  static_assert(sizeof(abi::cpu_kernel) == 48);
  Constant* fields = ConstantStruct::getAnon(
      {builder.getInt32(abi::version),
       builder.getInt32(layout.runs_grid ? abi::grouped_as_grid : layout.grouped),
       builder.getInt32(layout.lanes), builder.getInt32(layout.sub_group_size),
       builder.getInt64(item_cost), builder.getInt64(layout.static_local_bytes),
       builder.getInt64(kernel.state_bytes + (kernel.uses_exchange ? mailbox_bytes : 0)), &entry});
  auto* exported =
      cast<GlobalVariable>(entry.getParent()->getOrInsertGlobal(name, fields->getType()));
  exported->setInitializer(fields);
  exported->setConstant(true);
}

} // namespace falx::jit::cpu
