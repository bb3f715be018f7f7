#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace falx::compiler {

struct device_code;

/// Inlines and simplifies, in the same way at every -O, so that dead code vanishes and calls of
/// functions passed by name become direct. Only recursive calls stay.
void flatten(device_code& code);

/// Also removes what only a loop's first test rules out, such as the body of a loop from 0 to 0.
void fold_constants_through_loops(llvm::Function& function);

} // namespace falx::compiler
