// The CPU's target: a kernel becomes an ELF shared object that exports an abi::cpu_kernel.
#include "jit/core/target.hpp"

#include "jit/core/checks.hpp"
#include "jit/core/llvm_passes.hpp"
#include "jit/cpu/architecture.hpp"
#include "jit/cpu/dot_products.hpp"
#include "jit/cpu/item_loops.hpp"
#include "jit/cpu/loop_order.hpp"
#include "jit/cpu/maths.hpp"
#include "jit/cpu/passes.hpp"
#include "jit/cpu/plans.hpp"
#include "jit/cpu/tallies.hpp"
#include "jit/elf/link.hpp"
#include "jit/gpu/passes.hpp"
#include "support/error.hpp"

#include <llvm/Target/TargetMachine.h>

#include <bit>

namespace falx::jit {
namespace cpu {
namespace {

/// Code ported from CUDA counts on this without asking for it.
constexpr unsigned default_sub_group_size = 32;
/// The user cannot see the groups of a looped kernel.
constexpr unsigned looped_sub_group_size = 16;

constexpr std::string_view planning =
    "share-constant-tables,unwrap-indices,prepare-for-vectors,choose-plan,fit-lanes";

/// What a GPU would run comes here in place of `planning`, one work-item at a time.
std::string grid_planning() {
  return concat(gpu::planning_passes, ",lower-grid,function(loop-unroll<O3>),", gpu::late_passes,
                ",fit-lanes");
}

constexpr std::string_view lowering =
    "flatten-short-branches,match-dot-products,unroll-row-walks,put-items-innermost,mark-streams,"
    "keep-tallies,yield-in-waiting-loops,part-overlapping-regions,make-work-item,refill-lanes,"
    "cut-stages,vectorise-stages,make-loops,merge-tallies,lower-single-thread-atomics,"
    "skip-idle-extremes,expand-reciprocal-roots,expand-dot-products,fence-streams,"
    "run-under-checker,outline-stages,dump<loops.ll>,verify,optimise-loops,narrow-masked-accesses,"
    "keep-blends-plain,select-truth-values,widen-masks,probe-stack,bind-library-maths,"
    "split-long-blocks";

llvm::TargetOptions code_options() {
  llvm::TargetOptions options;
  options.AllowFPOpFusion = llvm::FPOpFusion::Standard;
  options.EmitStackSizeSection = true;
  return options;
}

void add_checker(kernel& subject) {
  if (is_checked(subject)) run_under_checker(subject, *subject.body);
}

class cpu_target final : public target {
public:
  explicit cpu_target(const target_options& options)
      : machine_(architecture::make_machine(options.arch, code_options())),
        runs_grid_(options.runs_grid) {}

