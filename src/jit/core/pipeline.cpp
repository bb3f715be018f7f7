// The table of the passes that all targets share, and the order in which they run.
#include "jit/core/pipeline.hpp"

#include "jit/core/bitcode.hpp"
#include "jit/core/checks.hpp"
#include "jit/core/compilation.hpp"
#include "jit/core/passes.hpp"
#include "jit/core/visits.hpp"
#include "jit/spmd/control_flow.hpp"

namespace falx::jit {
namespace {

// The shared passes, in three parts. After the first, nothing changes how a GPU rounds.
constexpr std::string_view settling =
    "link-device-library,mark-looped-items,inline-all,read-global-addresses,"
    "allocate-group-variables,keep-null-accesses,copy-written-closure,tidy,"
    "lower-warp-operations,lower-texture-units,"
    "lower-work-group-scope,forward-closure-copies,simplify-maths,settle-arithmetic";
constexpr std::string_view specialising =
    "note-relaxed-arithmetic,lower-reports,define-maths,lower-atomic-calls,add-checks,"
    "enter-sub-group-loops-together,"
    "allocate-local-memory,align-local-accessors,ungroup,choose-sizes,lower-index-space,"
    "drop-idle-barriers,lower-queries,apply-closure-facts,keep-poison-accesses,separate-memory,"
    "simplify,report-null-accesses,align-private-memory,"
    // Unrolling has freed more pointers from private arrays, and brought barriers together.
    "drop-idle-barriers,apply-closure-facts,separate-memory";
constexpr std::string_view checking =
    "forget-types,find-steering-fields,check-resolved,verify,dump<ll>";

constexpr std::string_view tidying =
    "function(simplifycfg,early-cse,instcombine<no-verify-fixpoint>,sroa<modify-cfg>,lower-expect,"
    "lower-constant-intrinsics,early-cse<memssa>,simplifycfg),globaldce";

// LLVM's usual simplification, less what copies paths through the code: jump threading and
// unswitching would part work-items that the source keeps together. Partial redundancy elimination
// would hide uniform values behind phis.
constexpr std::string_view simplification =
    "function(correlated-propagation,instcombine<no-verify-fixpoint>,simplifycfg,reassociate,"
    "loop-mssa(loop-instsimplify,loop-simplifycfg,licm<no-allowspeculation>,loop-rotate,licm),"
    "simplifycfg,instcombine<no-verify-fixpoint>,loop(indvars,loop-deletion,loop-unroll-full),"
    "sroa<modify-cfg>,gvn<no-pre>,sccp,bdce,instcombine<no-verify-fixpoint>,correlated-propagation,"
    "memcpyopt,dse,adce,loop-mssa(licm),simplifycfg,infer-alignment,"
    "instcombine<no-verify-fixpoint>),globaldce";

void settle_sizes(kernel& subject) {
  subject.destination.choose_sizes(subject);
  subject.traits.local_size = subject.facts.shape.local_size;
}

void choose_plan(kernel& subject) {
  if (subject.request.plan) return;
  const std::vector<plan> ranked = subject.destination.rank_plans(subject);
  subject.plan = ranked.front();
  subject.other_plans.assign(ranked.begin() + 1, ranked.end());
}

footprint find_footprint(kernel& subject) {
  if (subject.kind == image::kind::looped && !expose_visits(subject)) return {};
  run(subject, concat(settling, ',', specialising));
  return survey(subject);
}

} // namespace

std::vector<pass> shared_passes() {
  using enum changes;
  return {
      {"link-device-library", "Binds maths, and links what the common device library defines",
       link_device_library},
      {"mark-looped-items", "Marks where a looped kernel starts each of the user's work-items",
       mark_looped_items},
      {"inline-all", "Leaves the body the only function", inline_everything},
      {"read-global-addresses", "Takes the addresses of device_globals from the closure",
       read_global_addresses},
      {"allocate-group-variables", "Gives each work_group_static its local memory",
       allocate_group_variables},
      {"keep-null-accesses", "Stops LLVM from removing accesses through null pointers",
       keep_null_accesses, instructions},
      {"copy-written-closure", "Gives each work-item its own members, if it writes one",
       copy_written_closure, instructions},
      {"tidy", "Cleans up after inlining, so that constant arguments are constants",
       [](kernel& subject) { run(subject, tidying); }},
      {"lower-warp-operations",
       "Lowers the built-ins for parts of a sub-group and for matrix units", lower_warp_operations},
      {"lower-texture-units", "Lowers the built-ins for textures and surfaces",
       lower_texture_units},
      {"lower-work-group-scope", "Makes a hierarchical kernel's group code act once",
       lower_work_group_scope},
      {"forward-closure-copies", "Reads captures where they lie, not from a private copy",
       forward_closure_copies, instructions},
      {"settle-arithmetic", "Takes fast maths' liberties once, so that all variants round alike",
       settle_arithmetic, instructions},
      {"note-relaxed-arithmetic", "Tells the runtime that other facts may give other bits",
       note_relaxed_arithmetic, no_code},
      {"simplify-maths", "Replaces powers that have a cheaper, exact form", simplify_maths,
       instructions},
      {"lower-reports", "Turns printf, assertions and traps into reports", lower_reports},
      {"define-maths", "Inlines the target's maths and the code of reports", define_maths},
      {"lower-atomic-calls", "Turns the atomic built-ins into LLVM's atomics", lower_atomic_calls,
       instructions},
      {"add-checks", "Checks accesses and barriers, for FALX_CHECK", add_checks},
      {"enter-sub-group-loops-together", "Puts a barrier before a loop of sub-group barriers",
       enter_sub_group_loops_together},
      {"allocate-local-memory", "Lays out a group's variables", allocate_local_memory,
       instructions},
      {"align-local-accessors", "Aligns their start beyond what targets give",
       align_local_accessors, instructions},
      {"ungroup", "Makes a range kernel of one whose groups mean nothing, if the plan says so",
       ungroup},
      {"choose-sizes", "Lets the target size sub-groups and a looped kernel's groups", settle_sizes,
       no_code},
      {"lower-index-space", "Reduces ids and sizes, and applies the facts of the shape",
       lower_index_space, instructions},
      {"drop-idle-barriers", "Removes barriers that order nothing", drop_idle_barriers,
       instructions},
      {"lower-queries", "Answers what a kernel asks of its device and launch", lower_queries,
       instructions},
      {"apply-closure-facts", "Folds known fields, and states pointers' alignment",
       apply_closure_facts, instructions},
      {"keep-poison-accesses", "Keeps the accesses whose addresses those facts make poison",
       keep_poison_accesses, instructions},
      {"separate-memory", "Tells LLVM which accesses cannot overlap", separate_memory,
       instructions},
      {"simplify", "Runs LLVM's simplification, without copying paths",
       [](kernel& subject) { run(subject, simplification); }},
      {"report-null-accesses", "Warns of the kept accesses that are left", report_null_accesses},
      {"align-private-memory", "Aligns variables beyond what targets give", align_private_memory,
       instructions},
      {"forget-types", "Lets memory change its type where barriers will be removed", forget_types,
       instructions},
      {"find-steering-fields", "Finds the fields whose values the code would gain from",
       find_steering_fields, no_code},
      {"check-resolved", "Refuses what no target defines", check_resolved, no_code},
      {"shared-passes", "Runs the passes above, as every compile does",
       [](kernel& subject) { run(subject, concat(settling, ',', specialising, ',', checking)); }},
      {"target-passes", "Runs the target's own list",
       [](kernel& subject) { run(subject, subject.destination.pipeline(subject)); }},
      {"choose-plan", "Takes the target's best plan, unless one is given", choose_plan},
      {"canonical-flow", "Gives the body one return, and its loops their simplest form",
       [](kernel& subject) { const spmd::control_flow reshaped(*subject.body); }},
      {"split-long-blocks", "Cuts blocks that would take long to generate code for",
       split_long_blocks},
      {"print-accesses", "Prints each access's origins, strides and bounds", print_accesses,
       no_code},
      {"print-divergence", "Prints what differs between neighbouring work-items", print_divergence,
       no_code},
      {"print-lockstep", "Prints the order in which lanes visit blocks", print_lockstep},
      {"print-barrier-regions", "Prints how values pass from one barrier to the next",
       print_barrier_regions},
  };
}

compiled_kernel compile(const request& wanted, target& destination) {
  compilation job(wanted, destination, [&](llvm::LLVMContext& context) {
    context.setDiscardValueNames(wanted.dump_prefix.empty());
    return wanted.parts.empty() ? read_module(wanted.image->bitcode, context)
                                : std::make_unique<llvm::Module>("fused", context);
  });
  kernel& subject = job.subject();
  if (wanted.parts.empty()) {
    link_program(subject.module, wanted);
    subject.body = &make_body(subject.module, subject.image);
    if (wanted.surveys) return {find_footprint(subject).encode()};
    run(subject, "shared-passes,target-passes");
  } else {
    fuse_parts(subject, settling);
    run(subject, concat("tidy,", specialising, ',', checking, ",target-passes"));
  }
  pass_clock& clock = subject.passes.clock();
  clock.enter("generating code");
  std::vector<std::byte> code = destination.emit(subject);
  clock.leave();
  dump(subject, "times", clock.report());
  job.check_diagnostics();
  std::erase(subject.other_plans, subject.plan);
  return {std::move(code), subject.entry_name,  subject.traits,
          subject.plan,    subject.other_plans, subject.is_draft};
}

} // namespace falx::jit
