// Puts images into the host's module, in the layout of image/embedded.hpp.
#pragma once

#include "compiler/ir/finish.hpp"

namespace falx::compiler {

enum class embedding { registered, behind_another };

/// The descriptor of the image of `root`. The linker merges descriptors as it would merge `root`.
llvm::Constant* embed(llvm::GlobalValue& root, const finished_image& image,
                      embedding role = embedding::registered);

/// Adds the constructor and the destructor that tell the runtime of the descriptors.
void register_descriptors(llvm::Module& host, llvm::ArrayRef<llvm::Constant*> descriptors);

} // namespace falx::compiler
