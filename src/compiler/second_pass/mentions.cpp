#include "compiler/second_pass/mentions.hpp"

#include "compiler/second_pass/invocation.hpp"
#include "support/target_pass.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/Preprocessor.h>

namespace falx::compiler {
namespace {

/// Every way of testing a macro looks its name up, while not all of them reach a PPCallbacks.
bool was_looked_up(clang::CompilerInstance& pass, llvm::StringRef name) {
  const clang::IdentifierTable& names = pass.getPreprocessor().getIdentifierTable();
  return names.find(name) != names.end();
}

bool stands_in_own_text(clang::CompilerInstance& pass, llvm::StringRef name) {
  const clang::SourceManager& sources = pass.getSourceManager();
  const llvm::StringRef compilers_own = pass.getHeaderSearchOpts().ResourceDir;
  for (unsigned index = 1; index < sources.local_sloc_entry_size(); ++index) {
    const clang::SrcMgr::SLocEntry& entry = sources.getLocalSLocEntry(index);
    if (!entry.isFile()) continue;
    const llvm::StringRef path = entry.getFile().getName();
    const bool is_standard = clang::SrcMgr::isSystem(entry.getFile().getFileCharacteristic()) &&
                             (path.contains("/c++/") || path.starts_with(compilers_own));
    const auto text = entry.getFile().getContentCache().getBufferDataIfLoaded();
    if (!is_standard && text && path != "<built-in>" && text->contains(name)) return true;
  }
  return false;
}

} // namespace

bool mentions_device_macro(clang::CompilerInstance& pass) {
  return was_looked_up(pass, device_macro);
}

std::uint8_t mentioned_families(clang::CompilerInstance& pass) {
  std::uint8_t mentioned = 0;
  for (const family each : families)
    for (const llvm::StringRef macro : macros_that_tell(each))
      if (was_looked_up(pass, macro) && stands_in_own_text(pass, macro)) mentioned |= bit_of(each);
  return mentioned;
}

} // namespace falx::compiler
