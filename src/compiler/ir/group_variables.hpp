// Variables of the type work_group_static, or arrays of it.
#pragma once

namespace llvm {
class Function;
class GlobalVariable;
class Type;
} // namespace llvm

namespace falx::compiler {

bool is_group_variable(llvm::Type& type);
/// Whether it has one as a member, which would be each work-item's own.
bool hides_group_variable(llvm::Type& type);

/// Makes a declaration one of the image's variables in local memory.
void define_in_local_memory(llvm::GlobalVariable& variable);

/// Does so for a function's own.
void move_group_variables(llvm::Function& function);

} // namespace falx::compiler
