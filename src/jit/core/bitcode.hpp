// Reading and linking bitcode. A failure throws falx::error.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace falx::jit {

std::unique_ptr<llvm::Module> read_module(std::span<const std::byte> bitcode, llvm::LLVMContext&);

/// Copies in the definitions that `module` declares, and those that they need. It reads no other
/// function of the library.
void link_needed(llvm::Module& module, std::span<const std::byte> library);

} // namespace falx::jit
