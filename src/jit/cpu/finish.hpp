// Small rewrites of a kernel's entry, once its lanes are explicit.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace falx::jit::cpu {

/// Makes plain accesses of the atomics that have LLVM's single-thread scope.
void lower_single_thread_atomics(llvm::Function&);

/// Makes a shorter plain access of a masked one whose mask has turned out to be a constant prefix.
/// A CPU forwards only a plain store to a later load.
void narrow_masked_accesses(llvm::Function&);

} // namespace falx::jit::cpu
