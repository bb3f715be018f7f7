// In a loop that has been unrolled:
//
// Before:  %a = load p[i]           After:  %a = load p[i]
//          store f(%a), p[i]                %b = load p[i + 1]
//          %b = load p[i + 1]               store f(%a), p[i]
//          store f(%b), p[i + 1]            store f(%b), p[i + 1]
//
// The driver's compiler knows less of what may overlap, and would have each load wait its turn.
#include "jit/core/analyses.hpp"
#include "jit/gpu/passes.hpp"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>

namespace falx::jit::gpu {
namespace {

bool may_pass(const llvm::StoreInst& store, const llvm::Instruction& next,
              llvm::AAResults& overlaps) {
  if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(next))
    return !next.mayReadOrWriteMemory() && !next.mayHaveSideEffects() && !next.isTerminator();
  return !next.isAtomic() && !next.isVolatile() &&
         overlaps.isNoAlias(llvm::MemoryLocation::get(&store), llvm::MemoryLocation::get(&next));
}

void sink(llvm::StoreInst& store, llvm::AAResults& overlaps) {
  llvm::Instruction* last_load = nullptr;
  for (llvm::Instruction* next = store.getNextNode(); may_pass(store, *next, overlaps);
       next = next->getNextNode())
    if (llvm::isa<llvm::LoadInst>(next)) last_load = next;
  if (last_load) store.moveAfter(last_load);
}

} // namespace

void sink_stores_below_loads(kernel& subject) {
  llvm::Function& body = *subject.body;
  const auto& library = analyses_of(subject).getResult<llvm::TargetLibraryAnalysis>(body);
  llvm::BasicAAResult by_address(body.getDataLayout(), body, library,
                                 analyses_of(subject).getResult<llvm::AssumptionAnalysis>(body));
  llvm::ScopedNoAliasAAResult by_allocation;
  llvm::AAResults overlaps(library);
  overlaps.addAAResult(by_address);
  overlaps.addAAResult(by_allocation);

  for (llvm::BasicBlock& block : body) {
    if (!llvm::is_contained(llvm::successors(&block), &block)) continue;
    llvm::SmallVector<llvm::StoreInst*> stores;
    for (llvm::Instruction& step : block)
      if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&step); store && store->isSimple())
        stores.push_back(store);
    if (stores.size() > subject.model.gpu->most_waiting_stores) continue;
    for (llvm::StoreInst* store : llvm::reverse(stores)) sink(*store, overlaps);
  }
}

} // namespace falx::jit::gpu
