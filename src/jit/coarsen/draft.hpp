#pragma once

#include "jit/coarsen/coarsen.hpp"
#include "jit/coarsen/copies.hpp"

namespace falx::jit::coarsen {

/// A copy of a kernel's body, made ready for a plan and analysed. Unless it is committed, the
/// kernel stays as it was.
class draft {
public:
  draft(kernel&, plan);
  draft(const draft&) = delete;
  draft& operator=(const draft&) = delete;
  ~draft();

  const coarsen::copies& copies() const { return *copies_; }

  /// copies().can_interleave() must hold.
  void commit();

private:
  /// A test at the kernel's start that, when it fails, leaves the work-item nothing to do.
  struct guard {
    llvm::BasicBlock* block;
    llvm::Value* condition;
    bool passes_on;
  };

  void renumber_range();
  void renumber_groups();
  void renumber_items();
  void add_bound(llvm::Value* condition);
  void lift_guards();
  void predicate_small_regions();
  llvm::BasicBlock* add_fallback();

  kernel& subject_;
  plan plan_;
  llvm::Function* body_;
  llvm::Instruction* number_;
  std::array<std::uint32_t, 3> block_size_;
  bool has_bound_ = false;
  /// The body as it was with its guards, for the threads in which some copy fails one.
  llvm::Function* guarded_ = nullptr;
  std::vector<guard> guards_;
  std::optional<coarsen::copies> copies_;
};

/// The axis along which scheme::items cuts a group: the slowest that is longer than 1.
unsigned outermost_axis(const std::array<std::uint32_t, 3>& local_size);

} // namespace falx::jit::coarsen
