// The passes that all targets share. pipeline.cpp names and orders them, and each file shows its
// pass's before and after. A failure throws falx::error.
#pragma once

#include "footprint/footprint.hpp"
#include "jit/core/target.hpp"

namespace llvm {
class Constant;
class LLVMContext;
class MDNode;
class Value;
} // namespace llvm

namespace falx::jit {

std::vector<pass> shared_passes();

inline constexpr const char* body_symbol = "__falx_body";

/// Followed by an offset in the closure, it names the pointer to a device_global that lies there.
inline constexpr std::string_view address_prefix = "__falx_address.";

/// Links the SYCL_EXTERNAL functions, defines the specialization constants, and names the pointers
/// to device_globals.
void link_program(llvm::Module&, const request&);

/// Gives the entry function the signature of kernel::body, and returns it.
llvm::Function& make_body(llvm::Module&, const image::contents&);

/// Gives an empty module the body of the request's parts. Each goes through `settling` alone.
void fuse_parts(kernel&, std::string_view settling);

/// For a simplified body, in which a looped kernel's visits are exposed.
footprint survey(kernel&);

/// Turns maths into calls of the common device library and of maths.hpp.
void bind_maths(llvm::Module&);

/// Binds maths, and links what the module needs of the common device library.
void link_device_library(kernel&);

/// Leaves `body` the only function defined. It draws no conclusion from undefined behaviour yet.
void inline_everything(kernel&);

void read_global_addresses(kernel&);
void allocate_group_variables(kernel&);
/// It leaves the uses in other constants.
void replace_in_code(llvm::Constant& constant, llvm::Value& value);
/// Makes each constant that holds an address a private variable.
void rebuild_address_tables(llvm::Function& entry);

void keep_null_accesses(kernel&);
/// The same for the addresses that the closure's facts have just made poison.
void keep_poison_accesses(kernel&);
void report_null_accesses(kernel&);

void copy_written_closure(kernel&);

/// Reads the closure itself in place of a private copy of a part of it.
void forward_closure_copies(kernel&);

/// For a GPU: after it, no fact and no plan changes how anything is rounded.
void settle_arithmetic(kernel&);

/// Whether a work-item can learn of another's progress, and so may count on the order of threads.
bool may_wait_for_others(const kernel&);

/// Whether plan::ungrouped is possible.
bool can_ungroup(const kernel&);
void ungroup(kernel&);

/// Sets traits.relaxed_arithmetic.
void note_relaxed_arithmetic(kernel&);

/// Makes the code of a hierarchical kernel's group act once, and shares its variables.
void lower_work_group_scope(kernel&);

/// Replaces powers that have a cheaper and exact form. It must precede apply_closure_facts, or
/// specialising could change a result.
void simplify_maths(kernel&);

/// Turns printf, assertions and traps into calls of the common device library.
void lower_reports(kernel&);

/// Inlines the target's own maths, and the code that writes reports.
void define_maths(kernel&);

void lower_atomic_calls(kernel&);

/// Lowers the built-ins for parts of a sub-group and for matrix units.
void lower_warp_operations(kernel&);

/// Lowers the built-ins for textures and surfaces.
void lower_texture_units(kernel&);

/// Places each __falx_local_allocate in the static local memory.
void allocate_local_memory(kernel&);

void align_local_accessors(kernel&);
void align_private_memory(kernel&);

/// Reduces ids and sizes to those that a target must know, and applies the facts of the shape.
void lower_index_space(kernel&);

/// Removes the barriers of a group of one, and those that directly follow another.
void drop_idle_barriers(kernel&);
void enter_sub_group_loops_together(kernel&);

/// Drops what types say of overlap, if the kernel synchronises and the target may remove barriers.
void forget_types(kernel&);

/// Lowers the other built-ins of FALX_SHARED_BUILTINS.
void lower_queries(kernel&);

/// Folds the closure's constant fields and states its pointers' alignment.
void apply_closure_facts(kernel&);

/// Tells LLVM which accesses cannot overlap, and answers __falx_address_space where it can.
void separate_memory(kernel&);
/// The domain of the alias scopes in which it does so.
llvm::MDNode* memory_domain(llvm::LLVMContext&);

/// Sets traits.steering_fields.
void find_steering_fields(kernel&);

/// Throws if the body calls or reads what no target defines.
void check_resolved(const kernel&);

/// These add to kernel::printed.
void print_accesses(kernel&);
void print_divergence(kernel&);
void print_lockstep(kernel&);
void print_barrier_regions(kernel&);

/// For after the optimiser: cuts blocks that would take long to generate code for.
void split_long_blocks(kernel&);

} // namespace falx::jit
