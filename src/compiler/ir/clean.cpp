// Before:  define linkonce_odr void @f() optnone sspstrong "target-cpu"="znver4" personality ... {
//            %device = call i1 @__falx_is_device()
//            br i1 %device, label %kernel, label %host
//          kernel:
//            call void @llvm.instrprof.increment(...)
//            invoke void @g() to label %next unwind label %cleanup
// After:   define internal void @f() convergent nounwind {
//            br label %kernel
//          kernel:
//            call void @g()
#include "compiler/ir/clean.hpp"

#include "compiler/ir/library.hpp"
#include "compiler/ir/null_accesses.hpp"
#include "compiler/ir/openmp.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace falx::compiler {
namespace {

using llvm::Attribute;

/// A work-item may pass a variable that it never set to a group function, which takes another
/// work-item's. With `noundef`, LLVM would conclude that every work-item sets it.
llvm::AttributeList allowing_unset_values(llvm::LLVMContext& context,
                                          llvm::AttributeList attributes) {
  for (const unsigned index : attributes.indexes())
    attributes = attributes.removeAttributeAtIndex(context, index, Attribute::NoUndef);
  return attributes;
}

/// Only the attributes that say what a function does, not how the host compiles it.
llvm::AttributeList portable(llvm::LLVMContext& context, llvm::AttributeList attributes) {
  llvm::AttrBuilder kept{context};
  for (const auto kind : {Attribute::Convergent, Attribute::Memory, Attribute::MustProgress,
                          Attribute::NoReturn, Attribute::WillReturn})
    if (attributes.hasFnAttr(kind)) kept.addAttribute(attributes.getFnAttr(kind));
  kept.addAttribute(Attribute::NoUnwind);
  return allowing_unset_values(context, attributes)
      .removeFnAttributes(context)
      .addFnAttributes(context, kept);
}

void clean_header(llvm::Function& function) {
  function.setAttributes(portable(function.getContext(), function.getAttributes()));
  function.setConvergent();
  function.addFnAttr(Attribute::NullPointerIsValid); // Until release_null_accesses.
  function.setVisibility(llvm::GlobalValue::DefaultVisibility);
  function.setLinkage(llvm::GlobalValue::InternalLinkage);
  function.setSection("");
  function.setAlignment(llvm::MaybeAlign{});
  function.setPersonalityFn(nullptr);
  function.setPrefixData(nullptr);
  function.setPrologueData(nullptr);
  function.eraseMetadataIf(
      [](unsigned kind, llvm::MDNode*) { return kind != llvm::LLVMContext::MD_dbg; });
}

void replace(llvm::Instruction& instruction, llvm::Value* value) {
  instruction.replaceAllUsesWith(value);
  instruction.eraseFromParent();
}

/// Makes the check that leads to an UndefinedBehaviorSanitizer handler pass.
void bypass_handler(llvm::CallInst& handler) {
  llvm::BasicBlock* block = handler.getParent();
  for (llvm::BasicBlock* checker : llvm::predecessors(block)) {
    auto* branch = llvm::dyn_cast<llvm::BranchInst>(checker->getTerminator());
    if (branch && branch->isConditional())
      branch->setCondition(
          llvm::ConstantInt::getBool(block->getContext(), branch->getSuccessor(0) != block));
  }
  handler.eraseFromParent();
}

/// Devices have no floating-point environment, so -frounding-math and its kin mean nothing there.
llvm::Value* unconstrained(llvm::ConstrainedFPIntrinsic& call) {
  llvm::IRBuilder<> code{&call};
  const llvm::SmallVector<llvm::Value*, 3> operands{
      call.arg_begin(), call.arg_begin() + call.getNonMetadataArgCount()};
  const auto operation = [&](unsigned opcode) {
    if (!llvm::Instruction::isCast(opcode)) return code.CreateNAryOp(opcode, operands);
    return code.CreateCast(llvm::Instruction::CastOps(opcode), operands[0], call.getType());
  };
  if (auto* comparison = llvm::dyn_cast<llvm::ConstrainedFPCmpIntrinsic>(&call))
    return code.CreateFCmp(comparison->getPredicate(), operands[0], operands[1]);

  switch (call.getIntrinsicID()) {
#define CMP_INSTRUCTION(name, arguments, rounding, id, node)
#define INSTRUCTION(name, arguments, rounding, id)                                                 \
  case llvm::Intrinsic::id: return operation(llvm::Instruction::name);
#define FUNCTION(name, arguments, rounding, id)                                                    \
  case llvm::Intrinsic::id:                                                                        \
    return code.CreateIntrinsic(call.getType(), llvm::Intrinsic::name, operands);
#include <llvm/IR/ConstrainedOps.def>
  default: llvm_unreachable("the table lists every constrained intrinsic");
  }
}

void clean_intrinsic(llvm::IntrinsicInst& call) {
  if (llvm::isa<llvm::InstrProfInstBase>(call)) {
    call.eraseFromParent();
    return;
  }
  if (auto* constrained = llvm::dyn_cast<llvm::ConstrainedFPIntrinsic>(&call)) {
    llvm::Value* plain = unconstrained(*constrained);
    replace(call, plain);
    if (auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(plain)) clean_intrinsic(*intrinsic);
    return;
  }
  switch (call.getIntrinsicID()) {
  case llvm::Intrinsic::ubsantrap: bypass_handler(call); break;
  case llvm::Intrinsic::prefetch:
  case llvm::Intrinsic::var_annotation:
  case llvm::Intrinsic::fake_use: call.eraseFromParent(); break;
  case llvm::Intrinsic::ptr_annotation: replace(call, call.getArgOperand(0)); break;
  // Clang gives this answer itself at -O0.
  case llvm::Intrinsic::is_constant:
    replace(call, llvm::ConstantInt::getFalse(call.getContext()));
    break;
  // Left open, it would round once when run and twice when folded.
  case llvm::Intrinsic::fmuladd:
    call.setCalledFunction(llvm::Intrinsic::getOrInsertDeclaration(
        call.getModule(), llvm::Intrinsic::fma, {call.getType()}));
    break;
  default: break;
  }
}

void clean_call(llvm::CallInst& call) {
  llvm::LLVMContext& context = call.getContext();
  if (call.isInlineAsm()) {
    // It may be a shuffle or a barrier.
    call.setAttributes(portable(context, call.getAttributes()));
    call.setConvergent();
    call.setMetadata("srcloc", nullptr);
    return;
  }
  call.setAttributes(
      allowing_unset_values(context, call.getAttributes()).removeFnAttributes(context));
  call.setTailCallKind(llvm::CallInst::TCK_None);
  const llvm::Function* callee = call.getCalledFunction();
  if (!callee) return;
  if (auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&call))
    clean_intrinsic(*intrinsic);
  else if (callee->getName() == is_device_builtin)
    replace(call, llvm::ConstantInt::getTrue(call.getContext()));
  else if (callee->getName().starts_with("__ubsan_handle_"))
    bypass_handler(call);
  else if (callee->getName() == "__asan_handle_no_return")
    call.eraseFromParent();
}

