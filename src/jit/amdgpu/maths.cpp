// Before:  call float @__falx_math_expf(float %x)
// After:   call float @__ocml_exp_f32(float %x)               ; defined, from ocml.bc
#include "jit/core/maths.hpp"

#include "jit/amdgpu/passes.hpp"
#include "jit/core/bitcode.hpp"
#include "jit/gpu/lowering.hpp"
#include "support/error.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>

namespace falx::jit::amdgpu {
namespace {

void divide_quickly(llvm::CallInst& site) {
  llvm::FastMathFlags flags;
  flags.setAllowReciprocal();
  flags.setApproxFunc();
  site.replaceAllUsesWith(
      llvm::IRBuilder<>(&site).CreateFDivFMF(site.getArgOperand(0), site.getArgOperand(1), flags));
  site.eraseFromParent();
}

void bind(llvm::CallInst& site, std::string_view name) {
  const bool is_float = site.getType()->isFloatTy();
  if (is_float && !name.starts_with("native_")) name.remove_suffix(1);
  site.setCalledFunction(site.getModule()->getOrInsertFunction(
      concat("__ocml_", name, is_float ? "_f32" : "_f64"), site.getFunctionType()));
}

/// ocml reads how it is to be compiled from variables: precisely, and with subnormal numbers.
void define_options(kernel& subject, unsigned isa) {
  for (llvm::GlobalVariable& option : subject.module.globals()) {
    llvm::StringRef name = option.getName();
    if (!option.isDeclaration() || !name.consume_front("__oclc_")) continue;
    const bool is_on = name == "correctly_rounded_sqrt32" ||
                       (name == "wavefrontsize64" && subject.warp_size == 64);
    option.setInitializer(
        llvm::ConstantInt::get(option.getValueType(), name == "ISA_version" ? isa : is_on));
  }
}

} // namespace

void link_maths(kernel& subject, const std::string& ocml, unsigned isa) {
  std::string needed;
  for (auto& instruction : llvm::make_early_inc_range(llvm::instructions(*subject.body))) {
    const auto name = maths_name(instruction);
    if (name == "native_divide") {
      divide_quickly(llvm::cast<llvm::CallInst>(instruction));
    } else if (name) {
      needed = *name;
      bind(llvm::cast<llvm::CallInst>(instruction), *name);
    }
  }
  if (needed.empty()) return;

  const auto file = llvm::MemoryBuffer::getFile(ocml, false, false);
  if (!file)
    throw error("it calls ", needed, ", which is in ROCm's device libraries, and ",
                ocml.empty() ? "those were not found"
                             : concat(ocml, ": ", file.getError().message()),
                ". Set ROCM_PATH to a ROCm, or FALX_OCML to a copy of ocml.bc.");
  link_needed(subject.module,
              std::as_bytes(std::span((*file)->getBufferStart(), (*file)->getBufferSize())));
  define_options(subject, isa);
  gpu::internalise(subject);
}

} // namespace falx::jit::amdgpu
