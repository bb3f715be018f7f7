// The SYCL attributes that the AST half restated as annotations.
#pragma once

#include "compiler/ir/host.hpp"
#include "image/image.hpp"

namespace llvm {
class Function;
} // namespace llvm

namespace falx::compiler {

/// Copies the attributes of the user's function that `entry` calls into `contents`.
void apply_kernel_attributes(llvm::Function& entry, const host_facts& facts,
                             image::contents& contents);

/// Gives an error for bad or conflicting arguments, and a warning where a function uses an optional
/// feature that its device_has leaves out.
void check_attributes(const host_facts& facts);

} // namespace falx::compiler
