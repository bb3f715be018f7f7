#include "jit/cpu/maths.hpp"

#include "jit/core/bitcode.hpp"
#include "jit/core/maths.hpp"
#include "jit/cpu/architecture.hpp"
#include "jit/cpu/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace falx::devicelib {
std::span<const std::byte> cpu_bitcode();
std::span<const std::byte> cpu_fused_bitcode();
} // namespace falx::devicelib

namespace falx::jit::cpu {

using namespace llvm;

std::string_view library_name(std::string_view name) {
  constexpr std::string_view prefix = "library_";
  return name.substr(name.starts_with(prefix) ? prefix.size() : 0);
}

void define_inline_maths(Module& module, bool has_fused_multiply_add) {
  if (none_of(module, [](const Function& function) { return maths_name(function).has_value(); }))
    return;
  link_needed(module, devicelib::cpu_bitcode());
  if (has_fused_multiply_add) link_needed(module, devicelib::cpu_fused_bitcode());
}

Value* reciprocal_root(IRBuilderBase& builder, Value* x, const cpu_model& model) {
  const auto constant = [&](double value) { return ConstantFP::get(x->getType(), value); };
  if (!model.estimates_roots)
    return builder.CreateFDiv(constant(1), builder.CreateUnaryIntrinsic(Intrinsic::sqrt, x));
  // One step of Newton's method. For 0 and infinity, the error is a NaN and the estimate is right.
  Value* guess = architecture::estimate_reciprocal_root(builder, builder.CreateFreeze(x));
  Value* error = builder.CreateFMA(builder.CreateFNeg(builder.CreateFMul(x, guess)),
                                   builder.CreateFMul(guess, constant(0.5)), constant(0.5));
  error = builder.CreateSelect(builder.CreateFCmpOLT(error, constant(1)), error, constant(1));
  return builder.CreateFMA(guess, error, guess);
}

void expand_reciprocal_roots(kernel& subject) {
  for (Instruction& site : make_early_inc_range(instructions(*subject.body))) {
    if (maths_name(site) != "rsqrtf") continue;
    IRBuilder<> builder(&site);
    site.replaceAllUsesWith(reciprocal_root(builder, site.getOperand(0), *subject.model.cpu));
    site.eraseFromParent();
  }
}

void bind_library_maths(kernel& subject) {
  for (Function& function : subject.module)
    if (const std::optional<std::string_view> name = maths_name(function)) {
      function.addFnAttr(Attribute::NoBuiltin);
      function.setName(std::string(library_name(*name)));
    }
}

} // namespace falx::jit::cpu
