// What the IR half learns from the host's module, and what it leaves there in place of built-ins.
#pragma once

#include "compiler/diagnostics.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <string>
#include <vector>

namespace llvm {
class Constant;
class GlobalValue;
class Module;
} // namespace llvm

namespace falx::compiler {

struct sycl_attribute {
  std::string name;
  std::vector<std::uint64_t> values;
  source_place place;
};

struct host_facts {
  struct note {
    llvm::StringRef text;
    source_place place;
  };
  using annotated = llvm::MapVector<llvm::GlobalValue*, note>;

  annotated kernels;
  annotated captures;
  annotated kernel_names;
  llvm::SetVector<llvm::GlobalValue*> externals;
  llvm::MapVector<llvm::GlobalValue*, std::vector<sycl_attribute>> attributes;
  /// Tells this file from every other that one program could link.
  std::string file_mark;
};

/// Reads Falx's annotations and removes them, since they keep their functions alive.
host_facts take_host_facts(llvm::Module& host);

/// Folds __falx_is_device to false, and defines the other built-ins as failures.
void settle_host_builtins(llvm::Module& host);

/// The host's function or variable for one that may be the device pass's.
/// If the host's module lacks it, it is added.
llvm::GlobalValue& counterpart_in(llvm::Module& host, llvm::GlobalValue& value);

/// Notes that Clang tracks source locations only for the plugin's messages.
void claim_host_locations();
bool host_locations_are_ours();

llvm::Constant* make_string(llvm::Module& module, llvm::StringRef text);

/// The demangled name; of a function, without its return type and parameters.
std::string readable_name(const llvm::GlobalValue& value);

} // namespace falx::compiler
