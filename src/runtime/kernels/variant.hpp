#pragma once

#include "abi/reports.hpp"
#include "cache/key.hpp"
#include "jit/plan.hpp"
#include "runtime/kernels/signature.hpp"
#include "runtime/kernels/steadiness.hpp"

namespace falx::runtime {

class tuner;

/// Code that a device has loaded. It never changes.
struct loaded_code {
  ur::program program;
  ur::kernel kernel;
  abi::kernel_traits traits;
  bool folded_grid = false;
  /// With the registers that the code takes.
  std::size_t max_group_size = 0;
  /// For a range kernel that runs as a grid.
  std::size_t best_group_size = 0;
  /// How many groups a looped kernel gets at most.
  std::size_t resident_groups = 0;
  abi::report_buffer* report = nullptr;
  /// Kept only for FALX_PROFILE.
  std::uint32_t registers = 0;
  std::size_t private_bytes = 0;

  /// As in jit::compiled_kernel.
  jit::plan plan;
  std::vector<jit::plan> other_plans;
  bool is_draft = false;
  /// Of the machine code.
  cache::key digest{};
};

/// A kind of launch, and the best code that there is for it so far.
struct variant {
  /// A steady one has a `base`, the variant whose launches kept their values.
  explicit variant(conditions assumed, const variant* base = nullptr);
  ~variant();

  const conditions assumes;
  /// Launches prefer it to one that is not.
  const bool is_steady;
  /// So many of its fixed fields are not there for being steady.
  const std::size_t base_fields;

  /// Until its own is ready, that of a variant which assumes less.
  std::atomic<const loaded_code*> best;
  std::atomic<bool> has_own_code = false;
  std::atomic<bool> was_used = false;

  steadiness watch;
  /// Null unless its plan is still open.
  std::unique_ptr<tuner> tuning;
  variant* older = nullptr;
};

} // namespace falx::runtime
