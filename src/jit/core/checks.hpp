// The code that FALX_CHECK adds to a kernel. It calls the functions of abi/checks.hpp.
#pragma once

#include <string>

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace falx::jit {

struct kernel;

/// The innermost "file:line" that is not in SYCL's headers or the standard library's; or empty.
std::string place_of(const llvm::Instruction&);

/// Whether FALX_CHECK is on, and the code is for the CPU.
bool is_checked(const kernel&);

/// If so, checks the body's accesses and barriers. Local memory must not have been placed yet.
void add_checks(kernel&);

/// For a function whose barriers are proven to be reached by whole groups.
void drop_barrier_checks(llvm::Function&);

/// Makes the exported kernel run `entry` by way of the runtime.
void run_under_checker(const kernel&, llvm::Function& entry);

} // namespace falx::jit
