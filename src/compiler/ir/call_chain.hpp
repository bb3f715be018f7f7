// Says where an instruction of a kernel stands in the source, and how the kernel got there.
#pragma once

#include "compiler/diagnostics.hpp"

#include <llvm/ADT/MapVector.h>

#include <string_view>
#include <vector>

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace falx::compiler {

/// Whether the instruction comes from a system header.
bool is_library_code(const llvm::Instruction& instruction);

/// The functions that a root reaches by direct calls, each with one call that leads to it.
class call_tree {
public:
  explicit call_tree(llvm::Function& root);

  auto functions() const { return llvm::make_first_range(callers_); }

  /// A message at the user's line nearest to `instruction`, with the calls above it as notes.
  void blame(const llvm::Instruction& instruction, severity level, std::string_view message) const;

  /// Where that message would stand.
  source_place blamed_place(const llvm::Instruction& instruction) const;

private:
  struct frame;
  /// Innermost first.
  std::vector<frame> frames_of(const llvm::Instruction& instruction) const;

  llvm::MapVector<llvm::Function*, const llvm::Instruction*> callers_;
};

} // namespace falx::compiler
