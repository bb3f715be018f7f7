// How a value differs between the work-items of a set, numbered as lanes from 0.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstdint>

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace falx::jit::spmd {

/// In a linear value, lane `n` holds `base + n * stride`, wrapping as its type does. Only integers
/// and pointers have a stride or a guard.
struct shape {
  enum class form : std::uint8_t { unknown, linear, varying };

  form kind = form::unknown;
  /// Linear only if a check at run time passes, as when an index is extended that might wrap
  /// between two lanes.
  bool guarded = false;
  /// So many low bits of the base are zero.
  std::uint8_t zero_bits = 0;
  /// In bytes, for a pointer.
  std::int64_t stride = 0;

  static shape uniform() { return {.kind = form::linear}; }
  static shape varying() { return {.kind = form::varying}; }
  /// The lane's own number.
  static shape lane() { return {.kind = form::linear, .zero_bits = 64, .stride = 1}; }

  bool is_known() const { return kind != form::unknown; }
  bool is_varying() const { return kind == form::varying; }
  bool is_linear() const { return kind == form::linear && !guarded; }
  bool is_uniform() const { return is_linear() && stride == 0; }

  bool operator==(const shape&) const = default;
};

/// What holds of a value that may be either, if all lanes choose alike.
shape either(const shape&, const shape&);

/// The shape of an instruction other than a phi, from those of its operands, which are known.
shape derive_shape(const llvm::Instruction&, unsigned lanes,
                   llvm::function_ref<shape(const llvm::Value*)> shape_of);

/// An extension, shift right, mask, division or remainder keeps an operand with a stride linear if
/// the operand does not wrap between the first lane and the last, and the results for those two
/// are as far apart as the stride says. That is the check of a guarded value.
enum class wrap_check { none, as_signed, as_unsigned };

/// Which wrapping matters to the instruction, or none if it is not of those kinds.
wrap_check wrap_check_of(const llvm::Instruction&);

} // namespace falx::jit::spmd
