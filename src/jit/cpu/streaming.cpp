// Before:  a[i] = b[i] + c[i]
// After:   vmovntpd [a + 8 * i], ...
//          sfence                         ; once, at the end of the thread's share
#include "jit/cpu/streaming.hpp"

#include "jit/core/origins.hpp"
#include "jit/cpu/vector/vectorise.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsX86.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

constexpr std::uint64_t least_streamed_bytes = 64 << 20;

bool is_captured(const origin& from) { return from.where == origin::place::captured; }

/// A line that the kernel touches otherwise is in the cache already.
bool may_touch(Instruction& other, const StoreInst& store) {
  const bool is_global = any_of(accessed_pointers(other), [&](const Value* pointer) {
    return any_of(origins_of(pointer, *other.getFunction()), [](const origin& from) {
      return is_captured(from) || from.where == origin::place::unknown;
    });
  });
  return &other != &store && is_global &&
         ScopedNoAliasAAResult::mayAliasInScopes(store.getMetadata(LLVMContext::MD_alias_scope),
                                                 other.getMetadata(LLVMContext::MD_noalias));
}

} // namespace

void mark_streaming_stores(Function& body, std::uint64_t items) {
  // A release would not order them.
  if (items == 0 ||
      any_of(instructions(body), [](const Instruction& each) { return each.isAtomic(); }))
    return;
  const DominatorTree dominators(body);
  const LoopInfo loops(dominators);
  for (Instruction& instruction : instructions(body)) {
    auto* store = dyn_cast<StoreInst>(&instruction);
    if (store && !loops.getLoopFor(store->getParent()) &&
        items * body.getDataLayout().getTypeStoreSize(getLoadStoreType(store)) >=
            least_streamed_bytes &&
        all_of(origins_of(store->getPointerOperand(), body), is_captured) &&
        none_of(instructions(body), [&](Instruction& other) { return may_touch(other, *store); }))
      mark(*store, access_hint::streamed);
  }
}

void fence_streaming_stores(Function& entry) {
  const auto is_streamed = [](const Instruction& each) {
    return each.hasMetadata(LLVMContext::MD_nontemporal);
  };
  if (none_of(instructions(entry), is_streamed)) return;
  for (BasicBlock& block : entry)
    if (isa<ReturnInst>(block.getTerminator()))
      IRBuilder<>(block.getTerminator()).CreateIntrinsic(Intrinsic::x86_sse_sfence, {});
}

} // namespace falx::jit::cpu
