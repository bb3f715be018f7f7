// All that the CPU's target knows of an instruction set, beyond its model. One source file defines
// it for each architecture.
#pragma once

#include "jit/model/cpu.hpp"

#include <memory>
#include <string>
#include <string_view>

namespace llvm {
class IRBuilderBase;
class TargetMachine;
class TargetOptions;
class Value;
} // namespace llvm

namespace falx::jit::cpu::architecture {

/// Of the final IR under FALX_DUMP.
std::string_view dump_suffix();

/// For a CPU as Clang's -march names it, or if that is empty for this machine's.
std::unique_ptr<llvm::TargetMachine> make_machine(const std::string& cpu,
                                                  const llvm::TargetOptions&);

const cpu_model& model_for(const llvm::TargetMachine&);
bool has_fused_multiply_add(const llvm::TargetMachine&);

/// The function of glibc's libmvec that does the work of `name`, as in "tanf", for `width` values
/// in a register of `bits`. Empty if it has none that is within SYCL's limits.
std::string vector_maths_symbol(std::string_view name, unsigned arguments, unsigned bits,
                                unsigned width);

/// Of a float or a vector of them, if the model `estimates_roots`.
llvm::Value* estimate_reciprocal_root(llvm::IRBuilderBase&, llvm::Value*);

/// A register of 32-bit integers, in the order that the low bits of `places` give, if the model
/// `permutes_words`.
llvm::Value* permute_words(llvm::IRBuilderBase&, llvm::Value* words, llvm::Value* places);

/// Of 16 bytes, or of the model's `shuffled_bytes`, those that a register of `places` names.
llvm::Value* shuffle_bytes(llvm::IRBuilderBase&, llvm::Value* bytes, llvm::Value* places);

/// Orders the stores that bypassed the caches before all later ones.
void fence_streamed_stores(llvm::IRBuilderBase&);

} // namespace falx::jit::cpu::architecture
