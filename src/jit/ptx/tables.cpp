// Where all the work-items of a group read the same element of a small table:
//
// Before:  @weights = constant [25 x float] ...
// After:   @weights = addrspace(4) constant [25 x float] ...
//
// An instruction can take its operand straight from the constant bank. Lanes that read different
// elements would take turns there, so such a table stays in global memory.
#include "jit/core/analyses.hpp"
#include "jit/ptx/passes.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

namespace falx::jit::ptx {
namespace {

constexpr unsigned constant_space = 4;
/// What the bank's nearest cache holds.
constexpr std::uint64_t most_table_bytes = 2048;

bool is_uniform(kernel& subject, const llvm::Use& pointer) {
  return llvm::all_of(llvm::seq<unsigned>(subject.image.dimensions), [&](unsigned axis) {
    const spmd::divergence* shapes = divergence_of(subject, axis);
    return shapes && shapes->at(pointer).is_uniform();
  });
}

bool is_only_read_uniformly(kernel& subject, const llvm::Value& pointer) {
  return llvm::all_of(pointer.uses(), [&](const llvm::Use& use) {
    if (llvm::isa<llvm::GEPOperator>(use.getUser()))
      return is_only_read_uniformly(subject, *use.getUser());
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(use.getUser());
    return load && load->isSimple() && is_uniform(subject, use);
  });
}

} // namespace

void place_constant_tables(kernel& subject) {
  std::uint64_t used = 0;
  for (llvm::GlobalVariable& table : llvm::make_early_inc_range(subject.module.globals())) {
    if (!table.isConstant() || !table.hasInitializer() || table.getAddressSpace() != 0) continue;
    table.removeDeadConstantUsers();
    const std::uint64_t bytes = table.getDataLayout().getTypeAllocSize(table.getValueType());
    if (used + bytes > most_table_bytes || !is_only_read_uniformly(subject, table)) continue;
    used += bytes;
    auto* moved = new llvm::GlobalVariable(subject.module, table.getValueType(), true,
                                           llvm::GlobalValue::InternalLinkage,
                                           table.getInitializer(), "table_", &table,
                                           llvm::GlobalValue::NotThreadLocal, constant_space);
    moved->setAlignment(table.getAlign());
    table.replaceAllUsesWith(llvm::ConstantExpr::getAddrSpaceCast(moved, table.getType()));
    table.eraseFromParent();
  }
}

} // namespace falx::jit::ptx
