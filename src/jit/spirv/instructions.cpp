#include "jit/core/builtins.hpp"
#include "jit/spirv/writer.hpp"

#include <llvm/ADT/SmallPtrSet.h>

namespace falx::jit::spirv {
namespace {

using opcode = llvm::Instruction;

spv::Op comparison(const llvm::CmpInst& instruction) {
  using relation = llvm::CmpInst;
  switch (instruction.getPredicate()) {
  case relation::ICMP_EQ: return spv::OpIEqual;
  case relation::ICMP_NE: return spv::OpINotEqual;
  case relation::ICMP_UGT: return spv::OpUGreaterThan;
  case relation::ICMP_UGE: return spv::OpUGreaterThanEqual;
  case relation::ICMP_ULT: return spv::OpULessThan;
  case relation::ICMP_ULE: return spv::OpULessThanEqual;
  case relation::ICMP_SGT: return spv::OpSGreaterThan;
  case relation::ICMP_SGE: return spv::OpSGreaterThanEqual;
  case relation::ICMP_SLT: return spv::OpSLessThan;
  case relation::ICMP_SLE: return spv::OpSLessThanEqual;
  case relation::FCMP_OEQ: return spv::OpFOrdEqual;
  case relation::FCMP_ONE: return spv::OpFOrdNotEqual;
  case relation::FCMP_OGT: return spv::OpFOrdGreaterThan;
  case relation::FCMP_OGE: return spv::OpFOrdGreaterThanEqual;
  case relation::FCMP_OLT: return spv::OpFOrdLessThan;
  case relation::FCMP_OLE: return spv::OpFOrdLessThanEqual;
  case relation::FCMP_UEQ: return spv::OpFUnordEqual;
  case relation::FCMP_UNE: return spv::OpFUnordNotEqual;
  case relation::FCMP_UGT: return spv::OpFUnordGreaterThan;
  case relation::FCMP_UGE: return spv::OpFUnordGreaterThanEqual;
  case relation::FCMP_ULT: return spv::OpFUnordLessThan;
  case relation::FCMP_ULE: return spv::OpFUnordLessThanEqual;
  case relation::FCMP_ORD: return spv::OpOrdered;
  case relation::FCMP_UNO: return spv::OpUnordered;
  default: refuse(instruction);
  }
}

/// The operation that takes the same operands in the same order.
spv::Op counterpart(const llvm::Instruction& instruction) {
  const bool is_logical = instruction.getType()->isIntegerTy(1);
  switch (instruction.getOpcode()) {
  case opcode::Add: return spv::OpIAdd;
  case opcode::Sub: return spv::OpISub;
  case opcode::Mul: return spv::OpIMul;
  case opcode::UDiv: return spv::OpUDiv;
  case opcode::SDiv: return spv::OpSDiv;
  case opcode::URem: return spv::OpUMod;
  case opcode::SRem: return spv::OpSRem;
  case opcode::Shl: return spv::OpShiftLeftLogical;
  case opcode::LShr: return spv::OpShiftRightLogical;
  case opcode::AShr: return spv::OpShiftRightArithmetic;
  case opcode::And: return is_logical ? spv::OpLogicalAnd : spv::OpBitwiseAnd;
  case opcode::Or: return is_logical ? spv::OpLogicalOr : spv::OpBitwiseOr;
  case opcode::Xor: return is_logical ? spv::OpLogicalNotEqual : spv::OpBitwiseXor;
  case opcode::FNeg: return spv::OpFNegate;
  case opcode::FAdd: return spv::OpFAdd;
  case opcode::FSub: return spv::OpFSub;
  case opcode::FMul: return spv::OpFMul;
  case opcode::FDiv: return spv::OpFDiv;
  case opcode::Trunc:
  case opcode::ZExt: return spv::OpUConvert;
  case opcode::SExt: return spv::OpSConvert;
  case opcode::FPTrunc:
  case opcode::FPExt: return spv::OpFConvert;
  case opcode::FPToUI: return spv::OpConvertFToU;
  case opcode::FPToSI: return spv::OpConvertFToS;
  case opcode::UIToFP: return spv::OpConvertUToF;
  case opcode::SIToFP: return spv::OpConvertSToF;
  case opcode::PtrToInt: return spv::OpConvertPtrToU;
  case opcode::IntToPtr: return spv::OpConvertUToPtr;
  case opcode::BitCast: return spv::OpBitcast;
  case opcode::AddrSpaceCast: return spv::OpPtrCastToGeneric;
  case opcode::Select: return spv::OpSelect;
  case opcode::ICmp:
  case opcode::FCmp: return comparison(llvm::cast<llvm::CmpInst>(instruction));
  case opcode::GetElementPtr:
    return llvm::cast<llvm::GetElementPtrInst>(instruction).isInBounds()
               ? spv::OpInBoundsPtrAccessChain
               : spv::OpPtrAccessChain;
  default: refuse(instruction);
  }
}

spv::Op atomic_update(const llvm::AtomicRMWInst& instruction) {
  using update = llvm::AtomicRMWInst;
  switch (instruction.getOperation()) {
  case update::Xchg: return spv::OpAtomicExchange;
  case update::Add: return spv::OpAtomicIAdd;
  case update::Sub: return spv::OpAtomicISub;
  case update::And: return spv::OpAtomicAnd;
  case update::Or: return spv::OpAtomicOr;
  case update::Xor: return spv::OpAtomicXor;
  case update::Min: return spv::OpAtomicSMin;
  case update::Max: return spv::OpAtomicSMax;
  case update::UMin: return spv::OpAtomicUMin;
  case update::UMax: return spv::OpAtomicUMax;
  case update::FAdd: return spv::OpAtomicFAddEXT;
  case update::FMin: return spv::OpAtomicFMinEXT;
  case update::FMax: return spv::OpAtomicFMaxEXT;
  default: refuse(instruction);
  }
}

void require_real_atomic(assembler& out, const llvm::AtomicRMWInst& update) {
  const bool is_wide = update.getType()->isDoubleTy();
  if (update.getOperation() == llvm::AtomicRMWInst::FAdd) {
    out.require("SPV_EXT_shader_atomic_float_add");
    out.require(is_wide ? spv::CapabilityAtomicFloat64AddEXT : spv::CapabilityAtomicFloat32AddEXT);
  } else {
    out.require("SPV_EXT_shader_atomic_float_min_max");
    out.require(is_wide ? spv::CapabilityAtomicFloat64MinMaxEXT
                        : spv::CapabilityAtomicFloat32MinMaxEXT);
  }
}

/// Every driver has the scope of a work-group, which covers the narrower ones.
spv::Scope reach_of(const llvm::Instruction& instruction) {
  const scope reach = scope_of(instruction);
  if (reach == scope::system) return spv::ScopeCrossDevice;
  return reach == scope::device ? spv::ScopeDevice : spv::ScopeWorkgroup;
}

} // namespace

word writer::semantics(llvm::AtomicOrdering order) {
  using llvm::AtomicOrdering;
  word bits =
      spv::MemorySemanticsWorkgroupMemoryMask | spv::MemorySemanticsCrossWorkgroupMemoryMask;
  if (order == AtomicOrdering::Acquire) bits |= spv::MemorySemanticsAcquireMask;
  if (order == AtomicOrdering::Release) bits |= spv::MemorySemanticsReleaseMask;
  if (order == AtomicOrdering::AcquireRelease) bits |= spv::MemorySemanticsAcquireReleaseMask;
  if (order == AtomicOrdering::SequentiallyConsistent)
    bits |= spv::MemorySemanticsSequentiallyConsistentMask;
  return out_.number(bits);
}

word writer::address(const llvm::Value& pointer, const llvm::Value& pointee) {
  const word type = out_.pointer_type(storage_of(pointer), type_of(pointee));
  return type == type_of(pointer) ? id_of(pointer)
                                  : compute(spv::OpBitcast, type, {id_of(pointer)});
}

void writer::write_access(const llvm::Instruction& access) {
  const word flags =
      spv::MemoryAccessAlignedMask |
      (access.isVolatile() ? spv::MemoryAccessVolatileMask : spv::MemoryAccessMaskNone);
  const word alignment = llvm::getLoadStoreAlignment(&access).value();
  const llvm::Value& first = *access.getOperand(0);
  if (llvm::isa<llvm::LoadInst>(access))
    define(access, spv::OpLoad, {address(first, access), flags, alignment});
  else
    perform(spv::OpStore, {address(*access.getOperand(1), first), id_of(first), flags, alignment});
}

void writer::write_atomic(const llvm::Instruction& access) {
  const word reach = out_.number(reach_of(access));
  if (const auto* fence = llvm::dyn_cast<llvm::FenceInst>(&access))
    return perform(spv::OpMemoryBarrier, {reach, semantics(fence->getOrdering())});

  const auto* store = llvm::dyn_cast<llvm::StoreInst>(&access);
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&access);
  const llvm::Value& value =
      load ? static_cast<const llvm::Value&>(access) : *access.getOperand(store ? 0 : 1);
  if (value.getType()->isFloatingPointTy())
    require_real_atomic(out_, llvm::cast<llvm::AtomicRMWInst>(access));
  else if (value.getType()->isIntegerTy(64))
    out_.require(spv::CapabilityInt64Atomics);
  else if (!value.getType()->isIntegerTy(32))
    refuse(access);
  const llvm::Value& pointer = *access.getOperand(store ? 1 : 0);
  word at = address(pointer, value);
  // OpenCL has no atomic functions for private memory, but has them for generic pointers.
  if (storage_of(pointer) == spv::StorageClassFunction)
    at = compute(spv::OpPtrCastToGeneric,
                 out_.pointer_type(spv::StorageClassGeneric, type_of(value)), {at});

