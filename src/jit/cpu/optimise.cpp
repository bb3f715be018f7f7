// Code for a debugger is not optimised, and its variables outlive their last use:
//
// Before:  #dbg_value(%v, "sum")
// After:   store volatile %v, %sum
//          #dbg_value(%sum, "sum", deref)
#include "jit/cpu/passes.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

/// It neither vectorises nor unrolls, as the usual pipeline would.
constexpr std::string_view tidying =
    "function(sroa<modify-cfg>,early-cse<memssa>,sccp,simplifycfg,instcombine<no-verify-fixpoint>,"
    "simplifycfg,loop-mssa(licm),loop(indvars,loop-deletion),correlated-propagation,gvn,"
    "instcombine<no-verify-fixpoint>,dse,adce,loop-mssa(licm),simplifycfg,sink),globaldce";

constexpr std::string_view drafting_tidying =
    "function(sroa<modify-cfg>,early-cse,simplifycfg,adce),globaldce";

/// Whether the kernel's source was compiled with -g and without optimisation.
bool is_for_debugging(const Module& module) {
  return any_of(module.debug_compile_units(), [](const DICompileUnit* unit) {
    return !unit->isOptimized() && unit->getEmissionKind() == DICompileUnit::FullDebug;
  });
}

void keep_variables(Function& function) {
  // A record, unlike an instruction, may name a value that some paths to it never compute.
  const DominatorTree dominators(function);
  SmallVector<DbgVariableRecord*> records;
  for (Instruction& instruction : instructions(function))
    for (DbgVariableRecord& record : filterDbgVars(instruction.getDbgRecordRange()))
      if (record.isDbgValue() && !record.hasArgList() && !record.isKillLocation() &&
          !record.getExpression()->isComplex() &&
          dominators.dominates(record.getVariableLocationOp(0), &instruction))
        records.push_back(&record);

  DenseMap<std::pair<DebugVariable, Type*>, AllocaInst*> places;
  for (DbgVariableRecord* record : records) {
    Value* value = record->getVariableLocationOp(0);
    AllocaInst*& place = places[{DebugVariable(record), value->getType()}];
    if (!place) place = new AllocaInst(value->getType(), 0, "", function.getEntryBlock().begin());
    BasicBlock::iterator before_records = record->getMarker()->MarkedInstr->getIterator();
    before_records.setHeadBit(true);
    new StoreInst(value, place, true, before_records);
    record->replaceVariableLocationOp(value, place);
    record->setExpression(
        DIExpression::prepend(record->getExpression(), DIExpression::DerefBefore));
  }
}

} // namespace

void optimise_loops(kernel& subject) {
  const request& wanted = subject.request;
  if (subject.plan.lanes == 1 && is_for_debugging(subject.module)) {
    keep_variables(*subject.body);
    run(subject, "verify");
  } else if (subject.is_draft) {
    run(subject, drafting_tidying);
  } else if (subject.plan.lanes > 1 || wanted.demand.lanes == 1 || wanted.options.runs_grid) {
    run(subject, tidying);
  } else {
    run(subject, "default<O2>");
  }
}

} // namespace falx::jit::cpu
