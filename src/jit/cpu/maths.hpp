// The CPU's side of jit/core/maths.hpp.
#pragma once

#include "jit/model/cpu.hpp"

#include <string_view>

namespace llvm {
class IRBuilderBase;
class Module;
class Value;
} // namespace llvm

namespace falx::jit::cpu {

/// Defines the functions that are worth inlining.
void define_inline_maths(llvm::Module&, bool has_fused_multiply_add);

/// The C library's name for a function of maths.hpp. The inline ones reach it under a prefix.
std::string_view library_name(std::string_view name);

/// rsqrtf of a float or a vector of them.
llvm::Value* reciprocal_root(llvm::IRBuilderBase&, llvm::Value*, const cpu_model&);

} // namespace falx::jit::cpu
