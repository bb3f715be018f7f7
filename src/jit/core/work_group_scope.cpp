// Hierarchical kernels. The code outside parallel_for_work_item must act once for its group. Every
// work-item runs it, so that its values need no passing on, but only the first has its effects.
//
// Before:  %sum = alloca i32
//          store i32 0, ptr %sum
//          call void @__falx_enter_work_items(ptr %lambda)    ; which holds %sum
//          ... atomicrmw add ptr %sum ...
//          call void @__falx_leave_work_items()
// After:   %sum = call ptr @__falx_local_allocate(i64 4, i64 4)
//          barrier;  if (first work-item) store i32 0, ptr %sum;  barrier
//          ... atomicrmw add ptr %sum ...
//          barrier
//
// A variable of the group that no work-item can change stays private, with the same value in every
// copy. That dissolves the lambdas, and so shows what else the work-items only read.
#include "jit/core/builtins.hpp"
#include "jit/core/passes.hpp"
#include "support/error.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::jit {
namespace {

constexpr llvm::StringLiteral run_as_group = "__falx_run_as_group";
constexpr llvm::StringLiteral enter = "__falx_enter_work_items";
constexpr llvm::StringLiteral leave = "__falx_leave_work_items";
constexpr llvm::StringLiteral keep_private = "__falx_keep_private";
/// A call that holds a variable in memory until its place is decided.
constexpr llvm::StringLiteral pin = "__falx_pin";

bool is_call_of(const llvm::Value& value, llvm::StringRef name) {
  const auto* site = llvm::dyn_cast<llvm::CallInst>(&value);
  return site && site->getCalledOperand()->getName() == name;
}

std::vector<llvm::CallInst*> calls_of(llvm::Function& body, llvm::StringRef name) {
  std::vector<llvm::CallInst*> calls;
  if (llvm::Function* callee = body.getParent()->getFunction(name))
    for (llvm::User* user : callee->users()) calls.push_back(llvm::cast<llvm::CallInst>(user));
  return calls;
}

void erase_calls(llvm::Function& body, llvm::StringRef name) {
  for (llvm::CallInst* site : calls_of(body, name)) site->eraseFromParent();
}

using instructions = llvm::SetVector<llvm::Instruction*>;

/// What lies outside the work-items' code, with the markers at its border.
instructions find_group_scope(llvm::Function& body) {
  instructions scope;
  llvm::DenseMap<llvm::BasicBlock*, int> depths;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&body)) {
    int depth = depths.lookup(block);
    for (llvm::Instruction& instruction : *block) {
      depth -= is_call_of(instruction, leave);
      if (depth == 0) scope.insert(&instruction);
      depth += is_call_of(instruction, enter);
    }
    // The two scopes may share a block that only reports a failure.
    for (llvm::BasicBlock* next : llvm::successors(block))
      depths[next] = std::max(depths.lookup(next), depth);
  }
  return scope;
}

/// The uses of a variable's address, or of an address within it.
std::vector<llvm::Use*> uses_of(llvm::Value& variable) {
  std::vector<llvm::Use*> uses;
  for (llvm::SmallVector<llvm::Value*> left{&variable}; !left.empty();)
    for (llvm::Use& use : left.pop_back_val()->uses()) {
      if (llvm::isa<llvm::GetElementPtrInst>(use.getUser()))
        left.push_back(use.getUser());
      else if (!is_call_of(*use.getUser(), pin))
        uses.push_back(&use);
    }
  return uses;
}

llvm::Instruction* user_of(const llvm::Use* use) {
  return llvm::cast<llvm::Instruction>(use->getUser());
}

/// Where an ordinary store, copy or fill writes. Null for anything else.
const llvm::Use* destination_of(const llvm::Instruction& instruction) {
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
    return &store->getOperandUse(llvm::StoreInst::getPointerOperandIndex());
  const auto* copy = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction);
  return copy ? &copy->getRawDestUse() : nullptr;
}

bool only_the_group_writes(llvm::Value& variable, const instructions& scope) {
  return llvm::all_of(uses_of(variable), [&](const llvm::Use* use) {
    llvm::Instruction* user = user_of(use);
    if (use == destination_of(*user)) return scope.contains(user);
    return llvm::isa<llvm::LoadInst, llvm::MemTransferInst>(user);
  });
}

/// The allocas that are a private_memory. Each work-item also runs their constructors.
llvm::DenseSet<llvm::Value*> find_private_variables(llvm::Function& body) {
  llvm::DenseMap<llvm::Value*, std::uint64_t> marked_bytes;
  for (llvm::CallInst* site : calls_of(body, keep_private))
    marked_bytes[llvm::getUnderlyingObject(site->getArgOperand(0), 0)] +=
        llvm::cast<llvm::ConstantInt>(site->getArgOperand(1))->getZExtValue();
  llvm::DenseSet<llvm::Value*> variables;
  for (const auto [object, bytes] : marked_bytes) {
    const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(object);
    if (!variable || bytes < *variable->getAllocationSize(body.getDataLayout()))
      throw error("a private_memory must be a variable of its own, not part of another");
    variables.insert(object);
  }
  return variables;
}

