// The plans that are worth timing on a GPU. The first is the cost model's guess. Each of the others
// differs from it in one respect, since the tuner merges those that win.
#include "jit/core/analyses.hpp"
#include "jit/core/passes.hpp"
#include "jit/gpu/coarsen/coarsen.hpp"
#include "jit/gpu/passes.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>

#include <bit>

namespace falx::jit::gpu {
namespace {

class plan_list {
public:
  explicit plan_list(kernel& subject)
      : subject_(subject), model_(*subject.model.gpu), size_(subject.facts.global_size),
        guess_(coarsen::guess(subject)), plans_{guess_} {
    if (subject.request.demand.factor != 0) return;
    add({});
    // Only code for one size is timed, since other launches cannot be compared.
    if (size_[0] == 0) return;
    survey_accesses();
    if (subject.kind == image::kind::range || can_ungroup(subject)) add_free_shapes();
    if (subject.kind == image::kind::nd_range && !has_free_shapes_) add_grouped_shapes();
    add_others();
  }

  std::vector<plan> take() { return std::move(plans_); }

private:
  std::uint64_t items() const { return size_[0] * size_[1] * size_[2]; }

  /// The most work-items for a thread with which there are still threads for every unit.
  unsigned greatest_factor() const {
    return std::bit_floor(std::clamp<std::uint64_t>(items() / model_.threads_to_keep_busy, 1,
                                                    greatest_coarsening_factor));
  }

  void add(const plan& another) {
    if (!llvm::is_contained(plans_, another)) plans_.push_back(another);
  }

  template <class Part> void vary(Part plan::* part, std::type_identity_t<Part> value) {
    plan varied = guess_;
    varied.*part = value;
    add(varied);
  }

  void survey_accesses() {
    const accesses& memory = accesses_of(subject_);
    for (const access& each : memory.all()) {
      if (!each.type || !each.may_be_in({origin::place::captured, origin::place::unknown}))
        continue;
      touches_global_memory_ = true;
      const auto* stride = llvm::dyn_cast_or_null<llvm::SCEVConstant>(memory.item_stride(each, 0));
      const std::uint64_t bytes = stride ? stride->getAPInt().abs().getLimitedValue() : 0;
      if (bytes % model_.widest_access != 0 && bytes < 4 * model_.widest_access &&
          !each.instruction->isAtomic())
        merging_factor_ =
            std::max<unsigned>(merging_factor_, model_.widest_access >> std::countr_zero(bytes));
    }
  }

  /// A block of up to `threads`, no wider than `widest` or than the range needs.
  void add_shape(coarsening scheme, unsigned factor, unsigned threads, unsigned widest) {
    plan shaped{.scheme = factor > 1 ? scheme : coarsening::none,
                .factor = static_cast<std::uint8_t>(factor),
                .ungrouped = subject_.kind == image::kind::nd_range};
    const unsigned coarsened_axis = scheme == coarsening::rows;
    if (size_[coarsened_axis] < factor * (coarsened_axis == 0 ? subject_.traits.sub_group_size : 1))
      return;
    for (unsigned axis = 0; axis < 3; ++axis) {
      const std::uint64_t length =
          llvm::divideCeil(size_[axis], axis == coarsened_axis ? factor : 1);
      unsigned side = std::min<std::uint64_t>({threads, std::bit_ceil(length),
                                               axis == 0 && items() != size_[0] ? widest : threads,
                                               axis == 2 ? model_.deepest_block : threads});
      while (axis == 0 && side > subject_.traits.sub_group_size && -length % side > length / 8)
        side /= 2;
      shaped.block[axis] = side;
      threads /= side;
    }
    add(shaped);
  }

  void add_free_shapes() {
    const unsigned block = model_.range_block;
    const unsigned lanes = subject_.traits.sub_group_size;
    const unsigned most = greatest_factor();
    const bool has_rows = items() != size_[0];
    if (items() < model_.threads_to_keep_busy) {
      // Small blocks reach more compute units, and share the work out more evenly.
      add_shape(coarsening::none, 1, lanes, lanes);
      return;
    }
    if (merging_factor_ > 1)
      add_shape(coarsening::adjacent, std::min(merging_factor_, most), block, block);
    if (guess_.factor == 1 || subject_.kind == image::kind::range)
      add_shape(coarsening::none, 1, block / 2, block);
    if (has_rows) {
      add_shape(coarsening::none, 1, block, lanes);
      add_shape(coarsening::rows, std::min(4U, most), block / 2, block);
    }
    if (guess_.factor != 4) add_shape(coarsening::strided, std::min(4U, most), block / 2, block);
    if (!has_rows && most == 8 && guess_.factor > 1)
      add_shape(coarsening::strided, most, block / 2, block);
    has_free_shapes_ = true;
  }

