// Before:  call float @__falx_math_expf(float %x)
//          call float @__falx_math_native_sin(float %x)
// After:   call float @__nv_expf(float %x)                     ; defined, from libdevice
//          call float asm "sin.approx.ftz.f32 $0, $1;"(float %x)
#include "jit/core/maths.hpp"

#include "jit/core/bitcode.hpp"
#include "jit/gpu/lowering.hpp"
#include "jit/ptx/passes.hpp"
#include "support/error.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>

namespace falx::jit::ptx {
namespace {

constexpr std::pair<std::string_view, const char*> instructions[] = {
    {"rsqrtf", "rsqrt.approx.f32 $0, $1;"},
    {"native_sin", "sin.approx.ftz.f32 $0, $1;"},
    {"native_cos", "cos.approx.ftz.f32 $0, $1;"},
    {"native_exp2", "ex2.approx.ftz.f32 $0, $1;"},
    {"native_log2", "lg2.approx.ftz.f32 $0, $1;"},
    {"native_sqrt", "sqrt.approx.ftz.f32 $0, $1;"},
    {"native_rsqrt", "rsqrt.approx.ftz.f32 $0, $1;"},
    {"native_divide", "div.approx.ftz.f32 $0, $1, $2;"}};

/// Null where libdevice does the work.
const char* instruction_for(std::string_view name, unsigned sm, bool approximates) {
  if (name == "tanhf" && approximates && sm >= 75) return "tanh.approx.f32 $0, $1;";
  for (const auto& [function, text] : instructions)
    if (function == name) return text;
  return nullptr;
}

/// Whether the call now needs libdevice.
bool bind(llvm::CallInst& site, std::string_view name, unsigned sm, bool approximates) {
  if (const char* text = instruction_for(name, sm, approximates)) {
    site.setCalledOperand(llvm::InlineAsm::get(site.getFunctionType(), text,
                                               site.arg_size() == 1 ? "=f,f" : "=f,f,f", false));
    site.setDoesNotAccessMemory();
    site.setDoesNotThrow();
    site.addFnAttr(llvm::Attribute::WillReturn);
    return false;
  }
  site.setCalledFunction(
      site.getModule()->getOrInsertFunction(concat("__nv_", name), site.getFunctionType()));
  return true;
}

/// It takes half the instructions of LLVM's own way.
void round_in_two_steps(llvm::IntrinsicInst& site) {
  llvm::IRBuilder<> code(&site);
  llvm::Value* x = site.getArgOperand(0);
  llvm::Value* sum = code.CreateIntrinsic(
      x->getType()->isFloatTy() ? llvm::Intrinsic::nvvm_add_rz_f : llvm::Intrinsic::nvvm_add_rz_d,
      {x, code.CreateCopySign(llvm::ConstantFP::get(x->getType(), 0.5), x)});
  site.setArgOperand(0, sum);
  site.setCalledFunction(llvm::Intrinsic::getOrInsertDeclaration(
      site.getModule(), llvm::Intrinsic::trunc, {x->getType()}));
}

/// libdevice asks whether it is to divide precisely, and to flush subnormal numbers.
void answer_questions(llvm::Module& module, unsigned sm, bool approximates) {
  llvm::Function* reflect = module.getFunction("__nvvm_reflect");
  if (!reflect) return;
  for (llvm::User* user : llvm::make_early_inc_range(reflect->users())) {
    auto* site = llvm::cast<llvm::CallInst>(user);
    llvm::StringRef question;
    llvm::getConstantStringInfo(site->getArgOperand(0)->stripPointerCasts(), question);
    const unsigned answer = question == "__CUDA_ARCH" ? sm * 10
                            : question == "__CUDA_FTZ"
                                ? approximates
                                : !approximates && question.starts_with("__CUDA_PREC_");
    site->replaceAllUsesWith(llvm::ConstantInt::get(site->getType(), answer));
    site->eraseFromParent();
  }
}

/// A sine and a cosine of one angle share its reduction. libdevice gives the same bits either way.
void pair_sines(llvm::Function& body, const std::string& suffix) {
  const llvm::Function* sine = body.getParent()->getFunction("__nv_sin" + suffix);
  const llvm::Function* cosine = body.getParent()->getFunction("__nv_cos" + suffix);
  if (!sine || !cosine) return;
  for (llvm::BasicBlock& block : body) {
    llvm::MapVector<llvm::Value*, std::array<llvm::CallInst*, 2>> by_angle;
    for (llvm::Instruction& step : block)
      if (auto* site = llvm::dyn_cast<llvm::CallInst>(&step);
          site && llvm::is_contained({sine, cosine}, site->getCalledFunction()))
        by_angle[site->getArgOperand(0)][site->getCalledFunction() == cosine] = site;
    for (const auto [sin_call, cos_call] : llvm::make_second_range(by_angle)) {
      if (!sin_call || !cos_call) continue;
      llvm::Type* real = sin_call->getType();
      llvm::IRBuilder<> code(&body.front(), body.front().begin());
      const std::array<llvm::Value*, 2> results{code.CreateAlloca(real), code.CreateAlloca(real)};
      code.SetInsertPoint(sin_call->comesBefore(cos_call) ? sin_call : cos_call);
      code.CreateCall(body.getParent()->getOrInsertFunction("__nv_sincos" + suffix,
                                                            code.getVoidTy(), real, code.getPtrTy(),
                                                            code.getPtrTy()),
                      {sin_call->getArgOperand(0), results[0], results[1]});
      sin_call->replaceAllUsesWith(code.CreateLoad(real, results[0]));
      cos_call->replaceAllUsesWith(code.CreateLoad(real, results[1]));
      sin_call->eraseFromParent();
      cos_call->eraseFromParent();
    }
  }
}

/// A few are quickest inline. Many crowd the registers, and take long to compile.
void keep_many_sines_as_calls(llvm::Module& module) {
  constexpr std::size_t most_inline = 8;
  std::vector<llvm::User*> sites;
  for (const char* name : {"__nv_sin", "__nv_cos"})
    if (llvm::Function* function = module.getFunction(name))
      llvm::append_range(sites, function->users());
  if (sites.size() > most_inline)
    for (llvm::User* site : sites) llvm::cast<llvm::CallInst>(site)->setIsNoInline();
}

bool is_table(const llvm::Value* object) {
  return llvm::isa<llvm::GlobalVariable>(object) && object->getName().starts_with("__cudart_");
}

/// LLVM sinks a polynomial towards its use. Unless the loads of its coefficients may follow, each
/// sine that is pending holds a dozen registers.
void mark_table_loads(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
        load && is_table(llvm::getUnderlyingObject(load->getPointerOperand())))
      load->setMetadata(llvm::LLVMContext::MD_invariant_load,
                        llvm::MDNode::get(function.getContext(), {}));
}

} // namespace

