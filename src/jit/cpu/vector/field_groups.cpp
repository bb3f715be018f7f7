#include "jit/cpu/vector/field_groups.hpp"

#include "jit/core/loop_facts.hpp"
#include "jit/cpu/vector/vectorise.hpp"

#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

/// How many instructions a group may span, which bounds the time to find them.
constexpr unsigned search_limit = 200;

class group_finder {
public:
  group_finder(spmd::control_flow& flow, const spmd::divergence& shapes)
      : shapes_(shapes), known_(flow.function(), flow.dominators(), flow.loops()) {}

  field_group starting_at(Instruction& first, std::int64_t step,
                          function_ref<bool(Instruction&)> is_taken) {
    field_group group{.members = {{&first, 0}}};
    Instruction* next = first.getNextNode();
    for (unsigned seen = 0; next && seen < search_limit && std::ssize(group.members) < step;
         next = next->getNextNode(), ++seen) {
      if (!next->mayReadOrWriteMemory() || is_prefetch(*next)) continue;
      const std::optional<int> index = new_field(group, *next, step);
      if (index && next->getOpcode() == first.getOpcode() && !is_taken(*next)) {
        group.members.push_back({next, *index});
        group.lowest = std::min(group.lowest, *index);
        group.highest = std::max(group.highest, *index);
      } else if (!index && isa<StoreInst>(first) && may_overlap(group, *next)) {
        break;
      }
    }
    return group;
  }

private:
  /// Its index, if `other` accesses a field of the same struct that the group lacks so far.
  std::optional<int> new_field(const field_group& group, Instruction& other, std::int64_t step) {
    Instruction& first = *group.members[0].access;
    if (!isa<LoadInst, StoreInst>(other) || step_of(other, shapes_) != step ||
        size_of(other) != size_of(first))
      return std::nullopt;
    const std::optional<APInt> bytes = known_.evolution.computeConstantDifference(
        known_.evolution.getSCEV(getLoadStorePointerOperand(&other)),
        known_.evolution.getSCEV(getLoadStorePointerOperand(&first)));
    if (!bytes || bytes->getSExtValue() % size_of(first) != 0) return std::nullopt;
    const std::int64_t index = bytes->getSExtValue() / size_of(first);
    const bool fits = index > group.highest - step && index < group.lowest + step;
    if (!fits || any_of(group.members, [&](const auto& each) { return each.index == index; }))
      return std::nullopt;
    return index;
  }

  static bool may_overlap(const field_group& group, const Instruction& other) {
    return other.isAtomic() || any_of(group.members, [&](const field_group::member& each) {
             return ScopedNoAliasAAResult::mayAliasInScopes(
                 each.access->getMetadata(LLVMContext::MD_alias_scope),
                 other.getMetadata(LLVMContext::MD_noalias));
           });
  }

  const spmd::divergence& shapes_;
  evolution_facts known_;
};

} // namespace

std::int64_t size_of(const Instruction& access) {
  return access.getDataLayout().getTypeAllocSize(isa<StoreInst>(access) ? getLoadStoreType(&access)
                                                                        : access.getType());
}

bool is_prefetch(const Instruction& instruction) {
  const auto* site = dyn_cast<IntrinsicInst>(&instruction);
  return site && site->getIntrinsicID() == Intrinsic::prefetch;
}

bool has_vector_form(const Instruction& access) {
  Type* type = getLoadStoreType(&access);
  return !access.isAtomic() && !access.isVolatile() && VectorType::isValidElementType(type) &&
         size_of(access) <= 8 &&
         std::int64_t(access.getDataLayout().getTypeSizeInBits(type)) == 8 * size_of(access);
}

std::optional<std::int64_t> step_of(const Instruction& access, const spmd::divergence& shapes) {
  const spmd::shape address = shapes.of(getLoadStorePointerOperand(&access));
  if (!has_vector_form(access) || address.is_varying() || address.stride % size_of(access) != 0)
    return std::nullopt;
  return address.stride / size_of(access);
}

int field_group::index_of(const Instruction& access) const {
  return find_if(members, [&](const member& each) { return each.access == &access; })->index;
}

field_groups::field_groups(spmd::control_flow& flow, const spmd::divergence& shapes,
                           std::int64_t widest_step) {
  std::optional<group_finder> finder;
  const auto is_taken = [&](const Instruction& access) { return index_.contains(&access); };
  for (BasicBlock& block : flow.function())
    for (Instruction& access : block) {
      if (!isa<LoadInst, StoreInst>(access) || is_taken(access)) continue;
      const std::int64_t step = step_of(access, shapes).value_or(0);
      if (step < 2 || step > widest_step) continue;
      if (!finder) finder.emplace(flow, shapes);
      field_group found = finder->starting_at(access, step, is_taken);
      if (isa<StoreInst>(access) && std::ssize(found.members) < step) continue;
      const field_group& group = groups_.emplace_back(std::move(found));
      for (const field_group::member& each : group.members) index_[each.access] = &group;
    }
}

} // namespace falx::jit::cpu