  std::vector<pass> passes() override {
    using enum changes;
    const auto of_loops = [this](auto step) { return std::bind_front(step, &loops_); };
    return gpu::passes({
        {"limit-private-memory", "Refuses private variables that a CPU's thread cannot hold",
         limit_private_memory, no_code},
        {"share-constant-tables", "Makes one constant of a private array of constants",
         share_constant_tables},
        {"unwrap-indices", "Widens an unsigned `i - 1` that a guard keeps from wrapping",
         unwrap_indices, instructions},
        {"prepare-for-vectors", "Splits a work-item's own vectors, block copies and switches",
         prepare_for_vectors},
        {"fit-lanes", "Changes the plan to the nearest that the kernel allows", fit_lanes, no_code},
        {"flatten-short-branches", "Runs both sides of a short branch that parts lanes",
         flatten_short_branches},
        {"match-dot-products", "Makes one call of a sum of four products of bytes",
         match_dot_products, instructions},
        {"unroll-row-walks", "Unrolls loops in which each work-item walks a row of its own",
         unroll_row_walks},
        {"put-items-innermost", "Lets a whole group take a few iterations of a loop down columns",
         put_items_innermost},
        {"keep-tallies", "Sends atomic updates to a thread's own copy of their array",
         std::bind_front(&tallies::keep, &tallies_)},
        {"yield-in-waiting-loops", "Lets a group's other work-items run while one spins",
         yield_in_waiting_loops},
        {"part-overlapping-regions", "Adds a barrier before code that many stages would each copy",
         part_overlapping_regions, instructions},
        {"mark-streams", "Prefetches arrays, and marks the stores that bypass the caches",
         mark_streams, instructions},
        {"make-work-item", "Copies the body as a function of its place in the launch",
         of_loops(&item_loops::make_work_item)},
        {"refill-lanes", "Gives a lane another work-item when its own has left a long loop",
         of_loops(&item_loops::refill_lanes)},
        {"cut-stages", "Cuts a work-item at its barriers, and places its private variables",
         of_loops(&item_loops::cut_stages)},
        {"vectorise-stages", "Makes each stage run the plan's lanes at once",
         of_loops(&item_loops::vectorise_stages)},
        {"make-loops", "Makes the entry, which loops over groups, stages and vectors",
         of_loops(&item_loops::make_loops)},
        {"merge-tallies",
         "Makes the entry clear its copies first, and add them to their arrays last",
         std::bind_front(&tallies::merge, &tallies_)},
        {"lower-single-thread-atomics", "Makes plain accesses of atomics that no other thread sees",
         lower_single_thread_atomics, instructions},
        {"skip-idle-extremes", "Lets an atomic minimum or maximum that changes nothing only read",
         skip_idle_extremes},
        {"expand-reciprocal-roots", "Computes rsqrt inline", expand_reciprocal_roots, instructions},
        {"expand-dot-products", "Computes such a sum inline where it has stayed scalar",
         expand_dot_products, instructions},
        {"fence-streams", "Makes streamed stores visible before the entry returns", fence_streams,
         instructions},
        {"run-under-checker", "Enters the kernel by way of the runtime, for FALX_CHECK",
         add_checker},
        {"outline-stages", "Makes a function of each stage's loops, if there are many",
         outline_stages},
        {"optimise-loops", "Runs as much of LLVM's optimiser as suits the plan", optimise_loops},
        {"narrow-masked-accesses", "Makes a plain access of one whose mask is a constant prefix",
         narrow_masked_accesses, instructions},
        {"keep-blends-plain", "Stops the back end from making masked stores of blends",
         keep_blends_plain, instructions},
        {"select-truth-values", "Makes a choice between 1 and 0 of a mask's conversion to reals",
         select_truth_values, instructions},
        {"widen-masks", "Lets masks pass between blocks as whole vectors", widen_masks},
        {"probe-stack", "Makes a large frame touch the stack as it grows", probe_stack, no_code},
        {"bind-library-maths", "Makes the maths that is left call the C library",
         bind_library_maths},
    });
  }

  std::string pipeline(const kernel&) override {
    return concat("limit-private-memory,", runs_grid_ ? grid_planning() : std::string(planning),
                  ',', lowering, ",dump<", architecture::dump_suffix(), '>');
  }

  device_model model(const request& wanted) const override {
    return {target::model(wanted).gpu, &architecture::model_for(*machine_)};
  }
  std::vector<plan> rank_plans(kernel& subject) override {
    return runs_grid_ ? gpu::rank_plans(subject) : cpu::rank_plans(subject);
  }

  llvm::TargetMachine& machine() override { return *machine_; }
  bool groups_prefer_contiguous() const override { return !runs_grid_; }
  void define_maths(llvm::Module& module) override {
    define_inline_maths(module, architecture::has_fused_multiply_add(*machine_));
  }

  void choose_sizes(kernel& subject) override {
    const unsigned required = subject.image.required_sub_group_size;
    if (required != 0 && (!std::has_single_bit(required) || required > 64))
      throw error("the CPU has no sub-groups of ", required, " work-items");
    const bool looped = subject.kind == image::kind::looped;
    subject.traits.sub_group_size = required != 0 ? required
                                    : looped      ? looped_sub_group_size
                                                  : default_sub_group_size;
    if (looped) subject.facts.shape.local_size = {subject.traits.sub_group_size, 1, 1};
  }

  std::vector<std::byte> emit(kernel& subject) override {
    if (subject.is_draft) machine_->setOptLevel(llvm::CodeGenOptLevel::None);
    return elf::link_shared_object(generate_code(subject.module, *machine_, output::object),
                                   is_checked(subject));
  }

private:
  std::unique_ptr<llvm::TargetMachine> machine_;
  bool runs_grid_;
  item_loops loops_;
  tallies tallies_;
};

} // namespace
} // namespace cpu

std::unique_ptr<target> make_cpu_target(const target_options& options) {
  return std::make_unique<cpu::cpu_target>(options);
}

} // namespace falx::jit