void pin_group_variables(llvm::Function& body) {
  const llvm::DenseSet<llvm::Value*> private_variables = find_private_variables(body);
  const instructions scope = find_group_scope(body);
  llvm::IRBuilder<> code(body.getContext());
  const auto hold = body.getParent()->getOrInsertFunction(pin, code.getVoidTy(), code.getPtrTy());
  for (llvm::Instruction& variable : body.front()) {
    if (!llvm::isa<llvm::AllocaInst>(variable)) continue;
    bool is_of_group = false;
    for (const llvm::Use* use : uses_of(variable))
      if (user_of(use)->isLifetimeStartOrEnd())
        user_of(use)->eraseFromParent();
      else
        is_of_group |= scope.contains(user_of(use));
    if (!is_of_group || private_variables.contains(&variable)) continue;
    code.SetInsertPoint(variable.getNextNode());
    code.CreateCall(hold, &variable);
  }
}

void place_variables(kernel& subject) {
  llvm::Function& body = *subject.body;
  pin_group_variables(body);
  erase_calls(body, keep_private);
  for (llvm::CallInst* site : calls_of(body, enter))
    site->setArgOperand(0, llvm::Constant::getNullValue(site->getArgOperand(0)->getType()));

  for (bool released = true; released;) {
    released = false;
    const instructions scope = find_group_scope(body);
    for (llvm::CallInst* site : calls_of(body, pin))
      if (only_the_group_writes(*site->getArgOperand(0), scope)) {
        site->eraseFromParent();
        released = true;
      }
    if (released) run(subject, "function(sroa<preserve-cfg>)");
  }

  llvm::IRBuilder<> code(&*body.front().getFirstInsertionPt());
  std::vector<llvm::AllocaInst*> shared;
  for (llvm::CallInst* site : calls_of(body, pin)) {
    auto* variable = llvm::cast<llvm::AllocaInst>(site->getArgOperand(0));
    variable->replaceAllUsesWith(
        code.CreateCall(&declare(*body.getParent(), builtin::local_allocate),
                        {code.getInt64(*variable->getAllocationSize(body.getDataLayout())),
                         code.getInt64(variable->getAlign().value())}));
    shared.push_back(variable);
  }
  erase_calls(body, pin);
  for (llvm::AllocaInst* variable : shared) variable->eraseFromParent();
}

bool is_private(const llvm::Value* pointer) {
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(pointer, objects, nullptr, 0);
  return llvm::any_of(objects, llvm::IsaPred<llvm::AllocaInst>);
}

bool has_shared_effect(const llvm::Instruction& instruction) {
  if (const llvm::Use* destination = destination_of(instruction)) return !is_private(*destination);
  if (const auto* site = llvm::dyn_cast<llvm::CallInst>(&instruction))
    if (site->doesNotReturn() || builtin_of(*site) || llvm::isa<llvm::IntrinsicInst>(site))
      return false;
  return instruction.mayWriteToMemory();
}

void run_once(llvm::Instruction& effect) {
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&effect))
    if (store->getValueOperand()->getType()->isPointerTy() && is_private(store->getValueOperand()))
      throw error("the group keeps the address of a private_memory in a variable that it shares");
  llvm::IRBuilder<> code(&effect);
  llvm::Instruction* next = effect.getNextNode();
  call(code, builtin::barrier);
  llvm::Value* ids =
      code.CreateOr({call(code, builtin::local_id, 0), call(code, builtin::local_id, 1),
                     call(code, builtin::local_id, 2)});
  llvm::Instruction* end = llvm::SplitBlockAndInsertIfThen(code.CreateIsNull(ids), &effect, false);
  effect.moveBefore(end->getIterator());
  code.SetInsertPoint(next);
  call(code, builtin::barrier);
  if (effect.use_empty()) return;

  const llvm::DataLayout& layout = effect.getDataLayout();
  llvm::Type* type = effect.getType();
  llvm::IRBuilder<> start(&*effect.getFunction()->front().getFirstInsertionPt());
  llvm::Value* slot = start.CreateCall(&declare(*effect.getModule(), builtin::local_allocate),
                                       {code.getInt64(layout.getTypeAllocSize(type)),
                                        code.getInt64(layout.getABITypeAlign(type).value())});
  effect.replaceAllUsesWith(code.CreateLoad(type, slot));
  llvm::IRBuilder<>(end).CreateStore(&effect, slot);
}

} // namespace

void lower_work_group_scope(kernel& subject) {
  llvm::Function& body = *subject.body;
  const bool is_hierarchical = !calls_of(body, run_as_group).empty();
  erase_calls(body, run_as_group);
  if (is_hierarchical) {
    place_variables(subject);
    for (llvm::Instruction* instruction : find_group_scope(body)) {
      if (is_call_of(*instruction, enter) || is_call_of(*instruction, leave)) {
        llvm::IRBuilder<> code(instruction);
        call(code, builtin::barrier);
      } else if (has_shared_effect(*instruction)) {
        run_once(*instruction);
      }
    }
  }
  erase_calls(body, enter);
  erase_calls(body, leave);
  if (is_hierarchical) drop_idle_barriers(subject);
}

} // namespace falx::jit
