#include "compiler/diagnostics.hpp"

#include "support/text.hpp"

#include <clang/Basic/Diagnostic.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/LLVMContext.h>

namespace falx::compiler {
namespace {

clang::DiagnosticsEngine* current_engine = nullptr;

/// Invalid if Clang never read that file, as after #line or -ffile-prefix-map.
clang::SourceLocation locate(const source_place& place) {
  if (!current_engine || place.line == 0) return {};
  const clang::SourceManager& sources = current_engine->getSourceManager();
  const auto file = sources.getFileManager().getOptionalFileRef(place.file);
  if (!file) return {};
  return sources.translateFileLineCol(&file->getFileEntry(), place.line,
                                      std::max(place.column, 1U));
}

std::string with_place(const source_place& place, std::string_view text) {
  if (place.file.empty()) return std::string{text};
  return concat(place.file, ':', place.line, ": ", text);
}

} // namespace

void set_diagnostics_engine(clang::DiagnosticsEngine* engine) { current_engine = engine; }

void report(llvm::LLVMContext& context, severity level, const source_place& place,
            std::string_view text) {
  using engine = clang::DiagnosticsEngine;
  constexpr std::pair<engine::Level, llvm::DiagnosticSeverity> levels[] = {
      {engine::Error, llvm::DS_Error},
      {engine::Warning, llvm::DS_Warning},
      {engine::Note, llvm::DS_Note}};
  const auto [clang_level, llvm_level] = levels[static_cast<int>(level)];
  if (!current_engine) {
    context.diagnose(llvm::DiagnosticInfoGeneric{with_place(place, text), llvm_level});
    return;
  }
  const clang::SourceLocation location = locate(place);
  current_engine->Report(location, current_engine->getCustomDiagID(clang_level, "%0"))
      << (location.isValid() ? std::string{text} : with_place(place, text));
}

bool wants_null_warnings(const source_place& place) {
  if (!current_engine) return true;
  // Clang would keep quiet about a kernel that lies wholly in a system header.
  return !current_engine->isIgnored(clang::diag::warn_indirection_through_null,
                                    is_in_system_header(place) ? clang::SourceLocation{}
                                                               : locate(place));
}

bool is_in_system_header(const source_place& place) {
  const clang::SourceLocation location = locate(place);
  return location.isValid() && current_engine->getSourceManager().isInSystemHeader(location);
}

} // namespace falx::compiler
