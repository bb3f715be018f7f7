// LLVM's own optimiser and code generator. A failure throws falx::error.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace falx::jit {

/// Runs a pipeline, written as for `opt -passes=`. Without a machine, costs are generic. The loop
/// and SLP vectorisers are part of "default<O3>" unless the target is a GPU.
void run_passes(llvm::Module&, llvm::TargetMachine*, std::string_view pipeline);

enum class output { assembly, object };

std::vector<std::byte> generate_code(llvm::Module&, llvm::TargetMachine&, output);

/// Throws unless the module is valid IR. `stage` says what has just run.
void verify(const llvm::Module&, std::string_view stage);

} // namespace falx::jit