  void add_grouped_shapes() {
    if (guess_.scheme != coarsening::packed)
      if (const unsigned factor = coarsen::possible_factor(subject_, coarsening::packed, 4);
          factor > 1)
        add({.scheme = coarsening::packed, .factor = static_cast<std::uint8_t>(factor)});
    for (const coarsening scheme : {coarsening::items, coarsening::groups}) {
      // A smaller block for each group may pay even where groups are few.
      const unsigned most = coarsen::possible_factor(
          subject_, scheme, std::max(greatest_factor(), scheme == coarsening::items ? 2U : 1U));
      // The rivals of a guess are its neighbours.
      for (unsigned factor = 2; factor <= most; factor *= 2)
        if (factor == (scheme == guess_.scheme ? 2 * guess_.factor
                                               : std::max<unsigned>(guess_.factor, 2)) ||
            (scheme == coarsening::items && factor == 4))
          add({.scheme = scheme, .factor = static_cast<std::uint8_t>(factor)});
    }
  }

  void add_others() {
    if (has_loop_to_unroll(subject_))
      for (const unsigned count : {4 * model_.unrolling, 1U}) vary(&plan::unrolling, count);
    if (subject_.body->getInstructionCount() * guess_.factor >= model_.crowded_kernel ||
        !loops_of(subject_).empty())
      for (const std::uint16_t limit : model_.register_limits)
        if (limit != 0) vary(&plan::register_limit, limit);
    if (can_reorder_groups(subject_) && touches_global_memory_ &&
        items() >= model_.threads_to_keep_busy) {
      vary(&plan::alternates, true);
      if (size_[1] >= 256 && size_[0] >= 256) vary(&plan::group_band, 16);
    }
    if (model_.combines_atomics && has_atomics_to_combine(subject_))
      vary(&plan::combines_atomics, true);
    if (has_bank_conflicts(subject_)) vary(&plan::swizzles, true);
  }

  kernel& subject_;
  const gpu_model& model_;
  const std::array<std::uint64_t, 3> size_;
  const plan guess_;
  std::vector<plan> plans_;
  /// With so many neighbouring work-items, some of a thread's accesses merge into the widest.
  unsigned merging_factor_ = 1;
  bool touches_global_memory_ = false;
  bool has_free_shapes_ = false;
};

} // namespace

std::vector<plan> rank_plans(kernel& subject) { return plan_list(subject).take(); }

bool can_combine(const llvm::Instruction& step) {
  using update = llvm::AtomicRMWInst;
  const auto* change = llvm::dyn_cast<update>(&step);
  if (!change || !change->use_empty() || change->getOrdering() != llvm::AtomicOrdering::Monotonic)
    return false;
  const update::BinOp operation = change->getOperation();
  const bool counts = operation == update::Add || operation == update::Sub;
  if (counts && llvm::isa<llvm::ConstantInt>(change->getValOperand())) return true;
  return change->getType()->isIntegerTy(32) && operation != update::Xchg;
}

bool has_atomics_to_combine(kernel& subject) {
  return llvm::any_of(accesses_of(subject).all(),
                      [](const access& each) { return can_combine(*each.instruction); });
}

// A launch decides whether to fold its grid before it knows the block. It counts on one that is at
// least 32 wide, or as wide as the range.
void fix_block(kernel& subject) {
  const auto [x, y, z] = subject.plan.block;
  const unsigned dimensions = subject.image.dimensions;
  const gpu_model& model = *subject.model.gpu;
  const std::uint64_t width = subject.facts.global_size[0];
  const bool fits = x >= (width != 0 && width < 32 ? width : 32) && y >= 1 && z >= 1 &&
                    z <= model.deepest_block && std::uint64_t{x} * y * z <= model.range_block &&
                    (dimensions > 1 || y == 1) && (dimensions > 2 || z == 1);
  if (fits && subject.kind == image::kind::range)
    subject.traits.local_size = subject.facts.shape.local_size = {x, y, z};
  else
    subject.plan.block = {};
}

} // namespace falx::jit::gpu