void link_maths(kernel& subject, const std::string& libdevice, unsigned sm) {
  for (llvm::Instruction& instruction : llvm::instructions(*subject.body))
    if (auto* site = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
        site && site->getIntrinsicID() == llvm::Intrinsic::round &&
        (site->getType()->isFloatTy() || site->getType()->isDoubleTy()))
      round_in_two_steps(*site);
  std::string needed;
  for (llvm::Instruction& instruction : llvm::instructions(*subject.body))
    if (const auto name = maths_name(instruction))
      if (bind(llvm::cast<llvm::CallInst>(instruction), *name, sm, subject.approximates_maths))
        needed = *name;
  if (needed.empty()) return;
  for (const char* suffix : {"", "f"}) pair_sines(*subject.body, suffix);
  keep_many_sines_as_calls(subject.module);

  const auto file = llvm::MemoryBuffer::getFile(libdevice, false, false);
  if (!file)
    throw error("it calls ", needed, ", which is in NVIDIA's libdevice, and ",
                libdevice.empty() ? "no CUDA toolkit was found"
                                  : concat(libdevice, ": ", file.getError().message()),
                ". Set CUDA_HOME to a toolkit, or FALX_LIBDEVICE to a copy of libdevice.10.bc.");
  link_needed(subject.module,
              std::as_bytes(std::span((*file)->getBufferStart(), (*file)->getBufferSize())));
  answer_questions(subject.module, sm, subject.approximates_maths);
  for (llvm::Function& function : subject.module) mark_table_loads(function);
  gpu::internalise(subject);
}

} // namespace falx::jit::ptx
