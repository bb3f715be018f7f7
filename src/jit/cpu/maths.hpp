// The x86-64 side of jit/core/maths.hpp.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace falx::jit::cpu {

/// Defines the functions that are worth inlining.
void define_inline_maths(llvm::Module&);

/// Makes the scalar calls that are left call the C library. Run it after all optimisation.
void bind_library_maths(llvm::Module&);

} // namespace falx::jit::cpu
