#pragma once

#include "compiler/ir/host.hpp"
#include "image/image.hpp"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/Module.h>

#include <memory>

namespace falx::compiler {

/// A kernel or a SYCL_EXTERNAL function, with all that it reaches, in a module of its own.
struct device_code {
  /// Something that the module declares, and that another image or the launch supplies.
  struct import {
    image::symbol_kind kind;
    llvm::GlobalValue* on_host;
  };

  std::unique_ptr<llvm::Module> module;
  llvm::Function* root;
  llvm::StringMap<import> imports;
  /// Its inline assembly is PTX, and it may call NVVM's intrinsics.
  bool may_hold_ptx = false;
};

/// Stands for every function in a virtual table.
inline constexpr llvm::StringLiteral virtual_function_placeholder = "falx.virtual";

/// Copies the function `root`, as `name`, and whatever it uses once it is cleaned for a device.
device_code outline(llvm::GlobalValue& root, llvm::StringRef name, const host_facts& facts);

/// Deletes what the root no longer reaches.
void remove_unused(device_code& code);

/// Calls `visit` for each global value that `user` mentions, directly or in a constant expression.
void each_global_operand(llvm::User& user, llvm::function_ref<void(llvm::GlobalValue&)> visit);

} // namespace falx::compiler
