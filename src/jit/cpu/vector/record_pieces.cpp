#include "jit/cpu/vector/record_pieces.hpp"

#include "jit/core/loop_facts.hpp"
#include "jit/cpu/vector/address_paths.hpp"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/ValueTracking.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

using record_member = record_piece::member;

/// Gathers the accesses that lie a constant distance from a first one, and can move to each other.
class record_finder {
public:
  explicit record_finder(spmd::control_flow& flow)
      : known_(flow.function(), flow.dominators(), flow.loops()) {}

  /// `writers` are the earlier stores that have still to be made.
  SmallVector<record_member> starting_at(Instruction& first, SmallVector<Instruction*> writers,
                                         function_ref<bool(Instruction&)> is_free) {
    constexpr unsigned most_passed = 96;
    SmallVector<record_member> found{{&first, 0}};
    if (isa<StoreInst>(first)) writers.clear();
    unsigned passed = 0;
    for (Instruction* next = first.getNextNode(); next && passed < most_passed;
         next = next->getNextNode()) {
      if (!next->mayReadOrWriteMemory() || is_prefetch(*next)) continue;
      ++passed;
      if (!isa<LoadInst, StoreInst>(next) || !has_vector_form(*next)) break;
      const auto meets = [&](Instruction* other) { return may_overlap(*other, *next); };
      if (isa<StoreInst>(first) &&
          any_of(found, [&](const record_member& each) { return meets(each.access); }))
        break;
      if (next->getOpcode() == first.getOpcode() && is_free(*next))
        if (const auto offset = distance(first, *next); offset && none_of(writers, meets))
          found.push_back({next, *offset});
      if (isa<LoadInst>(first) && isa<StoreInst>(next)) writers.push_back(next);
    }
    return found;
  }

private:
  std::optional<std::int64_t> distance(Instruction& from, Instruction& to) {
    const std::optional<APInt> bytes = known_.evolution.computeConstantDifference(
        known_.evolution.getSCEV(getLoadStorePointerOperand(&to)),
        known_.evolution.getSCEV(getLoadStorePointerOperand(&from)));
    return bytes && bytes->isSignedIntN(32) ? std::optional(bytes->getSExtValue()) : std::nullopt;
  }

  /// Within one work-item. Two that overlap with nothing in between would race.
  bool may_overlap(Instruction& one, Instruction& other) {
    if (const auto bytes = distance(one, other))
      return *bytes < size_of(one) && -*bytes < size_of(other);
    const Value* first = getUnderlyingObject(getLoadStorePointerOperand(&one));
    const Value* second = getUnderlyingObject(getLoadStorePointerOperand(&other));
    if (first != second && isIdentifiedObject(first) && isIdentifiedObject(second)) return false;
    return ScopedNoAliasAAResult::mayAliasInScopes(one.getMetadata(LLVMContext::MD_alias_scope),
                                                   other.getMetadata(LLVMContext::MD_noalias));
  }

  evolution_facts known_;
};

/// The longest piece that starts with the first of `sorted`. It has no members if there is none.
record_piece piece_at(ArrayRef<record_member> sorted) {
  const auto unit_of = [](const record_member& each) {
    return std::max<std::int64_t>(size_of(*each.access), 4);
  };
  const std::int64_t unit = unit_of(sorted[0]);
  const std::int64_t start = sorted[0].offset;
  std::int64_t end = 0;
  record_piece piece{.unit_bytes = unit};
  std::size_t count = 0;
  for (const auto [index, each] : enumerate(sorted)) {
    const std::int64_t offset = each.offset - start;
    const std::int64_t size = size_of(*each.access);
    if (unit_of(each) != unit || offset + size > most_piece_bytes || offset % unit + size > unit ||
        (isa<StoreInst>(each.access) && offset != end))
      break;
    end = std::max(end, offset + size);
    if (index == 0 || end % unit != 0) continue;
    count = index + 1;
    piece.units = end / unit;
  }
  for (const record_member& each : sorted.take_front(count))
    piece.members.push_back({each.access, each.offset - start});
  sort(piece.members, [](const record_member& one, const record_member& other) {
    return one.access->comesBefore(other.access);
  });
  return piece;
}

} // namespace

void record_pieces::find(spmd::control_flow& flow, const spmd::divergence& shapes,
                         const field_groups& fields) {
  std::optional<record_finder> finder;
  const auto is_free = [&](Instruction& access) {
    if (!isa<LoadInst, StoreInst>(access) || !has_vector_form(access)) return false;
    const std::int64_t step = step_of(access, shapes).value_or(2);
    return (step < -1 || step > 1) && !of(access) && !fields.of(access) &&
           !path_if_often_adjacent(access, shapes);
  };
  const auto made_at = [&](Instruction& store) -> const Instruction* {
    if (const record_piece* piece = of(store)) return piece->members.back().access;
    return fields.of(store) ? fields.of(store)->members.back().access : &store;
  };
  const auto add_pieces = [&](SmallVector<record_member> found) {
    std::ranges::sort(found, {}, &record_member::offset);
    for (ArrayRef<record_member> rest = found; !rest.empty();) {
      record_piece piece = piece_at(rest);
      rest = rest.drop_front(std::max<std::size_t>(piece.members.size(), 1));
      if (piece.members.empty()) continue;
      const record_piece& kept = pieces_.emplace_back(std::move(piece));
      for (const record_member& each : kept.members) index_[each.access] = &kept;
    }
  };
  for (BasicBlock& block : flow.function()) {
    SmallVector<Instruction*> waiting;
    for (Instruction& access : block) {
      if (is_free(access)) {
        if (!finder) finder.emplace(flow);
        add_pieces(finder->starting_at(access, waiting, is_free));
      }
      if (!isa<StoreInst>(access)) continue;
      waiting.push_back(&access);
      erase_if(waiting, [&](Instruction* store) { return made_at(*store) == &access; });
    }
  }
}

} // namespace falx::jit::cpu
