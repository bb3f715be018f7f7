// InstCombine, as of LLVM 22.1.8, folds a select into the masked load that has the same mask, and
// makes the load where the select was: after any stores in between. A freeze hides the pair. LLVM's
// own loop vectoriser makes such pairs too, so this comes before each run of that pass.
//
// Before:  %v = masked.load %p, %m        After:  %v = freeze (masked.load %p, %m)
//          store ..., %p                          store ..., %p
//          select %m, %v, %x                      select %m, %v, %x
#include "jit/core/llvm_faults.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassInstrumentation.h>

namespace falx::jit {
namespace {

void freeze_masked_loads(const llvm::Function& function) {
  for (const llvm::Function& intrinsic : *function.getParent()) {
    // A GPU's masked loads have one element, which is taken out before anything selects it.
    if (intrinsic.getIntrinsicID() != llvm::Intrinsic::masked_load ||
        llvm::cast<llvm::FixedVectorType>(intrinsic.getReturnType())->getNumElements() == 1)
      continue;
    for (const llvm::Use& use : intrinsic.uses()) {
      auto* load = llvm::cast<llvm::Instruction>(use.getUser());
      if (llvm::all_of(load->users(), llvm::IsaPred<llvm::FreezeInst>)) continue;
      auto* frozen = new llvm::FreezeInst(load, "", std::next(load->getIterator()));
      load->replaceUsesWithIf(frozen,
                              [&](const llvm::Use& each) { return each.getUser() != frozen; });
    }
  }
}

} // namespace

void avoid_llvm_faults(llvm::PassInstrumentationCallbacks& callbacks) {
  callbacks.registerBeforeNonSkippedPassCallback([](llvm::StringRef name, const llvm::Any& unit) {
    if (name == "InstCombinePass")
      freeze_masked_loads(*llvm::any_cast<const llvm::Function*>(unit));
  });
}

} // namespace falx::jit
