// Before:  @table = constant [ptr @add, ptr @subtract]
//          %chosen = load ptr, ptr (@table + %index)
//          call i32 %chosen(i32 %x)
// After:   if %chosen == @add, call i32 @add(i32 %x); else call i32 @subtract(i32 %x)
#include "compiler/ir/call_tables.hpp"

#include "compiler/ir/outline.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/CallPromotionUtils.h>

namespace falx::compiler {
namespace {

using global_set = llvm::SmallSetVector<llvm::GlobalValue*, 8>;

/// Adds each global that `pointer` may point into. False if it may point elsewhere, null aside.
bool add_targets(const llvm::Value* pointer, global_set& targets, int loads_left) {
  llvm::SmallVector<const llvm::Value*> origins;
  llvm::getUnderlyingObjects(pointer, origins);
  return llvm::all_of(origins, [&](const llvm::Value* origin) {
    if (const auto* global = llvm::dyn_cast<llvm::GlobalValue>(origin))
      targets.insert(const_cast<llvm::GlobalValue*>(global));
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(origin);
    if (!load) return llvm::isa<llvm::GlobalValue, llvm::ConstantPointerNull>(origin);

    global_set tables;
    if (loads_left == 0 || !add_targets(load->getPointerOperand(), tables, loads_left - 1))
      return false;
    return llvm::all_of(tables, [&](llvm::GlobalValue* table) {
      if (llvm::isa<llvm::Function>(table)) return true;
      // Only constants have their values in device code.
      if (table->isDeclaration()) return false;
      each_global_operand(*table, [&](llvm::GlobalValue& entry) { targets.insert(&entry); });
      return true;
    });
  });
}

/// Empty unless all are known.
llvm::SmallVector<llvm::Function*> callees_of(const llvm::CallInst& call) {
  constexpr int deepest_tables = 3;
  global_set targets;
  if (!add_targets(call.getCalledOperand(), targets, deepest_tables)) return {};
  llvm::SmallVector<llvm::Function*> callees;
  for (llvm::GlobalValue* target : targets) {
    if (target->getName() == virtual_function_placeholder) return {};
    auto* function = llvm::dyn_cast<llvm::Function>(target);
    if (function && function->getFunctionType() == call.getFunctionType())
      callees.push_back(function);
  }
  return callees;
}

} // namespace

bool resolve_call_tables(llvm::Function& function) {
  llvm::SmallVector<llvm::CallInst*> calls;
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction); call && call->isIndirectCall())
      calls.push_back(call);

  bool any = false;
  for (llvm::CallInst* call : calls) {
    const llvm::SmallVector<llvm::Function*> callees = callees_of(*call);
    if (callees.empty()) continue;
    for (llvm::Function* callee : llvm::drop_end(callees))
      llvm::promoteCallWithIfThenElse(*call, callee);
    llvm::promoteCall(*call, callees.back());
    any = true;
  }
  return any;
}

} // namespace falx::compiler