void promote_variables(llvm::Function& function) {
  llvm::SmallVector<llvm::AllocaInst*, 16> variables;
  for (llvm::Instruction& instruction : function.getEntryBlock())
    if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
      if (llvm::isAllocaPromotable(variable)) variables.push_back(variable);
  if (variables.empty()) return;
  llvm::DominatorTree dominators{function};
  llvm::PromoteMemToReg(variables, dominators);
}

void remove_dead_instructions(llvm::Function& function) {
  for (llvm::BasicBlock& block : llvm::reverse(function))
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::reverse(block)))
      if (llvm::isInstructionTriviallyDead(&instruction)) instruction.eraseFromParent();
}

} // namespace

void clean_definition(llvm::Function& function) {
  for (llvm::BasicBlock& block : function)
    if (auto* invoke = llvm::dyn_cast<llvm::InvokeInst>(block.getTerminator()))
      llvm::changeToCall(invoke);
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    instruction.setMetadata(llvm::LLVMContext::MD_nosanitize, nullptr);
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) clean_call(*call);
  }
  run_openmp_alone(function);
  promote_variables(function);
  keep_null_accesses(function);
  prune_constant_branches(function);
  bind_library_calls(function);
  remove_dead_instructions(function);
  clean_header(function);
}

void clean_declaration(llvm::Function& function, bool imported) {
  if (function.isIntrinsic()) return;
  function.setAttributes(portable(function.getContext(), function.getAttributes()));
  if (imported)
    function.setConvergent();
  else
    describe_library_function(function);
}

void prune_constant_branches(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    // Floating-point work is left alone: the host's libm need not round as a device does.
    if (!instruction.getType()->isIntegerTy() || llvm::isa<llvm::CallBase>(instruction)) continue;
    if (auto* value = llvm::ConstantFoldInstruction(&instruction, function.getDataLayout()))
      replace(instruction, value);
  }
  llvm::removeUnreachableBlocks(function);
}

} // namespace falx::compiler
