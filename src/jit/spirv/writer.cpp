#include "jit/spirv/writer.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace falx::jit::spirv {
namespace {

constexpr word version_1_0 = 0x10000;
constexpr word version_1_1 = 0x10100;

/// The size of the elements of the array that stands for a variable. Drivers take a variable's
/// alignment from its type as well as from its decoration.
word element_bytes(llvm::Align alignment) { return std::min<std::uint64_t>(alignment.value(), 8); }

words words_of(const llvm::APInt& bits) {
  const std::uint64_t value = bits.getZExtValue();
  if (bits.getBitWidth() <= 32) return {static_cast<word>(value)};
  return {static_cast<word>(value), static_cast<word>(value >> 32)};
}

} // namespace

spv::StorageClass storage_of(const llvm::Value& pointer) {
  switch (pointer.getType()->getPointerAddressSpace()) {
  case generic: return spv::StorageClassGeneric;
  case global: return spv::StorageClassCrossWorkgroup;
  case local: return spv::StorageClassWorkgroup;
  case private_memory: return spv::StorageClassFunction;
  default: refuse(pointer);
  }
}

word writer::type_of(const llvm::Value& value) {
  const llvm::Type* type = value.getType();
  const word bits = type->getScalarSizeInBits();
  if (const auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&value))
    return type_of(*exchange->getCompareOperand());
  if (type->isPointerTy()) return out_.pointer_type(storage_of(value), out_.integer_type(8));
  if (type->isIntegerTy(1)) return out_.type(spv::OpTypeBool);
  if (type->isIntegerTy() && is_native_width(bits)) return out_.integer_type(bits);
  if (type->isHalfTy())
    out_.require(spv::CapabilityFloat16);
  else if (type->isDoubleTy())
    out_.require(spv::CapabilityFloat64);
  else if (!type->isFloatTy())
    refuse(value);
  return out_.type(spv::OpTypeFloat, {bits});
}

word writer::id_of(const llvm::Value& value) {
  if (const word known = ids_.lookup(&value)) return known;
  const auto* constant = llvm::dyn_cast<llvm::Constant>(&value);
  const word made = constant ? declare_constant(*constant) : out_.fresh_id();
  return ids_[&value] = made;
}

words writer::ids_of(llvm::User::const_op_range values) {
  words ids;
  for (const llvm::Value* value : values) ids.push_back(id_of(*value));
  return ids;
}

word writer::declare_constant(const llvm::Constant& constant) {
  const word type = type_of(constant);
  if (constant.getType()->isIntegerTy(1))
    return out_.constant(constant.isOneValue() ? spv::OpConstantTrue : spv::OpConstantFalse, type);
  if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&constant))
    return out_.constant(spv::OpConstant, type, words_of(integer->getValue()));
  if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(&constant))
    return out_.constant(spv::OpConstant, type, words_of(real->getValue().bitcastToAPInt()));
  if (!llvm::isa<llvm::ConstantPointerNull, llvm::UndefValue>(constant)) refuse(constant);
  return out_.constant(spv::OpConstantNull, type);
}

word writer::array_of(std::uint64_t bytes, llvm::Align alignment) {
  const word step = element_bytes(alignment);
  return out_.array_type(out_.integer_type(8 * step),
                         std::max<std::uint64_t>(llvm::divideCeil(bytes, step), 1));
}

word writer::declare_storage(assembler::section where, spv::StorageClass storage, word type,
                             llvm::Align alignment, word initialiser) {
  words operands{storage};
  if (initialiser != 0) operands.push_back(initialiser);
  const word variable =
      out_.compute(where, spv::OpVariable, out_.pointer_type(storage, type), operands);
  out_.add(assembler::decorations, spv::OpDecorate,
           {variable, spv::DecorationAlignment, static_cast<word>(alignment.value())});
  return variable;
}

word writer::declare_variable(const llvm::GlobalVariable& variable) {
  const llvm::DataLayout& layout = variable.getDataLayout();
  const llvm::Align alignment = std::max(layout.getPreferredAlign(&variable), llvm::Align(8));
  const std::uint64_t bytes =
      std::max<std::uint64_t>(layout.getTypeAllocSize(variable.getValueType()), 1);
  const word type = array_of(bytes, alignment);
  if (variable.getAddressSpace() == local)
    return declare_storage(assembler::declarations, spv::StorageClassWorkgroup, type, alignment);

  if (!variable.hasInitializer()) refuse(variable);
  auto* contents = const_cast<llvm::Constant*>(variable.getInitializer());
  llvm::Type* element = llvm::Type::getInt64Ty(variable.getContext());
  words elements;
  for (std::uint64_t offset = 0; offset < bytes; offset += 8) {
    const llvm::Constant* value =
        llvm::ConstantFoldLoadFromConst(contents, element, llvm::APInt(64, offset), layout);
    if (!value) refuse(variable);
    elements.push_back(id_of(*value));
  }
  const word id =
      declare_storage(assembler::declarations, spv::StorageClassCrossWorkgroup, type, alignment,
                      out_.constant(spv::OpConstantComposite, type, elements));
  out_.add(assembler::decorations, spv::OpDecorate, {id, spv::DecorationConstant});
  return id;
}

