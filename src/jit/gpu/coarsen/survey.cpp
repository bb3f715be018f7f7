#include "jit/gpu/coarsen/survey.hpp"

#include "jit/core/analyses.hpp"
#include "jit/core/builtins.hpp"
#include "jit/core/maths.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

#include <cmath>

namespace falx::jit::gpu::coarsen {
namespace {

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

double cost_of(const gpu_model& model, const llvm::Instruction& instruction) {
  if (is_free(instruction) || is_fixed_offset(instruction) ||
      llvm::isa<llvm::PHINode, llvm::CastInst, llvm::FreezeInst, llvm::InsertElementInst,
                llvm::ExtractElementInst>(instruction))
    return 0;
  if (maths_name(instruction) || instruction.isIntDivRem() ||
      instruction.getOpcode() == llvm::Instruction::FDiv)
    return model.division_work;
  if (builtin_of(instruction) == builtin::barrier) return model.barrier_work;
  return instruction.mayReadOrWriteMemory() ? 2 : 1;
}

bool has_many_trips(const gpu_model& model, spmd::control_flow& flow) {
  const llvm::TargetLibraryInfoImpl no_library(flow.function().getParent()->getTargetTriple());
  llvm::TargetLibraryInfo library(no_library);
  llvm::AssumptionCache assumptions(flow.function());
  llvm::ScalarEvolution evolution(flow.function(), library, assumptions, flow.dominators(),
                                  flow.loops());
  return llvm::any_of(flow.loops().getLoopsInPreorder(), [&](const llvm::Loop* loop) {
    return evolution.getSmallConstantTripCount(loop) > 2 * model.assumed_trips;
  });
}

} // namespace

survey::survey(kernel& subject, copies& analysis)
    : has_long_loop(has_many_trips(*subject.model.gpu, analysis.flow())) {
  const gpu_model& model = *subject.model.gpu;
  // A draft lasts for a part of one pass, so its analyses stay out of the cache.
  const accesses memory(subject, analysis.flow().function());
  for (const spmd::step& step : analysis.flow().steps()) {
    if (!step.block) continue;
    const llvm::Loop* loop = analysis.flow().loops().getLoopFor(step.block);
    has_loop |= loop != nullptr;
    has_parted_loop |= loop && analysis.is_in_region(loop->getHeader());
    const double weight = std::pow(model.assumed_trips, loop ? loop->getLoopDepth() : 0);
    for (const llvm::Instruction& instruction : *step.block) {
      count_work(model, analysis, instruction, weight);
      for (const access& each : memory.of(instruction))
        if (each.type && !instruction.isAtomic()) count_access(model, analysis, each, weight);
    }
  }
  count_registers(analysis);
  const accesses& original = accesses_of(subject);
  stores_structs = llvm::any_of(original.all(), [&](const access& each) {
    if (!each.writes || !each.type || !each.is_in({origin::place::captured})) return false;
    const auto* stride = llvm::dyn_cast_or_null<llvm::SCEVConstant>(original.item_stride(each, 0));
    const std::uint64_t bytes = stride ? stride->getAPInt().abs().getLimitedValue() : 0;
    return bytes > model.widest_access && bytes % model.widest_access != 0 &&
           bytes < 8 * model.widest_access;
  });
}

void survey::count_work(const gpu_model& model, const copies& analysis,
                        const llvm::Instruction& instruction, double weight) {
  const double cost = weight * cost_of(model, instruction);
  work += cost;
  if (analysis.is_shared(instruction)) shared_work += cost;
  if (analysis.is_in_region(instruction.getParent())) parted_work += cost;
  has_private_array |= llvm::isa<llvm::AllocaInst>(instruction);
  has_barrier |= builtin_of(instruction) == builtin::barrier;
}

void survey::count_access(const gpu_model& model, const copies& analysis, const access& each,
                          double weight) {
  const origin::place where = each.origins.front().where;
  if (where == origin::place::constant) return;
  const bool shared = analysis.is_shared(*each.instruction);
  if (each.reads) loads += weight;
  if (each.reads && shared) shared_loads += weight;
  if (shared || where == origin::place::local) return;

  const llvm::DataLayout& layout = each.instruction->getDataLayout();
  const unsigned size = layout.getTypeStoreSize(each.type);
  const bool is_parted = analysis.is_in_region(each.instruction->getParent());
  if (each.reads) bytes_read += size;
  has_parted_global_load |= each.reads && is_parted;
  widest_access = std::max(widest_access, size);
  accesses_merge =
      accesses_merge && !each.is_masked && !is_parted && analysis.stride_of(each.pointer) == size &&
      llvm::getKnownAlignment(each.pointer, layout) >= std::min(model.widest_access, 2 * size);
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

} // namespace falx::jit::gpu::coarsen
