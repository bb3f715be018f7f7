#include "compiler/second_pass/messages.hpp"

#include "support/text.hpp"

#include <clang/Basic/Diagnostic.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/ADT/StringSet.h>

namespace falx::compiler {
namespace {

using message_level = clang::DiagnosticsEngine::Level;

llvm::StringSet<> given_warnings;

bool has_place(const clang::Diagnostic& message) {
  return message.getLocation().isValid() && message.hasSourceManager();
}

/// Falx's own messages share their ids.
std::string identity_of(const clang::Diagnostic& message) {
  llvm::SmallString<128> kind{std::to_string(message.getID())};
  if (message.getID() >= clang::diag::DIAG_UPPER_LIMIT) {
    kind.clear();
    message.FormatDiagnostic(kind);
  }
  return concat(kind.c_str(), ' ', message.getLocation().printToString(message.getSourceManager()));
}

/// Stands in front of the host's consumer, whose counts decide the exit status.
class warning_recorder final : public clang::DiagnosticConsumer {
public:
  explicit warning_recorder(clang::DiagnosticsEngine& engine)
      : next_(*engine.getClient()), owned_(engine.takeClient()) {
    take_counts();
  }

  void BeginSourceFile(const clang::LangOptions& language,
                       const clang::Preprocessor* preprocessor) override {
    next_.BeginSourceFile(language, preprocessor);
  }
  void EndSourceFile() override {
    next_.EndSourceFile();
    take_counts();
  }
  void finish() override { next_.finish(); }

  void HandleDiagnostic(message_level level, const clang::Diagnostic& message) override {
    if (level != message_level::Note && has_place(message))
      given_warnings.insert(identity_of(message));
    next_.HandleDiagnostic(level, message);
    take_counts();
  }

private:
  void take_counts() {
    NumErrors = next_.getNumErrors();
    NumWarnings = next_.getNumWarnings();
  }

  clang::DiagnosticConsumer& next_;
  std::unique_ptr<clang::DiagnosticConsumer> owned_;
};

/// What the device does not use, the host may.
bool is_about_disuse(const clang::Diagnostic& message) {
  const llvm::StringRef group =
      message.getDiags()->getDiagnosticIDs()->getWarningOptionForDiag(message.getID());
  return (group.starts_with("unused") || group.starts_with("unneeded")) &&
         !llvm::is_contained({"unused-comparison", "unused-result", "unused-value"}, group);
}

} // namespace

void record_warnings(clang::DiagnosticsEngine& host) { host.setClient(new warning_recorder{host}); }

void pass_messages::HandleDiagnostic(message_level level, const clang::Diagnostic& message) {
  if (is_showing_errors_)
    last_ = fate::shown;
  else if (level >= message_level::Error)
    last_ = fate::kept;
  else if (level != message_level::Note)
    last_ = !is_quiet_ && is_news(message) ? fate::shown : fate::dropped;
  if (last_ == fate::kept) errors_.emplace_back(level, message);
  if (last_ != fate::shown) return;
  // To colour a line, Clang starts lexing at a place that the preprocessor noted under the file's
  // number. The host's numbers mean other files here, so the printer must do without it.
  const clang::DiagnosticOptions& options = host_.getDiagnosticOpts();
  if (options.ShowColors && !options.VerifyDiagnostics && !std::exchange(has_shown_, true))
    host_.getDiagnosticClient().BeginSourceFile(host_.getLangOpts(), nullptr);
  host_.getDiagnosticClient().HandleDiagnostic(level, message);
}

void pass_messages::show_errors(clang::DiagnosticsEngine& engine, message_level as) {
  is_showing_errors_ = true;
  for (const clang::StoredDiagnostic& each : std::exchange(errors_, {}))
    engine.Report(clang::StoredDiagnostic(std::min(each.getLevel(), as), each.getID(),
                                          each.getMessage(), each.getLocation(), each.getRanges(),
                                          each.getFixIts()));
}

bool pass_messages::is_news(const clang::Diagnostic& message) const {
  if (!has_place(message)) return message.getID() >= clang::diag::DIAG_UPPER_LIMIT;
  return !given_warnings.contains(identity_of(message)) && !is_about_disuse(message) &&
         !is_precompiled_on_host(message);
}

/// The host gave that file's warnings when it precompiled it, but for Falx's own.
bool pass_messages::is_precompiled_on_host(const clang::Diagnostic& message) const {
  if (message.getID() >= clang::diag::DIAG_UPPER_LIMIT) return false;
  const clang::SourceManager& device = message.getSourceManager();
  const clang::SourceManager& host = host_.getSourceManager();
  const auto file = host.getFileManager().getOptionalFileRef(
      device.getFilename(device.getExpansionLoc(message.getLocation())));
  const clang::FileID read = file ? host.translateFile(*file) : clang::FileID{};
  return read.isValid() && host.isLoadedFileID(read);
}

} // namespace falx::compiler
