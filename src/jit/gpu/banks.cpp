// Local memory has 32 banks of 4 bytes, so the words of a column 128 bytes apart share one, and
// their accesses take turns. Padding the rows would need the arrays' shapes. This needs none: it
// permutes the words within each 128 bytes, differently for each of 32 rows.
//
// Before:  load float, ptr (%local + %offset)
// After:   load float, ptr (%local + (%offset ^ (%offset >> 5 & 0x7c)))
#include "abi/launch.hpp"
#include "jit/core/analyses.hpp"
#include "jit/core/builtins.hpp"
#include "jit/gpu/passes.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <bit>

namespace falx::jit::gpu {
namespace {

constexpr unsigned bank_bytes = 4;
constexpr unsigned row_bytes = 128;
static_assert(row_bytes == abi::max_alignment);

/// The call that gives the start of local memory, if only offsets lie between it and the pointer.
llvm::Value* local_start(llvm::Value* pointer) {
  while (auto* step = llvm::dyn_cast<llvm::GEPOperator>(pointer))
    pointer = step->getPointerOperand();
  const auto which = builtin_of(*pointer);
  return which == builtin::local_base || which == builtin::static_local_base ? pointer : nullptr;
}

/// The bytes that must stay together, or 0 if some access to local memory cannot be followed.
unsigned swizzled_unit(kernel& subject) {
  if (subject.model.gpu->greatest_coarsening == 1 || !subject.facts.shape.narrow ||
      subject.has_native_code)
    return 0;
  unsigned unit = bank_bytes;
  for (const access& each : accesses_of(subject).all()) {
    if (!each.may_be_in({origin::place::local, origin::place::unknown})) continue;
    if (!each.type || each.is_masked || !local_start(each.pointer)) return 0;
    const unsigned size = subject.module.getDataLayout().getTypeStoreSize(each.type);
    if (!std::has_single_bit(size) || size > subject.model.gpu->widest_access ||
        (llvm::isa<llvm::LoadInst, llvm::StoreInst>(each.instruction) &&
         llvm::getLoadStoreAlignment(each.instruction) < size))
      return 0;
    unit = std::max(unit, size);
  }
  return unit;
}

} // namespace

bool has_bank_conflicts(kernel& subject) {
  const unsigned unit = swizzled_unit(subject);
  const accesses& memory = accesses_of(subject);
  return unit != 0 && llvm::any_of(memory.all(), [&](const access& each) {
           if (!each.is_in({origin::place::local})) return false;
           const auto* stride =
               llvm::dyn_cast_or_null<llvm::SCEVConstant>(memory.item_stride(each, 0));
           return stride && !stride->isZero() && stride->getAPInt().srem(4L * unit) == 0;
         });
}

void swizzle_local_memory(kernel& subject) {
  const unsigned unit = subject.plan.swizzles ? swizzled_unit(subject) : 0;
  subject.plan.swizzles = unit != 0;
  if (unit == 0) return;
  for (const access& each : accesses_of(subject).all()) {
    if (!each.is_in({origin::place::local})) continue;
    llvm::IRBuilder<> code(each.instruction);
    llvm::Value* offset = code.getInt32(0);
    for (llvm::Value* at = each.pointer; auto* step = llvm::dyn_cast<llvm::GEPOperator>(at);
         at = step->getPointerOperand())
      offset = code.CreateAdd(
          offset, code.CreateTrunc(llvm::emitGEPOffset(&code, subject.module.getDataLayout(), step),
                                   code.getInt32Ty()));
    llvm::Value* row = code.CreateLShr(offset, std::countr_zero(row_bytes / unit));
    offset = code.CreateXor(offset, code.CreateAnd(row, row_bytes - unit));
    each.operand().set(code.CreateInBoundsPtrAdd(local_start(each.pointer), offset));
    if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(each.instruction)) continue;
    llvm::setLoadStoreAlignment(
        each.instruction,
        std::min(llvm::getLoadStoreAlignment(each.instruction), llvm::Align(unit)));
  }
  subject.traits.launch_flags |= abi::uses_whole_rows;
  subject.traits.static_local_bytes = llvm::alignTo(subject.traits.static_local_bytes, row_bytes);
}

} // namespace falx::jit::gpu
