#include "jit/coarsen/survey.hpp"

#include "jit/core/builtins.hpp"
#include "jit/core/loop_facts.hpp"
#include "jit/core/maths.hpp"
#include "jit/core/origins.hpp"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

#include <cmath>

namespace falx::jit::coarsen {
namespace {

constexpr double assumed_trips = 8;

/// A kernel's parameters and its ids are operands that need no instruction and no register.
bool is_free(const llvm::Instruction& instruction) {
  if (const auto which = builtin_of(instruction)) return effect_of(*which) == builtin_effect::pure;
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
  return load &&
         llvm::isa<llvm::Argument>(load->getPointerOperand()->stripInBoundsConstantOffsets());
}

bool is_fixed_offset(const llvm::Instruction& instruction) {
  const auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction);
  return address && address->hasAllConstantIndices();
}

double cost_of(const llvm::Instruction& instruction) {
  if (is_free(instruction) || is_fixed_offset(instruction) ||
      llvm::isa<llvm::PHINode, llvm::CastInst, llvm::FreezeInst, llvm::InsertElementInst,
                llvm::ExtractElementInst>(instruction))
    return 0;
  if (maths_name(instruction) || instruction.isIntDivRem() ||
      instruction.getOpcode() == llvm::Instruction::FDiv)
    return 16;
  if (builtin_of(instruction) == builtin::barrier) return 8;
  return instruction.mayReadOrWriteMemory() ? 2 : 1;
}

bool has_many_trips(llvm::Function& function) {
  loop_facts known(function);
  return llvm::any_of(known.loops.getLoopsInPreorder(), [&](const llvm::Loop* loop) {
    return known.values.evolution.getSmallConstantTripCount(loop) > 2 * assumed_trips;
  });
}

struct access {
  llvm::Value* pointer = nullptr; ///< Null if the instruction is no access.
  llvm::Type* type = nullptr;
  bool is_masked = false;
};

access access_of(llvm::Instruction& instruction) {
  using namespace llvm::PatternMatch;
  if (llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction))
    return {pointer, llvm::getLoadStoreType(&instruction)};
  if (match(&instruction, m_Intrinsic<llvm::Intrinsic::masked_load>()))
    return {instruction.getOperand(0), instruction.getType(), true};
  if (match(&instruction, m_Intrinsic<llvm::Intrinsic::masked_store>()))
    return {instruction.getOperand(1), instruction.getOperand(0)->getType(), true};
  return {};
}

} // namespace

survey::survey(const copies& analysis) : has_long_loop(has_many_trips(analysis.flow().function())) {
  for (const spmd::step& step : analysis.flow().steps()) {
    if (!step.block) continue;
    const llvm::Loop* loop = analysis.flow().loops().getLoopFor(step.block);
    has_loop |= loop != nullptr;
    has_parted_loop |= loop && analysis.is_in_region(loop->getHeader());
    for (llvm::Instruction& instruction : *step.block)
      count(analysis, instruction, std::pow(assumed_trips, loop ? loop->getLoopDepth() : 0));
  }
  count_registers(analysis);
}

void survey::count(const copies& analysis, llvm::Instruction& instruction, double weight) {
  const bool shared = analysis.is_shared(instruction);
  const double cost = weight * cost_of(instruction);
  work += cost;
  if (shared) shared_work += cost;
  if (analysis.is_in_region(instruction.getParent())) parted_work += cost;
  has_private_array |= llvm::isa<llvm::AllocaInst>(instruction);
  has_barrier |= builtin_of(instruction) == builtin::barrier;

  const auto [pointer, type, is_masked] = access_of(instruction);
  if (!pointer) return;
  const origin::place where = origins_of(pointer, *instruction.getFunction())[0].where;
  if (where == origin::place::constant) return;
  const bool reads = !instruction.getType()->isVoidTy();
  if (reads) loads += weight;
  if (reads && shared) shared_loads += weight;
  if (shared || where == origin::place::local) return;

  const llvm::DataLayout& layout = instruction.getDataLayout();
  const unsigned size = layout.getTypeStoreSize(type);
  if (reads) bytes_read += size;
  has_parted_global_load |= reads && analysis.is_in_region(instruction.getParent());
  widest_access = std::max(widest_access, size);
  accesses_merge = accesses_merge && !is_masked &&
                   !analysis.is_in_region(instruction.getParent()) &&
                   analysis.stride_of(pointer) == size &&
                   llvm::getKnownAlignment(pointer, layout) >= std::min(widest_vector, 2 * size);
}

// Each value lives from its place in the lockstep order to its last use, or to the end of a loop
// that uses it from outside.
void survey::count_registers(const copies& analysis) {
  const spmd::control_flow& flow = analysis.flow();
  llvm::DenseMap<const void*, unsigned> places;
  std::vector<const llvm::Instruction*> values;
  for (const spmd::step& step : flow.steps()) {
    if (!step.block) {
      places[step.repeats] = values.size();
      continue;
    }
    for (const llvm::Instruction& instruction : *step.block) {
      places[&instruction] = values.size();
      values.push_back(&instruction);
    }
  }

  std::vector<std::array<int, 2>> changes(values.size() + 1);
  for (const llvm::Instruction* value : values) {
    if (value->getType()->isVoidTy() || is_free(*value) || is_fixed_offset(*value)) continue;
    unsigned end = places[value];
    for (const llvm::Use& use : value->uses()) {
      const auto* user = llvm::cast<llvm::Instruction>(use.getUser());
      if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(user))
        user = phi->getIncomingBlock(use)->getTerminator();
      end = std::max(end, places[user]);
      for (const llvm::Loop* loop = flow.loops().getLoopFor(user->getParent());
           loop && !loop->contains(value); loop = loop->getParentLoop())
        end = std::max(end, places[loop]);
    }
    const int size = llvm::divideCeil(value->getDataLayout().getTypeStoreSize(value->getType()), 4);
    // A region's values are one copy's at a time.
    const bool own = !analysis.is_shared(*value) && !analysis.is_in_region(value->getParent());
    changes[places[value]][own] += size;
    changes[end][own] -= size;
  }

  std::array<int, 2> live{};
  for (const auto& change : changes) {
    shared_registers = std::max<unsigned>(shared_registers, live[0] += change[0]);
    own_registers = std::max<unsigned>(own_registers, live[1] += change[1]);
  }
}

} // namespace falx::jit::coarsen
