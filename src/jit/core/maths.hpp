// The maths that a target supplies. The pipeline renames each such function, so that LLVM neither
// folds it with the host's library nor swaps it for another: sinf and llvm.sin.f32 both become
// __falx_math_sinf. All are scalar and touch no memory.
//
// What IEEE 754 defines exactly stays an LLVM intrinsic: fma, sqrt, fabs, copysign, floor, ceil,
// trunc, rint, round, roundeven, minnum, maxnum, minimum and maximum. The rest of C's library, and
// all of it for half, is spelt in terms of those and these.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <optional>
#include <string_view>

namespace llvm {
class IRBuilderBase;
class Value;
} // namespace llvm

// clang-format off
/// C's functions of one and of two arguments, and rsqrt. Each also has a float form, ending in f.
#define FALX_UNARY_MATHS(X)                                                                        \
  X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(cos) X(cosh) X(erf) X(erfc)         \
  X(exp) X(exp10) X(exp2) X(expm1) X(j0) X(j1) X(lgamma) X(log) X(log10) X(log1p) X(log2)          \
  X(rsqrt) X(sin) X(sinh) X(tan) X(tanh) X(tgamma) X(y0) X(y1)
#define FALX_BINARY_MATHS(X) X(atan2) X(fmod) X(hypot) X(pow) X(remainder)

/// Those of math_builtins.hpp, for float only: __falx_math_native_sin and so on.
#define FALX_NATIVE_MATHS(X)                                                                       \
  X(native_sin) X(native_cos) X(native_exp2) X(native_log2) X(native_sqrt) X(native_rsqrt)         \
  X(native_divide)
// clang-format on

namespace falx::jit {

inline constexpr std::string_view maths_prefix = "__falx_math_";

/// "sinf", for the function __falx_math_sinf or a call of it.
std::optional<std::string_view> maths_name(const llvm::Value&);

/// Its arguments and its result have one type.
llvm::Value* call_maths(llvm::IRBuilderBase&, std::string_view name, llvm::ArrayRef<llvm::Value*>);

/// A function of one float, such as "logf", in terms of the native ones. Null if it has no such
/// form.
llvm::Value* approximate_maths(llvm::IRBuilderBase&, std::string_view name, llvm::Value* x);

} // namespace falx::jit
