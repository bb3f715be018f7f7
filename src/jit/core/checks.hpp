// The code that FALX_CHECK adds to a kernel. It calls the functions of abi/checks.hpp.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace falx::jit {

struct kernel;

/// Whether FALX_CHECK is on, and the code is for the CPU.
bool is_checked(const kernel&);

/// If so, checks the body's accesses and barriers. Local memory must not have been placed yet.
void add_checks(kernel&);

/// For a function whose barriers are proven to be reached by whole groups.
void drop_barrier_checks(llvm::Function&);

/// Makes the exported kernel run `entry` by way of the runtime.
void run_under_checker(const kernel&, llvm::Function& entry);

} // namespace falx::jit
