#include "compiler/second_pass/messages.hpp"

#include "support/text.hpp"

#include <clang/Basic/Diagnostic.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/ADT/StringSet.h>

namespace falx::compiler {
namespace {

using message_level = clang::DiagnosticsEngine::Level;

llvm::StringSet<> host_warnings;

bool has_place(const clang::Diagnostic& message) {
  return message.getLocation().isValid() && message.hasSourceManager();
}

std::string identity_of(const clang::Diagnostic& message) {
  return concat(message.getID(), ' ',
                message.getLocation().printToString(message.getSourceManager()));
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
      host_warnings.insert(identity_of(message));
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

class news_filter final : public clang::DiagnosticConsumer {
public:
  explicit news_filter(clang::CompilerInstance& host) : host_(host) {}

  void HandleDiagnostic(message_level level, const clang::Diagnostic& message) override {
    if (level != message_level::Note) is_shown_ = level >= message_level::Error || is_news(message);
    if (is_shown_) host_.getDiagnosticClient().HandleDiagnostic(level, message);
  }

private:
  bool is_news(const clang::Diagnostic& message) const {
    // Falx's own come from only one of the passes.
    if (message.getID() >= clang::diag::DIAG_UPPER_LIMIT) return true;
    return has_place(message) && !host_warnings.contains(identity_of(message)) &&
           !is_about_disuse(message) && !is_precompiled_on_host(message);
  }

  /// What the device does not use, the host may.
  static bool is_about_disuse(const clang::Diagnostic& message) {
    const llvm::StringRef group =
        message.getDiags()->getDiagnosticIDs()->getWarningOptionForDiag(message.getID());
    return (group.starts_with("unused") || group.starts_with("unneeded")) &&
           !llvm::is_contained({"unused-comparison", "unused-result", "unused-value"}, group);
  }

  /// The host gave that file's warnings when it precompiled it.
  bool is_precompiled_on_host(const clang::Diagnostic& message) const {
    const clang::SourceManager& device = message.getSourceManager();
    const clang::SourceManager& host = host_.getSourceManager();
    const auto file = host.getFileManager().getOptionalFileRef(
        device.getFilename(device.getExpansionLoc(message.getLocation())));
    const clang::FileID read = file ? host.translateFile(*file) : clang::FileID{};
    return read.isValid() && host.isLoadedFileID(read);
  }

  clang::CompilerInstance& host_;
  bool is_shown_ = true;
};

} // namespace

void record_warnings(clang::DiagnosticsEngine& host) { host.setClient(new warning_recorder{host}); }

std::unique_ptr<clang::DiagnosticConsumer> new_messages_for(clang::CompilerInstance& host) {
  return std::make_unique<news_filter>(host);
}

} // namespace falx::compiler
