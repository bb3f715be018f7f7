#pragma once

#include "image/image.hpp"

#include <clang/AST/Type.h>

namespace falx::compiler {

/// The types among the template arguments of a kernel_entry.
struct kernel_types {
  clang::QualType name; ///< May be incomplete.
  clang::QualType kernel;
  clang::QualType closure;
};

/// Whether `declaration` is `sycl::detail::name`.
bool is_sycl_detail(const clang::NamedDecl& declaration, llvm::StringRef name);

/// The same text for a type in every file, whatever other lambdas the preprocessor hides or shows.
std::string id_name(clang::ASTContext& context, clang::QualType type);

/// Sets the three names of `contents`.
void name_kernel(clang::ASTContext& context, const kernel_types& types, image::contents& contents);

} // namespace falx::compiler
