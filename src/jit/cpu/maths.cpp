#include "jit/cpu/maths.hpp"

#include "jit/core/bitcode.hpp"
#include "jit/core/maths.hpp"
#include "jit/cpu/vector/vectorise.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/Module.h>

namespace falx::devicelib {
std::span<const std::byte> cpu_bitcode();
std::span<const std::byte> cpu_fused_bitcode();
} // namespace falx::devicelib

namespace falx::jit::cpu {

using namespace llvm;

namespace {

/// The inline functions reach the library's own under a prefix.
std::string_view library_name(std::string_view name) {
  constexpr std::string_view prefix = "library_";
  return name.substr(name.starts_with(prefix) ? prefix.size() : 0);
}

/// AVX-512's estimate is good to 14 bits, for subnormals too.
Value* estimate_reciprocal_root(IRBuilderBase& builder, Value* x) {
  const auto* type = dyn_cast<FixedVectorType>(x->getType());
  if (!type)
    return builder.CreateExtractElement(
        estimate_reciprocal_root(builder, builder.CreateVectorSplat(4, x)), 0UL);
  const unsigned width = std::min(type->getNumElements(), 16U);
  const Intrinsic::ID which = width == 16  ? Intrinsic::x86_avx512_rsqrt14_ps_512
                              : width == 8 ? Intrinsic::x86_avx512_rsqrt14_ps_256
                                           : Intrinsic::x86_avx512_rsqrt14_ps_128;
  Value* all = Constant::getAllOnesValue(builder.getIntNTy(std::max(width, 8U)));
  SmallVector<Value*> parts;
  for (unsigned first = 0; first < type->getNumElements(); first += width) {
    Value* part = builder.CreateShuffleVector(x, createSequentialMask(first, width, 0));
    parts.push_back(builder.CreateIntrinsic(which, {part, part, all}));
  }
  return parts.size() == 1 ? parts[0] : concatenateVectors(builder, parts);
}

} // namespace

void define_inline_maths(Module& module, bool has_fused_multiply_add) {
  if (none_of(module, [](const Function& function) { return maths_name(function).has_value(); }))
    return;
  link_needed(module, devicelib::cpu_bitcode());
  if (has_fused_multiply_add) link_needed(module, devicelib::cpu_fused_bitcode());
}

std::string vector_maths_symbol(std::string_view name, unsigned arguments, unsigned bits,
                                unsigned width) {
  constexpr std::string_view offered[] = {
      "acos",  "acosh", "asin", "asinh", "atan",  "atan2", "atanh", "cbrt",  "cos",
      "cosh",  "erf",   "erfc", "exp",   "exp10", "exp2",  "expm1", "hypot", "log",
      "log10", "log1p", "log2", "pow",   "sin",   "sinh",  "tan",   "tanh"};
  name = library_name(name);
  if (name == "logf") return {}; // It is nearly 4 ULP out, and SYCL allows 3.
  if (!is_contained(offered, name.substr(0, name.size() - (bits / width == 32 ? 1 : 0)))) return {};
  const char* isa = bits == 512 ? "e" : bits == 256 ? "d" : "b";
  return falx::concat("_ZGV", isa, "N", width, std::string(arguments, 'v'), "_", name);
}

Value* reciprocal_root(IRBuilderBase& builder, Value* x, const vector_unit& unit) {
  const auto constant = [&](double value) { return ConstantFP::get(x->getType(), value); };
  if (unit.bits < 512)
    return builder.CreateFDiv(constant(1), builder.CreateUnaryIntrinsic(Intrinsic::sqrt, x));
  // One step of Newton's method. For 0 and infinity, the error is a NaN and the estimate is right.
  Value* guess = estimate_reciprocal_root(builder, builder.CreateFreeze(x));
  Value* error = builder.CreateFMA(builder.CreateFNeg(builder.CreateFMul(x, guess)),
                                   builder.CreateFMul(guess, constant(0.5)), constant(0.5));
  error = builder.CreateSelect(builder.CreateFCmpOLT(error, constant(1)), error, constant(1));
  return builder.CreateFMA(guess, error, guess);
}

void expand_reciprocal_roots(Function& function, const vector_unit& unit) {
  for (Instruction& site : make_early_inc_range(instructions(function))) {
    if (maths_name(site) != "rsqrtf") continue;
    IRBuilder<> builder(&site);
    site.replaceAllUsesWith(reciprocal_root(builder, site.getOperand(0), unit));
    site.eraseFromParent();
  }
}

void bind_library_maths(Module& module) {
  for (Function& function : module)
    if (const std::optional<std::string_view> name = maths_name(function)) {
      function.addFnAttr(Attribute::NoBuiltin);
      function.setName(std::string(library_name(*name)));
    }
}

} // namespace falx::jit::cpu
