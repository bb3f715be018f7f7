// Keeps LLVM's passes away from code that they are known to get wrong.
#pragma once

namespace llvm {
class PassInstrumentationCallbacks;
} // namespace llvm

namespace falx::jit {

void avoid_llvm_faults(llvm::PassInstrumentationCallbacks&);

} // namespace falx::jit
