// A private array that only ever holds constants. Every work-item would fill its own.
//
// Before:  %table = alloca [3 x i32]            After:  @table = constant [12 x i8] ...
//          store 7, %table   ; and so on                load i32, ptr (@table + %i)
//          load i32, ptr (%table + %i)
//
// The order of the stores plays no part: a load that comes before its store may give anything.
#include "jit/core/analyses.hpp"
#include "jit/core/builtins.hpp"
#include "jit/core/loop_hints.hpp"
#include "jit/cpu/passes.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

constexpr std::uint64_t largest_table = 16 << 10;

class table_reader {
public:
  table_reader(AllocaInst& variable, std::uint64_t size)
      : variable_(variable), layout_(variable.getDataLayout()), bytes_(size), is_set_(size) {}

  /// Whether all that touches the variable reads it, or gives bytes the one value they ever have.
  bool read() {
    SmallSetVector<Value*, 16> pointers;
    pointers.insert(&variable_);
    for (unsigned next = 0; next < pointers.size(); ++next)
      for (const Use& use : pointers[next]->uses()) {
        auto* user = cast<Instruction>(use.getUser());
        if (user->isVolatile() || user->isAtomic()) return false;
        if (isa<GetElementPtrInst>(user))
          pointers.insert(user);
        else if (user->isLifetimeStartOrEnd() || note_write(*user, use))
          needless_.push_back(user);
        else if (!isa<LoadInst>(user))
          return false;
      }
    return true;
  }

  void replace() {
    for (Instruction* each : needless_) each->eraseFromParent();
    Constant* contents = ConstantDataArray::get(variable_.getContext(), bytes_);
    auto* table = new GlobalVariable(*variable_.getModule(), contents->getType(), true,
                                     GlobalValue::PrivateLinkage, contents, "table");
    table->setAlignment(variable_.getAlign());
    variable_.replaceAllUsesWith(table);
    variable_.eraseFromParent();
  }

private:
  bool note_write(Instruction& write, const Use& pointer) {
    const auto* fill = dyn_cast<MemSetInst>(&write);
    if (!fill && !(isa<StoreInst>(write) && pointer.getOperandNo() == 1)) return false;
    auto* value = dyn_cast<Constant>(fill ? fill->getValue() : write.getOperand(0));
    APInt offset(64, 0);
    if (!value || (fill && !fill->getLengthInBytes()) ||
        pointer->stripAndAccumulateConstantOffsets(layout_, offset, true) != &variable_)
      return false;
    const std::uint64_t count = fill ? fill->getLengthInBytes()->getZExtValue()
                                     : layout_.getTypeStoreSize(value->getType()).getFixedValue();
    if (count > bytes_.size() || offset.ugt(bytes_.size() - count)) return false;
    for (std::uint64_t index = 0; index < count; ++index) {
      const auto* byte = dyn_cast_or_null<ConstantInt>(ConstantFoldLoadFromConst(
          value, Type::getInt8Ty(write.getContext()), APInt(64, fill ? 0 : index), layout_));
      const std::uint64_t place = offset.getZExtValue() + index;
      if (!byte || (is_set_[place] && bytes_[place] != byte->getZExtValue())) return false;
      bytes_[place] = byte->getZExtValue();
      is_set_[place] = true;
    }
    return true;
  }

  AllocaInst& variable_;
  const DataLayout& layout_;
  std::vector<std::uint8_t> bytes_;
  std::vector<bool> is_set_;
  SmallVector<Instruction*> needless_;
};

/// Whether it does nothing but store what it works out from constants in a private array.
bool only_fills(const Loop& loop) {
  const auto is_known = [&](const Value* operand) {
    return isa<Constant, BasicBlock>(operand) || !loop.isLoopInvariant(operand) ||
           isa<AllocaInst>(operand->stripInBoundsConstantOffsets());
  };
  const BasicBlock& block = *loop.getHeader();
  return loop.getNumBlocks() == 1 && any_of(block, IsaPred<StoreInst>) &&
         all_of(block, [&](const Instruction& step) {
           return !step.mayReadFromMemory() && !builtin_of(step) &&
                  all_of(step.operand_values(), is_known);
         });
}

void unroll_fillings(kernel& subject) {
  constexpr unsigned most_instructions = 4096;
  bool is_any = false;
  for (Loop* loop : loops_of(subject).getLoopsInPreorder()) {
    if (!only_fills(*loop)) continue;
    const unsigned iterations = evolution_of(subject).getSmallConstantTripCount(loop);
    if (iterations == 0 || iterations > most_instructions / loop->getHeader()->size()) continue;
    loop->setLoopID(unroll_hint(subject.module.getContext(), iterations));
    is_any = true;
  }
  if (is_any)
    run(subject, "function(loop(loop-unroll-full),instcombine<no-verify-fixpoint>,simplifycfg)");
}

} // namespace

void share_constant_tables(kernel& subject) {
  if (none_of(subject.body->getEntryBlock(), IsaPred<AllocaInst>)) return;
  unroll_fillings(subject);
  SmallVector<AllocaInst*> variables;
  for (Instruction& step : subject.body->getEntryBlock())
    if (auto* variable = dyn_cast<AllocaInst>(&step)) variables.push_back(variable);
  for (AllocaInst* variable : variables)
    if (const auto size = variable->getAllocationSize(variable->getDataLayout());
        size && *size <= largest_table)
      if (table_reader table(*variable, *size); table.read()) table.replace();
}

} // namespace falx::jit::cpu
