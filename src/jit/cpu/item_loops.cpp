#include "jit/cpu/item_loops.hpp"

#include "jit/core/analyses.hpp"
#include "jit/cpu/entry.hpp"
#include "jit/cpu/lanes.hpp"
#include "jit/cpu/plans.hpp"
#include "jit/cpu/refill.hpp"
#include "jit/cpu/vector/vectorise.hpp"
#include "support/log.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/Module.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

/// A larger stage has only its masked form, which halves the time to compile it.
constexpr unsigned largest_stage_in_two_forms = 400;

/// In lanes. A gather is as quick as shorter accesses.
constexpr unsigned shortest_segment = 4;

/// As abi::cpu_kernel::item_cost.
std::uint64_t item_cost(const Function& body) {
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
  FindFunctionBackedges(body, back_edges);
  return back_edges.empty() ? body.getInstructionCount() : 0;
}

void erase_all_but_body(kernel& subject) {
  forget_analyses(subject);
  SmallVector<Function*> others;
  for (Function& function : subject.module)
    if (!function.isDeclaration() && &function != subject.body) others.push_back(&function);
  for (Function* function : others) function->dropAllReferences();
  for (Function* function : others) function->eraseFromParent();
}

void add_vector_forms(stage& part, const kernel& subject) {
  const item_layout layout(subject, subject.plan);
  const cpu_model& model = *subject.model.cpu;
  const auto shape_of = [&](const Argument& given) {
    return shape_across_lanes(parameter_of(given), layout);
  };
  const bool has_long_rows = layout.row_length() >= model.shortest_permuted_row;
  const unsigned width = layout.local_size[0];
  const bool has_segments = layout.flat && !subject.is_draft && isPowerOf2_32(width) &&
                            width >= shortest_segment && width < layout.lanes;
  const auto form = [&](bool masked) {
    return &vectorise(*part.scalar,
                      {subject.plan, model, !subject.is_draft, has_long_rows && !subject.is_draft,
                       has_segments ? width : 0, shape_of, masked});
  };
  const bool always_full = layout.vectors_are_full() || part.refills;
  if (always_full ||
      (!subject.is_draft && part.scalar->getInstructionCount() <= largest_stage_in_two_forms))
    part.full = form(false);
  if (!always_full) part.masked = form(true);
}

} // namespace

void item_loops::make_work_item(kernel& subject) {
  item_ = &cpu::make_work_item(*subject.body, {subject, subject.plan});
}

void item_loops::refill_lanes(kernel& subject) {
  if (!item_) throw error("make-work-item must run before refill-lanes");
  if (subject.plan.refills)
    subject.plan.refills = refill_in_long_loop(*item_, {subject, subject.plan});
}

void item_loops::cut_stages(kernel& subject) {
  if (!item_) throw error("make-work-item must run before cut-stages");
  staged_ = cut_into_stages(*item_, {subject, subject.plan});
  staged_.stages[0].refills = subject.plan.refills;
  if (subject.plan.lanes == 1)
    for (stage& each : staged_.stages) each.full = each.scalar;
}

void item_loops::vectorise_stages(kernel& subject) {
  if (staged_.stages.empty()) throw error("cut-stages must run before vectorise-stages");
  if (subject.plan.lanes == 1) return;
  if (staged_.stages.size() > 1) run(subject, "function(fix-irreducible)");
  try {
    for (stage& each : staged_.stages) add_vector_forms(each, subject);
    log::note(log::topic::jit, subject.image.display_name, " runs ", subject.plan.lanes,
              " work-items at once");
  } catch (const obstacle& reason) {
    note_obstacle(subject, reason);
    erase_all_but_body(subject);
    subject.plan = in_one_lane(subject.plan);
    subject.other_plans.clear();
    subject.is_draft = false;
    make_work_item(subject);
    cut_stages(subject);
  }
}

void item_loops::make_loops(kernel& subject) {
  if (staged_.stages.empty() || (!staged_.stages[0].full && !staged_.stages[0].masked))
    throw error("vectorise-stages must run before make-loops");
  const item_layout layout(subject, subject.plan);
  // Profilers and debuggers show this name.
  Function& entry =
      make_entry(staged_, layout, *subject.model.cpu, "kernel " + subject.image.display_name);
  entry.setSubprogram(item_->getSubprogram());
  export_kernel(entry, staged_, layout, item_cost(*subject.body), subject.entry_name);
  subject.body = &entry;
  erase_all_but_body(subject);
  *this = {};
}

} // namespace falx::jit::cpu
