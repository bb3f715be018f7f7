// How the device pass gets its own view of what was precompiled.
//
// The .pcm of a C++20 module that depends on __SYCL_DEVICE_ONLY__ carries the device's interface in
// a block at its end, which Clang passes over. So build systems and caches still see one file.
// Precompiled headers carry only a mark, and the device pass reads their source.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <system_error>
#include <vector>

namespace clang {
class ASTContext;
class CompilerInstance;
} // namespace clang

namespace falx::compiler {

struct precompiled_inputs {
  struct interface {
    std::string module;
    std::string host_file;
    llvm::StringRef bytes; ///< The host's compilation owns them.
  };

  bool test_device_macro = false;
  std::vector<interface> device_interfaces;
  /// A message, if some input depends on the macro and the device cannot have it.
  std::string host_only;
};

precompiled_inputs precompiled_inputs_of(clang::CompilerInstance& host);

/// Gives `device` a file system and options with which it reads the device's interfaces.
void use_device_interfaces(const precompiled_inputs& inputs, clang::CompilerInstance& host,
                           clang::CompilerInstance& device);

/// Whether it writes a precompiled header, a header unit, or a module of Clang's -fmodules.
bool precompiles_headers(const clang::CompilerInstance& compiler);
void mark_as_testing_device_macro(clang::ASTContext& headers);

/// Where the compilation writes a C++20 module's interface.
std::vector<std::string> interface_files_of(const clang::CompilerInstance& compiler);

/// An empty `device_file` records that the module does not compile for the device.
std::error_code attach_device_interface(const std::string& host_file, llvm::StringRef device_file);

} // namespace falx::compiler
