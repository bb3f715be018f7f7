// What the lowerings for NVPTX and AMDGPU share.
#pragma once

#include "jit/core/target.hpp"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace llvm {
class IRBuilderBase;
class Value;
} // namespace llvm

namespace falx::jit::gpu {

/// LLVM's numbers, which are the same for both.
enum address_space : unsigned { generic_space = 0, global_space = 1, shared_space = 3 };

enum class grid_value { thread_index, block_size, block_index, grid_size };
/// Gives an i32.
using grid_reader = llvm::function_ref<llvm::Value*(llvm::IRBuilderBase&, grid_value, unsigned)>;

/// Replaces the ids and sizes that the pass lower-grid has left.
void read_grid(kernel&, grid_reader);

/// Makes all that the module defines private to it, but for the body and LLVM's own lists.
void internalise(kernel&);

/// Makes variables of the local accessors' memory and the group's own.
void define_local_memory(kernel&);

/// `shuffle` takes a 32-bit word and a lane.
void lower_shuffles(
    kernel&,
    llvm::function_ref<llvm::Value*(llvm::IRBuilderBase&, llvm::Value*, llvm::Value*)> shuffle);

/// Sets a looped kernel's group size, and refuses sub-groups of another size.
void choose_sizes(kernel&, unsigned warp_size);

/// Whether the closure comes in global memory. See abi/gpu_kernel.hpp.
bool has_large_closure(const kernel&);

/// The most threads that a block of this kernel can have.
unsigned greatest_block(const kernel&);

/// A mangled C++ name, which profilers show as falx::blur_3. It cannot be an assembler's own word.
std::string symbol_for(const kernel&);

} // namespace falx::jit::gpu
