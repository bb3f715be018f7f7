#include "jit/cpu/architecture.hpp"
#include "support/error.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/SubtargetFeature.h>
#include <llvm/TargetParser/X86TargetParser.h>

#include <cstring>
#include <mutex>

#include <gnu/libc-version.h>

namespace falx::jit::cpu::architecture {

using namespace llvm;

std::string_view dump_suffix() { return "x86.ll"; }

std::unique_ptr<TargetMachine> make_machine(const std::string& cpu, const TargetOptions& options) {
  static std::once_flag registered;
  std::call_once(registered, [] {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeX86AsmParser();
  });
  SubtargetFeatures features;
  if (cpu.empty()) {
    for (const auto& feature : sys::getHostCPUFeatures())
      features.AddFeature(feature.first(), feature.second);
  } else if (X86::parseArchX86(cpu, true) == X86::CK_None) {
    throw setting_error("FALX_CPU_ARCH", cpu,
                        "a CPU as Clang's -march names it, such as x86-64-v3 or znver4");
  }
  // Lanes that are loaded one by one are no faster, and take far longer to compile.
  features.AddFeature("fast-gather");

  const Triple triple("x86_64-unknown-linux-gnu");
  std::string problem;
  return std::unique_ptr<TargetMachine>(
      TargetRegistry::lookupTarget(triple, problem)
          ->createTargetMachine(triple, cpu.empty() ? sys::getHostCPUName() : StringRef(cpu),
                                features.getString(), options, Reloc::PIC_));
}

const cpu_model& model_for(const TargetMachine& machine) {
  const MCSubtargetInfo& cpu = *machine.getMCSubtargetInfo();
  if (cpu.checkFeatures("+cx16,+avx512f,+avx512bw,+avx512vl,+avx512dq"))
    return cpu.checkFeatures("+avx512vbmi") ? avx512_vbmi_model : avx512_model;
  return cpu.checkFeatures("+cx16,+avx2") ? avx2_model : x86_model;
}

bool has_fused_multiply_add(const TargetMachine& machine) {
  return machine.getMCSubtargetInfo()->checkFeatures("+fma");
}

std::string vector_maths_symbol(std::string_view name, unsigned arguments, unsigned bits,
                                unsigned width) {
  constexpr std::string_view offered[] = {
      "acos",  "acosh", "asin", "asinh", "atan",  "atan2", "atanh", "cbrt",  "cos",
      "cosh",  "erf",   "erfc", "exp",   "exp10", "exp2",  "expm1", "hypot", "log",
      "log10", "log1p", "log2", "pow",   "sin",   "sinh",  "tan",   "tanh"};
  constexpr std::string_view before_glibc_2_35[] = {"cos", "exp", "log", "pow", "sin"};
  static const bool has_all = strverscmp(gnu_get_libc_version(), "2.35") >= 0;
  if (name == "logf") return {}; // It is nearly 4 ULP out, and SYCL allows 3.
  const std::string_view plain = name.substr(0, name.size() - (bits / width == 32 ? 1 : 0));
  if (has_all ? !is_contained(offered, plain) : !is_contained(before_glibc_2_35, plain)) return {};
  const char* isa = bits == 512 ? "e" : bits == 256 ? "d" : "b";
  return falx::concat("_ZGV", isa, "N", width, std::string(arguments, 'v'), "_", name);
}

// AVX-512's estimate is good to 14 bits, for subnormals too.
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

Value* permute_words(IRBuilderBase& builder, Value* words, Value* places) {
  const bool is_wide = words->getType()->getPrimitiveSizeInBits() == 512;
  return builder.CreateIntrinsic(
      is_wide ? Intrinsic::x86_avx512_permvar_si_512 : Intrinsic::x86_avx2_permd, {words, places});
}

Value* shuffle_bytes(IRBuilderBase& builder, Value* bytes, Value* places) {
  if (bytes->getType() == places->getType())
    return builder.CreateIntrinsic(Intrinsic::x86_avx512_permvar_qi_512, {bytes, places});
  // Each 16 bytes of the result come from their own 16 of the operand.
  SmallVector<int> repeated(cast<FixedVectorType>(places->getType())->getNumElements());
  for (const auto [index, each] : enumerate(repeated)) each = static_cast<int>(index % 16);
  return builder.CreateIntrinsic(repeated.size() == 64 ? Intrinsic::x86_avx512_pshuf_b_512
                                                       : Intrinsic::x86_avx2_pshuf_b,
                                 {builder.CreateShuffleVector(bytes, repeated), places});
}

void fence_streamed_stores(IRBuilderBase& builder) {
  builder.CreateIntrinsic(Intrinsic::x86_sse_sfence, {});
}

} // namespace falx::jit::cpu::architecture
