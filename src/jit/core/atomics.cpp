// Before:  call i32 @__falx_atomic_update_32(%at, float_add, %bits, relaxed, device)
// After:   bitcast (atomicrmw fadd ptr %at, float (bitcast %bits) syncscope("device") monotonic)
#include "jit/core/builtins.hpp"
#include "jit/core/passes.hpp"
#include "support/error.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include <array>

namespace falx::jit {
namespace {

using llvm::AtomicOrdering;
using update = llvm::AtomicRMWInst;

/// In the order of sycl::memory_order.
constexpr std::array orderings{AtomicOrdering::Monotonic, AtomicOrdering::Acquire,
                               AtomicOrdering::Release, AtomicOrdering::AcquireRelease,
                               AtomicOrdering::SequentiallyConsistent};
/// In the order of sycl::detail::atomic_op.
constexpr std::array operations{update::Xchg, update::Add,  update::Sub, update::And,  update::Or,
                                update::Xor,  update::Min,  update::Max, update::UMin, update::UMax,
                                update::FAdd, update::FMin, update::FMax};

/// A constant argument below `count`, or else the last choice, which is the strongest.
std::size_t choice(const llvm::Value* argument, std::size_t count) {
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(argument);
  return constant ? constant->getLimitedValue(count - 1) : count - 1;
}

AtomicOrdering without_release(AtomicOrdering order) {
  return llvm::AtomicCmpXchgInst::getStrongestFailureOrdering(order);
}

AtomicOrdering without_acquire(AtomicOrdering order) {
  if (order == AtomicOrdering::Acquire) return AtomicOrdering::Monotonic;
  return order == AtomicOrdering::AcquireRelease ? AtomicOrdering::Release : order;
}

llvm::Value* lower_update(llvm::IRBuilder<>& code, llvm::CallInst& site, AtomicOrdering order,
                          llvm::SyncScope::ID reach) {
  if (!llvm::isa<llvm::ConstantInt>(site.getArgOperand(1)))
    throw error("the operation of an atomic update is not a constant");
  const update::BinOp operation = operations[choice(site.getArgOperand(1), operations.size())];
  llvm::Type* type = site.getType();
  if (update::isFPOperation(operation))
    type = type->isIntegerTy(32) ? code.getFloatTy() : code.getDoubleTy();
  llvm::Value* operand = code.CreateBitCast(site.getArgOperand(2), type);
  return code.CreateBitCast(
      code.CreateAtomicRMW(operation, site.getArgOperand(0), operand, {}, order, reach),
      site.getType());
}

/// The call's result, or null if it has none.
llvm::Value* lower(llvm::CallInst& site, llvm::StringRef name) {
  llvm::IRBuilder<> code(&site);
  const unsigned count = site.arg_size();
  const AtomicOrdering order = orderings[choice(site.getArgOperand(count - 2), orderings.size())];
  constexpr std::size_t scopes = static_cast<std::size_t>(scope::system) + 1;
  const llvm::SyncScope::ID reach = site.getContext().getOrInsertSyncScopeID(
      sync_scope_name(static_cast<scope>(choice(site.getArgOperand(count - 1), scopes))));
  llvm::Value* at = site.getArgOperand(0);

  if (name.starts_with("update")) return lower_update(code, site, order, reach);
  if (name.starts_with("compare_exchange"))
    return code.CreateExtractValue(code.CreateAtomicCmpXchg(at, site.getArgOperand(1),
                                                            site.getArgOperand(2), {}, order,
                                                            without_release(order), reach),
                                   0);
  if (name.starts_with("load")) {
    llvm::LoadInst* load = code.CreateLoad(site.getType(), at);
    load->setAtomic(without_release(order), reach);
    return load;
  }
  if (name.starts_with("store"))
    code.CreateStore(site.getArgOperand(1), at)->setAtomic(without_acquire(order), reach);
  else if (order != AtomicOrdering::Monotonic)
    code.CreateFence(order, reach);
  return nullptr;
}

} // namespace

void lower_atomic_calls(kernel& subject) {
  for (llvm::Instruction& instruction :
       llvm::make_early_inc_range(llvm::instructions(*subject.body))) {
    auto* site = llvm::dyn_cast<llvm::CallInst>(&instruction);
    llvm::StringRef name = site ? site->getCalledOperand()->getName() : "";
    if (!name.consume_front("__falx_atomic_") && name != "__falx_fence") continue;
    if (llvm::Value* result = lower(*site, name)) site->replaceAllUsesWith(result);
    site->eraseFromParent();
  }
}

} // namespace falx::jit
