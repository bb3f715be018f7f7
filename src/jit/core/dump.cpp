#include "jit/core/target.hpp"
#include "support/log.hpp"

#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/raw_ostream.h>

namespace falx::jit {

void dump(const kernel& subject, std::string_view suffix, std::string_view text) {
  if (subject.dump_prefix.empty()) return;
  const std::string path = concat(subject.dump_prefix, '.', suffix);
  llvm::Error failure = llvm::writeToOutput(path, [&](llvm::raw_ostream& file) {
    file << text;
    return llvm::Error::success();
  });
  if (failure) log::warn("FALX_DUMP: cannot write ", llvm::toString(std::move(failure)));
}

void dump(const kernel& subject, std::string_view suffix) {
  if (subject.dump_prefix.empty()) return;
  std::string text;
  llvm::raw_string_ostream(text) << subject.module;
  dump(subject, suffix, text);
}

} // namespace falx::jit
