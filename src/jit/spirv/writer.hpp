// Writes legal IR as SPIR-V. It knows a fixed list of operations and refuses every other. A pointer
// always points to bytes, and is cast where it is followed.
#pragma once

#include "jit/spirv/assembler.hpp"
#include "jit/spirv/passes.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instructions.h>

namespace falx::jit::spirv {

class writer {
public:
  words write(llvm::Function& entry, const execution_modes& modes);

private:
  // writer.cpp: the module, types and values.
  word type_of(const llvm::Value& value);
  word id_of(const llvm::Value& value);
  word declare_constant(const llvm::Constant& constant);
  word declare_variable(const llvm::GlobalVariable& variable);
  word declare_storage(assembler::section where, spv::StorageClass storage, word type,
                       llvm::Align alignment, word initialiser = 0);
  word array_of(std::uint64_t bytes, llvm::Align alignment);
  void write_function(llvm::Function& entry);
  void write_header(llvm::Function& entry, const execution_modes& modes);

  word compute(spv::Op operation, word type, const words& operands) {
    return out_.compute(assembler::code, operation, type, operands);
  }
  /// The SPIR-V instruction that gives `instruction` its value.
  void define(const llvm::Instruction& instruction, spv::Op operation, const words& operands) {
    out_.compute(assembler::code, operation, type_of(instruction), operands, id_of(instruction));
  }
  void perform(spv::Op operation, const words& operands = {}) {
    out_.add(assembler::code, operation, operands);
  }
  words ids_of(llvm::User::const_op_range values);

  // instructions.cpp
  void write_instruction(const llvm::Instruction& instruction);
  void write_terminator(const llvm::Instruction& instruction);
  /// `pointer`, cast to point to a value like `pointee`.
  word address(const llvm::Value& pointer, const llvm::Value& pointee);
  void write_access(const llvm::Instruction& access);
  void write_atomic(const llvm::Instruction& access);
  word semantics(llvm::AtomicOrdering order);

  // calls.cpp
  void write_call(const llvm::CallInst& call);
  void write_builtin(const llvm::CallInst& call);
  word read_input(spv::BuiltIn which, word type);

  assembler out_;
  llvm::DenseMap<const llvm::Value*, word> ids_;
  /// The variables of the built-in inputs.
  std::map<spv::BuiltIn, word> inputs_;
  word maths_ = out_.fresh_id();
};

spv::StorageClass storage_of(const llvm::Value& pointer);

} // namespace falx::jit::spirv
