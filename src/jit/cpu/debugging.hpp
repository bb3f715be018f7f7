// Scalar code for a debugger to step through.
#pragma once

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace falx::jit::cpu {

/// Whether the kernel's source was compiled with -g and without optimisation.
bool is_for_debugging(const llvm::Module&);

/// Gives each of the source's variables a place on the stack, where it outlives its last use.
void keep_variables(llvm::Function&);

} // namespace falx::jit::cpu
