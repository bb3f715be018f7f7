// The JIT's entry point for falx-opt, which runs single passes. This header needs no LLVM.
#pragma once

#include "jit/request.hpp"

namespace falx::jit {

struct experiment {
  /// Its image needs no bitcode.
  jit::request request;
  /// What earlier passes would have found.
  abi::kernel_traits traits;
  std::string file_name;
  /// A module, as text. It need not declare the built-ins. The body is its __falx_body, or is made
  /// of its __falx_entry, or else is the first function that it defines.
  std::string source;
  /// As for jit::run.
  std::string pipeline;
  /// Give the target's code in place of the IR.
  bool emits = false;
  /// Only list the passes of all targets, a line each: the name, a tab and what it does.
  bool lists = false;
};

/// `output` is what the passes print, then the IR, the plans and the traits. After a failure it is
/// the cause.
using workbench_entry_point = bool(const experiment&, std::string& output) noexcept;

inline constexpr const char* workbench_entry_point_name = "falx_jit_experiment";

} // namespace falx::jit
