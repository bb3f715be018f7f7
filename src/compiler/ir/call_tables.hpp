#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace falx::compiler {

/// Makes direct each call through a pointer that constants confine to a known set of functions.
/// Returns whether there was any.
bool resolve_call_tables(llvm::Function& function);

} // namespace falx::compiler
