// Lets the IR half speak through Clang: with the source line, colours and notes.
#pragma once

#include <string>
#include <string_view>

namespace clang {
class DiagnosticsEngine;
} // namespace clang

namespace llvm {
class LLVMContext;
} // namespace llvm

namespace falx::compiler {

enum class severity { error, warning, note };

struct source_place {
  std::string file; ///< Empty if unknown.
  unsigned line = 0;
  unsigned column = 0;
};

/// Where messages go, or null. Without an engine, as when Clang compiles IR, they are plain text.
void set_diagnostics_engine(clang::DiagnosticsEngine* engine);

void report(llvm::LLVMContext& context, severity level, const source_place& place,
            std::string_view text);

bool is_in_system_header(const source_place& place);

/// Whether Clang's -Wnull-dereference is on there; for an unknown place, on the command line.
bool wants_null_warnings(const source_place& place);

} // namespace falx::compiler
