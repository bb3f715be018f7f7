// The frame of a pass that replaces each value of some types with several values of simpler ones.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace falx::jit::spirv {

class splitter {
public:
  virtual ~splitter() = default;

  /// Every block must be reachable.
  void run(llvm::Function& function);

protected:
  using parts = llvm::SmallVector<llvm::Value*, 4>;

  explicit splitter(llvm::LLVMContext& context) : code(context) {}

  /// A value that is not split is its own one part.
  parts parts_of(llvm::Value* value);

  virtual bool is_split(const llvm::Type* type) const = 0;
  /// Whether the instruction makes or uses a value that is split.
  virtual bool is_affected(const llvm::Instruction& instruction) const;
  virtual parts split_constant(llvm::Constant& constant) = 0;
  /// Builds the parts of an instruction's result. Phi, select and freeze are not asked for.
  virtual parts split(llvm::Instruction& instruction) = 0;

  llvm::IRBuilder<> code;

private:
  parts rebuild(llvm::Instruction& instruction);

  llvm::DenseMap<llvm::Value*, parts> parts_;
};

} // namespace falx::jit::spirv
