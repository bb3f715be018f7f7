// The built-ins of sycl/detail/builtins.hpp, as the JIT sees them.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>
#include <vector>

namespace llvm {
class CallInst;
class Function;
class IRBuilderBase;
class Instruction;
class Module;
class Value;
} // namespace llvm

// X(name, signature, effect). The symbol is __falx_name. A signature is the result, then the
// parameters: v void, b i1, w i32, l i64, p ptr.

/// These reach a target. An axis is a constant below the kernel's dimensions.
/// - A range kernel calls only global_id and global_size, and a single task none of the six.
/// - A grouped kernel never calls global_id or global_size: they are spelt out with the others.
/// - static_local_base is the start of traits.static_local_bytes, aligned to abi::max_alignment.
/// - address_space is left only where the pointer could not be traced.
#define FALX_TARGET_BUILTINS(X)                                                                    \
  X(global_id, "lw", pure)                                                                         \
  X(global_size, "lw", pure)                                                                       \
  X(local_id, "lw", pure)                                                                          \
  X(local_size, "lw", pure)                                                                        \
  X(group_id, "lw", pure)                                                                          \
  X(group_count, "lw", pure)                                                                       \
  X(sub_group_id, "w", pure)                                                                       \
  X(sub_group_lane, "w", pure)                                                                     \
  X(local_base, "p", pure)                                                                         \
  X(static_local_base, "p", pure)                                                                  \
  X(address_space, "wp", pure)                                                                     \
  X(barrier, "v", barrier)                                                                         \
  X(sub_group_barrier, "v", barrier)                                                               \
  X(shuffle_32, "www", exchange)                                                                   \
  X(shuffle_64, "llw", exchange)                                                                   \
  X(ballot, "lb", exchange)                                                                        \
  X(end_item, "v", ending)

/// The shared pipeline lowers these, as it does the atomics.
#define FALX_SHARED_BUILTINS(X)                                                                    \
  X(is_device, "b", pure)                                                                          \
  X(architecture, "l", pure)                                                                       \
  X(groups_prefer_contiguous, "b", pure)                                                           \
  X(sub_group_max_size, "w", pure)                                                                 \
  X(local_allocate, "pll", unique)                                                                 \
  X(scratch, "p", pure)                                                                            \
  X(report_buffer, "p", pure)

namespace falx::jit {

enum class builtin {
#define FALX_ENUMERATOR(name, signature, effect) name,
  FALX_TARGET_BUILTINS(FALX_ENUMERATOR) FALX_SHARED_BUILTINS(FALX_ENUMERATOR)
#undef FALX_ENUMERATOR
};

enum class builtin_effect {
  pure,     ///< Its arguments and the work-item decide its value.
  unique,   ///< Each call gives a value of its own.
  barrier,  ///< Convergent, and it reads and writes all shared memory.
  exchange, ///< Convergent, and it touches no memory that the kernel can.
  ending,   ///< The work-item has reported a failure and stops: `unreachable` follows.
};

builtin_effect effect_of(builtin);

/// Which built-in a function is, or an instruction calls.
std::optional<builtin> builtin_of(const llvm::Value&);

/// The module's declaration, with the attributes that its effect allows.
llvm::Function& declare(llvm::Module&, builtin);

llvm::CallInst* call(llvm::IRBuilderBase&, builtin);
llvm::CallInst* call(llvm::IRBuilderBase&, builtin, unsigned axis);
unsigned axis_of(const llvm::CallInst&);

/// A snapshot, so the calls may be erased on the way.
std::vector<llvm::CallInst*> calls_to(llvm::Function& caller, builtin);

/// Builds, in front of a call, what takes its place. That is null for a void built-in.
using call_lowering = llvm::function_ref<llvm::Value*(llvm::IRBuilderBase&, llvm::CallInst&)>;

void replace_calls(llvm::Function& caller, builtin, call_lowering);
/// The same for __falx_`name`, which no later pass sees. Says whether there was any call.
bool replace_named_calls(llvm::Module&, llvm::StringRef name, call_lowering);
/// The lowering of a call that a query keeps the device from making.
llvm::Value* never_reached(llvm::IRBuilderBase&, llvm::CallInst&);

/// In the order of sycl::memory_scope.
enum class scope { work_item, sub_group, work_group, device, system };

/// The name of LLVM's sync scope.
const char* sync_scope_name(scope);
/// Of an atomic instruction or a fence.
scope scope_of(const llvm::Instruction&);

} // namespace falx::jit
