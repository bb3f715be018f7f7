// The steps of the shared pipeline, in the order in which they run. Each file shows its step's
// before and after. A failure throws falx::error.
#pragma once

#include "jit/core/target.hpp"

namespace falx::jit {

/// Links the SYCL_EXTERNAL functions and defines the specialization constants.
void link_program(llvm::Module&, const request&);

/// Gives the entry function the signature of kernel::body, and returns it.
llvm::Function& make_body(llvm::Module&, const image::contents&);

/// Turns maths into calls of the common device library and of maths.hpp.
void bind_maths(llvm::Module&);

/// Leaves `body` the only function defined, and tidies it. Constant arguments are constants now.
void inline_everything(llvm::Function& body, llvm::TargetMachine*);

/// Makes the code of a hierarchical kernel's group act once, and shares its variables.
void lower_work_group_scope(llvm::Function& body);

/// Replaces powers that have a cheaper and exact form. It must precede apply_closure_facts, or
/// specialising could change a result.
void simplify_maths(llvm::Function& body);

/// Turns printf, assertions and traps into calls of the common device library.
void lower_reports(kernel&);

void lower_atomics(llvm::Function& body);

/// Places each __falx_local_allocate in the static local memory.
void allocate_local_memory(kernel&);

/// Reduces ids and sizes to those that a target must know, and applies the facts of the shape.
void lower_index_space(kernel&);

/// Removes the barriers of a group of one, and those that directly follow another.
void drop_idle_barriers(kernel&);

/// Lowers the other built-ins of FALX_SHARED_BUILTINS.
void lower_queries(kernel&, bool groups_prefer_contiguous);

/// Folds the closure's constant fields and states its pointers' alignment.
void apply_closure_facts(kernel&);

/// Tells LLVM which accesses cannot overlap, and answers __falx_address_space where it can.
void separate_memory(kernel&);

/// Sets traits.steering_fields.
void find_steering_fields(kernel&);

/// Throws if the body calls or reads what no target defines.
void check_resolved(const kernel&);

} // namespace falx::jit
