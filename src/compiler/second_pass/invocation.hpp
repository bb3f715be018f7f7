#pragma once

#include <clang/Frontend/FrontendOptions.h>

#include <memory>

namespace clang {
class CompilerInstance;
class CompilerInvocation;
} // namespace clang

namespace falx::compiler {

inline constexpr const char* device_macro = "__SYCL_DEVICE_ONLY__";

/// The host's options with the device's macro, and without any that would write a file.
std::shared_ptr<clang::CompilerInvocation> device_invocation(clang::CompilerInstance& host,
                                                             clang::frontend::ActionKind action);

} // namespace falx::compiler
