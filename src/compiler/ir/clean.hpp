// Takes the host out of copied functions, so that no compiler flag shows in a kernel.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace falx::compiler {

void clean_definition(llvm::Function& function);

/// `imported` says that the function is SYCL_EXTERNAL.
void clean_declaration(llvm::Function& function, bool imported);

/// Deletes the blocks that constant conditions rule out.
void prune_constant_branches(llvm::Function& function);

} // namespace falx::compiler
