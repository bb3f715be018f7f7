#pragma once

#include "jit/gpu/coarsen/coarsen.hpp"
#include "jit/gpu/coarsen/copies.hpp"

namespace falx::jit::gpu::coarsen {

/// A copy of a kernel's body, made ready for a plan and analysed. Unless it is committed, the
/// kernel stays as it was.
class draft {
public:
  draft(kernel&, coarsening scheme, unsigned factor);
  draft(const draft&) = delete;
  draft& operator=(const draft&) = delete;
  ~draft();

  coarsen::copies& copies() { return *copies_; }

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
  coarsening scheme_;
  unsigned factor_;
  llvm::Function* body_;
  llvm::Instruction* number_;
  std::array<std::uint32_t, 3> block_size_;
  bool has_bound_ = false;
  /// The body as it was with its guards, for the threads in which some copy fails one.
  llvm::Function* guarded_ = nullptr;
  std::vector<guard> guards_;
  std::optional<coarsen::copies> copies_;
};

/// The axis along which coarsening::items cuts a group: the slowest that is longer than 1.
unsigned outermost_axis(const std::array<std::uint32_t, 3>& local_size);

} // namespace falx::jit::gpu::coarsen
