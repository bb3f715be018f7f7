// The functions without a definition that a kernel may call, because the device library has them.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace llvm {
class Function;
} // namespace llvm

namespace falx::compiler {

inline constexpr llvm::StringLiteral is_device_builtin = "__falx_is_device";

/// Whether `name` is one of Falx's functions that exist only in kernels.
bool is_builtin(llvm::StringRef name);

bool is_in_device_library(llvm::StringRef name);

/// Whether the function prints, asserts or traps.
bool writes_reports(llvm::StringRef name);

/// Rewrites calls into the C and C++ libraries as calls to what the device library has.
void bind_library_calls(llvm::Function& function);

/// Tells the optimiser that a maths function leaves errno alone.
void describe_library_function(llvm::Function& function);

} // namespace falx::compiler