  if (load) return define(access, spv::OpAtomicLoad, {at, reach, semantics(load->getOrdering())});
  if (store)
    return perform(spv::OpAtomicStore, {at, reach, semantics(store->getOrdering()), id_of(value)});
  if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&access))
    return define(access, atomic_update(*update),
                  {at, reach, semantics(update->getOrdering()), id_of(value)});
  const auto& exchange = llvm::cast<llvm::AtomicCmpXchgInst>(access);
  define(access, spv::OpAtomicCompareExchange,
         {at, reach, semantics(exchange.getMergedOrdering()),
          semantics(exchange.getFailureOrdering()), id_of(*exchange.getNewValOperand()),
          id_of(value)});
}

void writer::write_terminator(const llvm::Instruction& instruction) {
  if (llvm::isa<llvm::ReturnInst, llvm::UnreachableInst>(instruction))
    return perform(spv::OpReturn);
  const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction);
  if (!branch) refuse(instruction);
  const word first = id_of(*branch->getSuccessor(0));
  if (branch->getParent()->getUniqueSuccessor()) return perform(spv::OpBranch, {first});
  perform(spv::OpBranchConditional,
          {id_of(*branch->getCondition()), first, id_of(*branch->getSuccessor(1))});
}

void writer::write_instruction(const llvm::Instruction& instruction) {
  if (instruction.isTerminator()) return write_terminator(instruction);
  if (instruction.isAtomic()) return write_atomic(instruction);
  switch (instruction.getOpcode()) {
  case opcode::Alloca: return;
  case opcode::Load:
  case opcode::Store: return write_access(instruction);
  case opcode::Call: return write_call(llvm::cast<llvm::CallInst>(instruction));
  case opcode::PHI: {
    const auto& phi = llvm::cast<llvm::PHINode>(instruction);
    llvm::SmallPtrSet<const llvm::BasicBlock*, 4> seen;
    words operands;
    for (const auto [value, block] : llvm::zip(phi.incoming_values(), phi.blocks()))
      if (seen.insert(block).second)
        operands.insert(operands.end(), {id_of(*value), id_of(*block)});
    return define(phi, spv::OpPhi, operands);
  }
  case opcode::ExtractValue: {
    const auto& exchange = llvm::cast<llvm::AtomicCmpXchgInst>(*instruction.getOperand(0));
    if (instruction.getType()->isIntegerTy(1))
      return define(instruction, spv::OpIEqual,
                    {id_of(exchange), id_of(*exchange.getCompareOperand())});
    [[fallthrough]];
  }
  case opcode::Freeze:
    return define(instruction, spv::OpCopyObject, ids_of(instruction.operands()));
  default: return define(instruction, counterpart(instruction), ids_of(instruction.operands()));
  }
}

} // namespace falx::jit::spirv
