#include "jit/core/target.hpp"
#include "support/files.hpp"

#include <llvm/IR/Module.h>
#include <llvm/Support/raw_ostream.h>

namespace falx::jit {

void dump(const kernel& subject, std::string_view suffix, std::string_view text) {
  if (subject.request.dump_prefix.empty()) return;
  write_or_warn("FALX_DUMP", concat(subject.request.dump_prefix, '.', suffix), text);
}

void dump(const kernel& subject, std::string_view suffix) {
  if (subject.request.dump_prefix.empty()) return;
  std::string text;
  llvm::raw_string_ostream(text) << subject.module;
  dump(subject, suffix, text);
}

} // namespace falx::jit
