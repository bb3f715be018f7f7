#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace falx::compiler {

/// Rewrites the calls into OpenMP's runtime so that each work-item is a team of one thread. Calls
/// for tasks and offloading stay, for the check to refuse.
void run_openmp_alone(llvm::Function& function);

} // namespace falx::compiler
