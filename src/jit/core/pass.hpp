// Named passes, and running lists of them.
#pragma once

#include <functional>
#include <string_view>

namespace falx::jit {

struct kernel;

/// What a pass may change, and so which cached analyses outlive it.
enum class changes {
  anything,
  /// It leaves the functions, their blocks and the edges between those as they are.
  instructions,
  /// At most the traits, the plan and metadata that no analysis reads.
  no_code,
};

struct pass {
  /// Lower case with hyphens. It is none of LLVM's, and means the same for every target.
  std::string_view name;
  /// One line, for falx-opt --list.
  std::string_view summary;
  /// A failure throws falx::error.
  std::function<void(kernel&)> run;
  jit::changes changes = changes::anything;
};

/// Runs steps that are separated by commas. A step is one of:
/// - a pass, shared or the target's own;
/// - `verify`, which throws unless the module is valid;
/// - `dump<SUFFIX>`, which saves the module under FALX_DUMP;
/// - LLVM's passes, written as for `opt -passes=`. The loop and SLP vectorisers are part of
///   `default<O3>` unless the module is for a GPU.
///
/// A pass may call it, which forgets the cached analyses.
void run(kernel&, std::string_view pipeline);

} // namespace falx::jit
