// Which of the device's macros a source has tested, as far as a pass has read it.
#pragma once

#include <cstdint>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace falx::compiler {

bool mentions_device_macro(clang::CompilerInstance& pass);

/// The set of families whose macros it tests. What the C++ library and Clang's own headers test
/// does not count. `pass` may itself define those macros.
std::uint8_t mentioned_families(clang::CompilerInstance& pass);

} // namespace falx::compiler
