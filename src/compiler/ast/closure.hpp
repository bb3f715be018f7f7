#pragma once

#include "compiler/ast/names.hpp"

namespace clang {
class Sema;
} // namespace clang

namespace falx::compiler {

/// Sets the closure's size, alignment and fields.
void describe_closure(const kernel_types& types, image::contents& contents);

/// Gives an error for each capture that a copy of the closure's bytes would not carry to a device.
void check_captures(clang::Sema& sema, clang::QualType kernel);

/// The captures of each lambda that the kernel is or holds, as text for a message.
std::string list_captures(clang::QualType kernel);

} // namespace falx::compiler
