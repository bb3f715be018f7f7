// The x86-64 side of jit/core/maths.hpp.
#pragma once

#include <string>
#include <string_view>

namespace llvm {
class Function;
class IRBuilderBase;
class Module;
class Value;
} // namespace llvm

namespace falx::jit::cpu {

struct vector_unit;

/// Defines the functions that are worth inlining.
void define_inline_maths(llvm::Module&, bool has_fused_multiply_add);

/// The function of glibc's libmvec that does the work of `name`, as in "tanf", for `width` values
/// in a register of `bits`. Empty if it has none.
std::string vector_maths_symbol(std::string_view name, unsigned arguments, unsigned bits,
                                unsigned width);

/// rsqrtf of a float or a vector of them.
llvm::Value* reciprocal_root(llvm::IRBuilderBase&, llvm::Value*, const vector_unit&);

/// Replaces the scalar calls of rsqrtf, which the C library lacks.
void expand_reciprocal_roots(llvm::Function&, const vector_unit&);

/// Makes the scalar calls that are left call the C library. Run it after all optimisation.
void bind_library_maths(llvm::Module&);

} // namespace falx::jit::cpu
