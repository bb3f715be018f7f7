#include "jit/cpu/vector/address_paths.hpp"

#include "jit/cpu/vector/field_groups.hpp"
#include "jit/cpu/vector/vectorise.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

bool often_keeps_steps(const Instruction& value) {
  using enum Instruction::BinaryOps;
  return isa<GetElementPtrInst, PHINode, SelectInst, SExtInst, ZExtInst, TruncInst, FreezeInst,
             MinMaxIntrinsic>(value) ||
         is_contained({Add, Sub, Or, And, URem, SRem}, value.getOpcode());
}

bool follows_an_id(const Value* source, std::int64_t size, const spmd::divergence& shapes) {
  constexpr unsigned most_seen = 48;
  SmallSetVector<const Value*, 16> seen;
  seen.insert(source);
  for (unsigned next = 0; next < std::min<std::size_t>(seen.size(), most_seen); ++next) {
    const spmd::shape form = shapes.of(seen[next]);
    if (!form.is_varying()) {
      if (form.stride == 1 || form.stride == size) return true;
      continue;
    }
    const auto& value = *cast<Instruction>(seen[next]);
    // What has waited at a barrier may be anything.
    if (isa<LoadInst>(value) && is_marked(value, hint::lane_slot)) return true;
    if (often_keeps_steps(value))
      seen.insert_range(drop_begin(value.operand_values(), isa<SelectInst>(value) ? 1 : 0));
  }
  return false;
}

/// The one operand that is not uniform, if the instruction only moves or extends it.
Use* moved_operand(Value* value, const spmd::divergence& shapes) {
  auto* user = dyn_cast<Instruction>(value);
  if (!user || !shapes.of(user).is_varying()) return nullptr;
  Use* found = nullptr;
  for (Use& each : user->operands())
    if (!shapes.of(each).is_uniform() && std::exchange(found, &each)) return nullptr;
  if (!found) return nullptr;
  const unsigned bits = user->getDataLayout().getTypeSizeInBits(found->get()->getType());
  const auto* sum = dyn_cast<PossiblyDisjointInst>(user);
  const bool moves = (isa<GetElementPtrInst>(user) && bits == 64) ||
                     (isa<SExtInst, ZExtInst>(user) && bits == 32) ||
                     user->getOpcode() == Instruction::Add || (sum && sum->isDisjoint()) ||
                     (user->getOpcode() == Instruction::Sub && found->getOperandNo() == 0);
  return moves ? found : nullptr;
}

/// Whether it may give neighbouring lanes anything but neighbouring values, in a way that its
/// shape does not show.
bool reorders(const Instruction& step, const spmd::shape& form) {
  using enum Instruction::BinaryOps;
  if (step.isIntDivRem()) return true;
  if (!form.is_varying()) return false;
  if (is_contained({Mul, Shl}, step.getOpcode())) return !isa<Constant>(step.getOperand(1));
  const auto* sum = dyn_cast<PossiblyDisjointInst>(&step);
  return step.isShift() || (step.isBitwiseLogicOp() && !(sum && sum->isDisjoint()));
}

} // namespace

bool reorders_lanes(const Instruction& access, const spmd::divergence& shapes) {
  constexpr unsigned most_steps = 48;
  bool is_reordered = step_of(access, shapes) == 2;
  SmallSetVector<const Value*, 16> seen;
  seen.insert(getLoadStorePointerOperand(&access));
  for (unsigned next = 0; next < seen.size(); ++next) {
    const spmd::shape form = shapes.of(seen[next]);
    if (form.is_linear() || (form.guarded && isa<PHINode>(seen[next]))) continue;
    if (next >= most_steps ||
        !isa<GetElementPtrInst, BinaryOperator, CastInst, FreezeInst, SelectInst, ICmpInst>(
            seen[next]))
      return false;
    const auto& step = *cast<Instruction>(seen[next]);
    is_reordered |= reorders(step, form);
    seen.insert_range(step.operand_values());
  }
  return is_reordered;
}

std::optional<address_path> path_if_often_adjacent(Instruction& access,
                                                   const spmd::divergence& shapes) {
  const bool is_update = isa<AtomicRMWInst>(access);
  address_path path{.source = access.getOperand(isa<StoreInst>(access) ? 1 : 0),
                    .step = size_of(access)};
  if ((!is_update && !has_vector_form(access)) || !shapes.of(path.source).is_varying())
    return std::nullopt;
  while (Use* inner = moved_operand(path.source, shapes)) {
    if (isa<GetElementPtrInst>(path.source) && inner->getOperandNo() != 0) {
      const std::int64_t scale =
          std::next(gep_type_begin(inner->getUser()), inner->getOperandNo() - 1)
              .getSequentialElementStride(access.getDataLayout());
      if (scale == 0 || path.step % scale != 0) return std::nullopt;
      path.step /= scale;
    }
    path.uses.push_back(inner);
    path.source = inner->get();
  }
  if (!follows_an_id(path.source, size_of(access), shapes)) return std::nullopt;
  return path;
}

} // namespace falx::jit::cpu
