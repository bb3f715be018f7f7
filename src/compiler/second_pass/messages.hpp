// Shows each warning once, although several passes read most of the source.
#pragma once

#include <clang/Basic/Diagnostic.h>

#include <vector>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace falx::compiler {

/// From now on, remembers where the host's pass gives warnings.
void record_warnings(clang::DiagnosticsEngine& host);

/// For a device pass. It hands `host` the warnings that no pass has given, unless it is quiet, and
/// keeps the errors: another pass may yet stand in for this one.
class pass_messages final : public clang::DiagnosticConsumer {
public:
  pass_messages(clang::CompilerInstance& host, bool is_quiet) : host_(host), is_quiet_(is_quiet) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& message) override;

  /// `engine` is the pass's, whose sources must still be there.
  void show_errors(clang::DiagnosticsEngine& engine, clang::DiagnosticsEngine::Level as);

private:
  enum class fate { dropped, shown, kept };

  bool is_news(const clang::Diagnostic& message) const;
  bool is_precompiled_on_host(const clang::Diagnostic& message) const;

  clang::CompilerInstance& host_;
  bool is_quiet_;
  bool is_showing_errors_ = false;
  bool has_shown_ = false;
  /// A note shares it with the message before.
  fate last_ = fate::dropped;
  std::vector<clang::StoredDiagnostic> errors_;
};

} // namespace falx::compiler
