// What the shared pipeline asks of a target, and what it hands over.
#pragma once

#include "jit/core/pass.hpp"
#include "jit/model/device_model.hpp"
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

class pass_manager;
class target;

/// A kernel on its way through the JIT. When the target's passes get it:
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
  llvm::Function* body = nullptr;
  const image::contents& image;
  /// The image's, unless the pass ungroup has made this a range kernel.
  image::kind kind;
  const jit::request& request;
  target& destination;
  pass_manager& passes;
  device_model model;
  abi::facts facts;
  abi::hints hints;
  /// The request's, or what choose-plan has chosen. A pass that cannot follow it changes it to what
  /// the pass has done instead.
  jit::plan plan;
  std::vector<jit::plan> other_plans;
  abi::kernel_traits traits;
  /// The threads that a GPU runs in step. A sub-group may be a part of those.
  unsigned warp_size = 0;
  /// It holds inline PTX or NVVM's intrinsics, which may read the grid's ids, synchronise, and
  /// touch any memory.
  bool has_native_code = false;
  /// Its source has a path that does, whether or not the facts leave it.
  bool samples_textures = false;
  /// See jit::drafting.
  bool is_draft = false;
  /// The source allows every maths function to be approximate.
  bool approximates_maths = false;
  /// The name under which the program exports the kernel. A target may change it.
  std::string entry_name;
  /// What passes have printed for falx-opt.
  std::string printed;
};

/// One target serves one compile, on one thread. Other threads may compile at the same time. A
/// failure throws falx::error.
class target {
public:
  virtual ~target() = default;

  /// Its own passes. They may refer to the target.
  virtual std::vector<pass> passes() { return {}; }

  /// What follows the shared passes, as for jit::run.
  virtual std::string pipeline(const kernel&) { return {}; }

  virtual device_model model(const request& wanted) const {
    return model_of(wanted.isa, wanted.options.arch, wanted.options.runs_grid);
  }

  /// For the pass choose-plan: the plans that meet the request's demand and are worth trying, the
  /// most promising first. There is at least one.
  virtual std::vector<plan> rank_plans(kernel&) { return {plan{}}; }

  /// The module starts with the triple and data layout of this, and LLVM's passes take their costs
  /// from it. A pass of the target may switch to another.
  virtual llvm::TargetMachine& machine() = 0;

  /// The value of __falx_groups_prefer_contiguous.
  virtual bool groups_prefer_contiguous() const = 0;

  /// Defines any of the functions of maths.hpp that the module declares, say with link_needed. The
  /// pipeline inlines them. The rest stay calls, for emit to bind.
  virtual void define_maths(llvm::Module&) = 0;

  /// Sets traits.sub_group_size, honouring the image's required size, and for a looped kernel
  /// facts.shape.local_size. The body is inlined and cleaned by now, but no fact is applied yet.
  virtual void choose_sizes(kernel&) = 0;

  /// What urProgramCreateWithBinary takes, once the pipeline has run.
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
