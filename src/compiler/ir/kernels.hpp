// The kernels that the AST half described in a module.
#pragma once

#include "compiler/ir/host.hpp"
#include "image/image.hpp"

#include <span>

namespace llvm {
class Function;
} // namespace llvm

namespace falx::compiler {

struct described_kernel {
  llvm::Function* entry;
  image::contents contents; ///< With its final names, and still without code.
  llvm::StringRef captures;
  source_place place;
};

/// Adds the file's mark to a name that means something only in its own file.
std::string qualified(llvm::StringRef name, const host_facts& facts);

std::vector<described_kernel> kernels_of(const host_facts& facts);

/// The same kernel among those of a device pass. If there is none, this gives an error and returns
/// null.
const described_kernel* device_twin(const described_kernel& kernel,
                                    std::span<const described_kernel> device_kernels);

/// Gives an error, and false, if the twin would read the host's closure wrongly.
bool check_same_captures(const described_kernel& kernel, const described_kernel& twin);

} // namespace falx::compiler
