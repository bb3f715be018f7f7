// Before:  a[i] = b[i] + c[i]
// After:   prefetcht0 [b + 8 * i + 2048]  ; and c
//          vmovntpd [a + 8 * i], ...
//          sfence                         ; once, at the end of the thread's share
#include "jit/cpu/streaming.hpp"

#include "jit/core/builtins.hpp"
#include "jit/core/loop_facts.hpp"
#include "jit/core/origins.hpp"
#include "jit/cpu/vector/vectorise.hpp"

#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

constexpr std::uint64_t least_streamed_bytes = 64 << 20;
constexpr std::uint64_t bytes_ahead = 2048;
constexpr std::uint64_t iterations_ahead = 8;
/// The CPU follows shorter steps by itself.
constexpr std::uint64_t least_prefetched_step = 256;

bool is_captured(const origin& from) { return from.where == origin::place::captured; }

/// A line that the kernel touches otherwise is in the cache already.
bool may_touch(Instruction& other, const StoreInst& store) {
  const bool is_global = any_of(accessed_pointers(other), [&](const Value* pointer) {
    return may_come_from(pointer, *other.getFunction(),
                         {origin::place::captured, origin::place::unknown});
  });
  return &other != &store && is_global &&
         ScopedNoAliasAAResult::mayAliasInScopes(store.getMetadata(LLVMContext::MD_alias_scope),
                                                 other.getMetadata(LLVMContext::MD_noalias));
}

bool can_stream(StoreInst& store, std::uint64_t items) {
  // A release would not order it.
  const auto is_obstacle = [&](Instruction& other) {
    return other.isAtomic() || may_touch(other, store);
  };
  return items * store.getDataLayout().getTypeStoreSize(getLoadStoreType(&store)) >=
             least_streamed_bytes &&
         none_of(instructions(*store.getFunction()), is_obstacle);
}

/// Finds how far ahead of an access to prefetch.
class lookahead {
public:
  lookahead(Function& body, DominatorTree& dominators, LoopInfo& loops)
      : known_(body, dominators, loops) {}

  /// In bytes, or null if the address takes no long, regular steps in the loop.
  Value* in_loop(Instruction& access, const Loop& loop) {
    const auto* address =
        dyn_cast<SCEVAddRecExpr>(known_.evolution.getSCEV(getLoadStorePointerOperand(&access)));
    if (!address || address->getLoop() != &loop || !address->isAffine()) return nullptr;
    const SCEV* step = address->getStepRecurrence(known_.evolution);
    // A whole group runs between two iterations of a loop with a barrier.
    const bool waits = any_of(calls_to(*access.getFunction(), builtin::barrier),
                              [&](const CallInst* site) { return loop.contains(site); });
    const auto* known = dyn_cast<SCEVConstant>(step);
    if (!waits && known && known->getAPInt().abs().ult(least_prefetched_step)) return nullptr;
    const SCEV* distance = known_.evolution.getMulExpr(
        step, known_.evolution.getConstant(step->getType(), waits ? 1 : iterations_ahead));
    SCEVExpander expander(known_.evolution, "ahead");
    return expander.isSafeToExpandAt(distance, &access)
               ? expander.expandCodeFor(distance, step->getType(), &access)
               : nullptr;
  }

private:
  evolution_facts known_;
};

void prefetch(Instruction& access, Value* distance) {
  IRBuilder<> builder(&access);
  Value* line = builder.CreatePtrAdd(getLoadStorePointerOperand(&access), distance);
  // For reading, into the nearest cache, as data.
  builder.CreateIntrinsic(Intrinsic::prefetch, line->getType(),
                          {line, builder.getInt32(0), builder.getInt32(3), builder.getInt32(1)});
}

} // namespace

void mark_streams(Function& body, std::uint64_t items) {
  DominatorTree dominators(body);
  LoopInfo loops(dominators);
  lookahead ahead(body, dominators, loops);
  DenseSet<std::pair<const Loop*, std::uint32_t>> prefetched;
  for (Instruction& access : instructions(body)) {
    const Value* pointer = getLoadStorePointerOperand(&access);
    const Loop* loop = loops.getLoopFor(access.getParent());
    if (!pointer || (!loop && items == 0)) continue;
    const auto origins = origins_of(pointer, body);
    if (!all_of(origins, is_captured)) continue;
    if (auto* store = dyn_cast<StoreInst>(&access); store && !loop && can_stream(*store, items)) {
      mark(access, access_hint::streamed);
    } else if (prefetched.insert({loop, origins[0].offset}).second) {
      Value* distance = loop ? ahead.in_loop(access, *loop)
                             : ConstantInt::get(Type::getInt64Ty(body.getContext()), bytes_ahead);
      if (distance) prefetch(access, distance);
    }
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
