// What the shared pipeline asks of a target, and what it hands over.
#pragma once

#include "jit/request.hpp"

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace llvm {
class Function;
class Module;
class TargetMachine;
} // namespace llvm

namespace falx::jit {

/// A kernel on its way through the JIT. When a target gets to emit it:
///
/// - `body` is `void(ptr launch_block, ptr closure)`, runs one work-item, and is the only function
///   defined in `module`. Both arguments are read-only and alias nothing else. Every pointer is in
///   address space 0, and the only variables are constants.
/// - It calls only LLVM intrinsics, the built-ins of builtins.hpp and the functions of maths.hpp.
///   Barriers, shuffles and ballots stand where the source had them: unrolled perhaps, never
///   threaded or unswitched.
/// - Atomics are LLVM's own, with the scopes of builtins.hpp.
/// - The facts are applied: known sizes are constants, and ids carry their ranges.
/// - It is simplified, but no loop is vectorised or partly unrolled.
struct kernel {
  llvm::Module& module;
  llvm::Function* body;
  const image::contents& image;
  abi::facts facts;
  abi::kernel_traits traits;
  /// The name under which the program exports the kernel. A target may change it.
  std::string entry_name;
  /// Where dump() writes, up to the suffix; empty unless FALX_DUMP is set.
  std::string dump_prefix;
};

/// One target serves one compile, on one thread. Other threads may compile at the same time. A
/// failure throws falx::error.
class target {
public:
  virtual ~target() = default;

  /// The module takes its triple and data layout from this.
  virtual llvm::TargetMachine& machine() = 0;

  /// The value of __falx_groups_prefer_contiguous.
  virtual bool groups_prefer_contiguous() const = 0;

  /// Defines any of the functions of maths.hpp that the module declares, say with link_needed. The
  /// pipeline inlines them. The rest stay calls, for emit to bind.
  virtual void define_maths(llvm::Module&) = 0;

  /// Sets traits.sub_group_size, honouring the image's required size, and for a looped kernel
  /// facts.shape.local_size. The body is inlined and cleaned by now, but no fact is applied yet.
  virtual void choose_sizes(kernel&) = 0;

  /// What urProgramCreateWithBinary takes.
  virtual std::vector<std::byte> emit(kernel&) = 0;
};

std::unique_ptr<target> make_amdgpu_target(const target_options&);
std::unique_ptr<target> make_cpu_target(const target_options&);
std::unique_ptr<target> make_nvptx_target(const target_options&);
std::unique_ptr<target> make_spirv_target(const target_options&);

/// Under FALX_DUMP, saves the module as it stands, or other text. A suffix is as in "vector.ll".
void dump(const kernel&, std::string_view suffix);
void dump(const kernel&, std::string_view suffix, std::string_view text);

} // namespace falx::jit
