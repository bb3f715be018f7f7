// LLVM takes an access through a null or unset pointer for proof that the code is never reached,
// and deletes it together with the branch that leads there.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace falx::compiler {

struct device_code;

/// Keeps the plugin's own simplifications from doing so, so that the checked mode finds the access.
/// Call it again after variables have become values.
void keep_null_accesses(llvm::Function& function);

/// Undoes that, and so leaves the choice to the JIT.
void release_null_accesses(device_code& code);

/// Gives a warning for each line whose access is null whenever it is reached.
void warn_of_null_accesses(const device_code& code);

} // namespace falx::compiler
