// A thread's own copies of the integers that a kernel only updates, as it does a histogram's.
#pragma once

#include "jit/core/target.hpp"

#include <llvm/IR/Instructions.h>

namespace falx::jit::cpu {

/// The start of one captured array.
struct tally {
  /// Of the pointer, in the closure.
  std::uint32_t offset;
  llvm::AtomicRMWInst::BinOp operation;
  llvm::IntegerType* type;
  /// The most that the copy covers, in whole cache lines.
  std::uint64_t bytes = 0;
  /// No update can reach further.
  bool is_whole = false;
  bool is_updated_in_loop = false;
  /// They stand for the copy, and for how much of it is in use, until there is an entry.
  llvm::GlobalVariable* copy = nullptr;
  llvm::GlobalVariable* extent = nullptr;
};

class tallies {
public:
  static bool suit(kernel&);

  /// In the body, if the plan says so: updates near an array's start go to the copy.
  void keep(kernel&);
  /// In the entry: clears the copies first, and adds them to their arrays last.
  void merge(kernel&);

private:
  std::vector<tally> kept_;
};

} // namespace falx::jit::cpu
