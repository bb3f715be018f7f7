// The steps from a kernel's body to SPIR-V, in the order in which they run. Each throws falx::error
// for what it cannot express.
#pragma once

#include "jit/core/target.hpp"

namespace llvm {
class Value;
} // namespace llvm

namespace falx::jit::spirv {

/// The numbers of LLVM's address spaces, as in SPIR, but that private memory has one of its own.
enum address_space : unsigned { generic = 0, global = 1, local = 3, private_memory = 5 };

/// Leaves only the built-ins that the driver is to run. If those of sub-groups are among them, the
/// kernel's name gets abi::spirv::flat_suffix.
void lower_builtins(kernel& subject, bool is_cpu);

/// Replaces the body with a function that takes the parameters of abi/spirv_kernel.hpp.
void make_entry(kernel& subject);
/// See abi::spirv::pointers_infix and direct_infix.
std::uint64_t pointer_words(const kernel& subject);
bool follows_other_pointers(llvm::Function& entry);

/// Spells out what SPIR-V has no instruction for: most intrinsics, typed indexing, and so on.
void expand_operations(llvm::Function& entry);
/// The same for copying memory and for atomics. With `has_real_atomics`, the driver has the
/// extensions for adding floats and doubles, and for their minimum and maximum.
void expand_memory_operations(llvm::Function& entry, bool has_real_atomics);

/// Leaves no vector, structure or array as a value, but for the result of a cmpxchg.
void split_composites(llvm::Function& entry);

/// Leaves only integers of 1, 8, 16, 32 and 64 bits.
void split_integers(llvm::Function& entry);
bool is_native_width(unsigned bits);

/// Gives each pointer the narrowest address space that holds all that it may point to.
void assign_address_spaces(llvm::Function& entry);

struct execution_modes {
  std::array<std::uint32_t, 3> local_size{}; ///< Zeros for any.
  std::uint32_t sub_group_size = 0;          ///< Zero for any.
};

/// The words of a module whose one kernel is `entry`, which must be legal.
std::vector<std::uint32_t> write_module(llvm::Function& entry, const execution_modes& modes);

/// Throws, saying that SPIR-V cannot express the value.
[[noreturn]] void refuse(const llvm::Value& value);

} // namespace falx::jit::spirv
