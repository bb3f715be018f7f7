#pragma once

#include "compiler/ir/outline.hpp"

#include <vector>

namespace falx::compiler {

struct finished_image {
  std::vector<std::byte> bytes;
  /// The host's counterpart of each of the image's symbols.
  std::vector<llvm::Constant*> symbols;
};

/// Completes `contents` with code that has passed the check, and encodes it.
finished_image finish(device_code& code, image::contents contents);

} // namespace falx::compiler
