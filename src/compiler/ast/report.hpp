#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/Basic/Diagnostic.h>

namespace falx::compiler {

/// Begins an error in the file that holds `any`. Stream in the values of %0, %1 and so on.
template <unsigned Size>
clang::DiagnosticBuilder report_error(const clang::Decl& any, clang::SourceLocation location,
                                      const char (&format)[Size]) {
  clang::DiagnosticsEngine& engine = any.getASTContext().getDiagnostics();
  return engine.Report(location, engine.getCustomDiagID(clang::DiagnosticsEngine::Error, format));
}

} // namespace falx::compiler
