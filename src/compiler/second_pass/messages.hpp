// Shows each warning once, although two passes read most of the source.
#pragma once

#include <memory>

namespace clang {
class CompilerInstance;
class DiagnosticConsumer;
class DiagnosticsEngine;
} // namespace clang

namespace falx::compiler {

/// From now on, remembers where the host's pass gives warnings.
void record_warnings(clang::DiagnosticsEngine& host);

/// For the device pass: hands `host` every error, and the warnings that it has not given itself.
std::unique_ptr<clang::DiagnosticConsumer> new_messages_for(clang::CompilerInstance& host);

} // namespace falx::compiler