void writer::write_function(llvm::Function& entry) {
  // Variables and parameters, whose types are not pointers to bytes.
  std::vector<std::pair<const llvm::Value*, word>> storage;
  words signature{out_.type(spv::OpTypeVoid)};
  for (const llvm::Argument& argument : entry.args()) {
    // A driver aligns local memory to the type that its parameter points to.
    const bool is_local =
        argument.getType()->isPointerTy() && storage_of(argument) == spv::StorageClassWorkgroup;
    if (is_local) out_.require(spv::CapabilityVector16);
    signature.push_back(
        is_local ? out_.pointer_type(spv::StorageClassWorkgroup,
                                     out_.type(spv::OpTypeVector, {out_.integer_type(64), 16}))
                 : type_of(argument));
  }
  ids_[&entry] =
      out_.compute(assembler::code, spv::OpFunction, signature.front(),
                   {spv::FunctionControlMaskNone, out_.type(spv::OpTypeFunction, signature)});
  for (const llvm::Argument& argument : entry.args()) {
    const word type = signature[argument.getArgNo() + 1];
    const word parameter = compute(spv::OpFunctionParameter, type, {});
    if (type == type_of(argument))
      ids_[&argument] = parameter;
    else
      storage.emplace_back(&argument, parameter);
  }

  perform(spv::OpLabel, {out_.fresh_id()});
  for (const llvm::Instruction& instruction : llvm::instructions(entry)) {
    const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (!variable) continue;
    const auto bytes = variable->getAllocationSize(entry.getDataLayout());
    if (!bytes) refuse(instruction);
    storage.emplace_back(variable, declare_storage(assembler::code, spv::StorageClassFunction,
                                                   array_of(*bytes, variable->getAlign()),
                                                   variable->getAlign()));
  }
  for (const llvm::GlobalVariable& variable : entry.getParent()->globals())
    if (!variable.use_empty()) storage.emplace_back(&variable, declare_variable(variable));
  for (const auto& [value, id] : storage)
    ids_[value] = compute(spv::OpBitcast, type_of(*value), {id});
  perform(spv::OpBranch, {id_of(entry.front())});

  for (const llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&entry)) {
    perform(spv::OpLabel, {id_of(*block)});
    for (const llvm::Instruction& instruction : *block) write_instruction(instruction);
  }
  perform(spv::OpFunctionEnd);
}

void writer::write_header(llvm::Function& entry, const execution_modes& modes) {
  for (const auto always :
       {spv::CapabilityAddresses, spv::CapabilityKernel, spv::CapabilityGenericPointer})
    out_.require(always);
  out_.add(assembler::imports, spv::OpExtInstImport, assembler::with_text({maths_}, "OpenCL.std"));
  const auto add = [&](spv::Op operation, const words& operands) {
    out_.add(assembler::header, operation, operands);
  };
  add(spv::OpMemoryModel, {spv::AddressingModelPhysical64, spv::MemoryModelOpenCL});

  const word kernel = id_of(entry);
  words entry_point = assembler::with_text({spv::ExecutionModelKernel, kernel}, entry.getName());
  for (const auto& [which, variable] : inputs_) entry_point.push_back(variable);
  add(spv::OpEntryPoint, entry_point);
  add(spv::OpExecutionMode, {kernel, spv::ExecutionModeContractionOff});
  if (const auto [x, y, z] = modes.local_size; x != 0)
    add(spv::OpExecutionMode, {kernel, spv::ExecutionModeLocalSize, x, y, z});
  if (modes.sub_group_size != 0) {
    out_.require(spv::CapabilitySubgroupDispatch);
    add(spv::OpExecutionMode, {kernel, spv::ExecutionModeSubgroupSize, modes.sub_group_size});
  }
  constexpr word opencl_2_0 = 200'000;
  add(spv::OpSource, {spv::SourceLanguageOpenCL_C, opencl_2_0});
}

words writer::write(llvm::Function& entry, const execution_modes& modes) {
  write_function(entry);
  write_header(entry, modes);
  return out_.finish(modes.sub_group_size != 0 ? version_1_1 : version_1_0);
}

std::vector<std::uint32_t> write_module(llvm::Function& entry, const execution_modes& modes) {
  return writer().write(entry, modes);
}

} // namespace falx::jit::spirv
