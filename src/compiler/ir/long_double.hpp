#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace falx::compiler {

/// Removes the long doubles with which <random> works out its constants. Returns whether there
/// were any.
bool fold_long_doubles(llvm::Function& function);

} // namespace falx::compiler
