// Before:  call void @__falx_sample_texture(i64 %image, i1 false, i1 true, %x, %y, %z, ptr %color)
// After:   %four = call asm "tex.2d.v4.f32.f32 {$0, $1, $2, $3}, [$4, {$5, $6}];"
//          store ..., ptr %color
//
// Only NVIDIA's targets have the units. Textures and surfaces are memory that no pointer reaches,
// so loads and stores move freely around these instructions.
#include "jit/core/builtins.hpp"
#include "jit/core/passes.hpp"
#include "support/text.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Module.h>

namespace falx::jit {
namespace {

constexpr unsigned texel_words = 4;

bool is_set(const llvm::CallInst& site, unsigned operand) {
  return llvm::cast<llvm::ConstantInt>(site.getArgOperand(operand))->isOne();
}

/// With a `word`, it has four results of that type, which go to `results`.
void emit_instructions(llvm::IRBuilderBase& code, const std::string& text, const char* constraints,
                       llvm::ArrayRef<llvm::Value*> inputs, llvm::Type* word = nullptr,
                       llvm::Value* results = nullptr) {
  const auto types = llvm::map_to_vector(inputs, [](llvm::Value* each) { return each->getType(); });
  llvm::Type* result = word ? llvm::StructType::get(word, word, word, word) : code.getVoidTy();
  llvm::CallInst* made = code.CreateCall(
      llvm::InlineAsm::get(llvm::FunctionType::get(result, types, false), text, constraints, !word),
      inputs);
  made->setMemoryEffects(llvm::MemoryEffects::inaccessibleMemOnly(word ? llvm::ModRefInfo::Ref
                                                                       : llvm::ModRefInfo::ModRef));
  made->setDoesNotThrow();
  made->addFnAttr(llvm::Attribute::WillReturn);
  for (unsigned index = 0; word && index < texel_words; ++index)
    code.CreateStore(code.CreateExtractValue(made, index),
                     code.CreateConstGEP1_32(word, results, index));
}

llvm::Value* sample_texture(llvm::IRBuilderBase& code, llvm::CallInst& site) {
  const bool is_deep = is_set(site, 1), is_real = is_set(site, 2);
  emit_instructions(
      code,
      concat("tex.", is_deep ? "3d" : "2d", ".v4.", is_real ? "f32" : "u32",
             ".f32 {$0, $1, $2, $3}, [$4, {$5, $6", is_deep ? ", $7, $7" : "", "}];"),
      is_real ? "=f,=f,=f,=f,l,f,f,f" : "=r,=r,=r,=r,l,f,f,f",
      {site.getArgOperand(0), site.getArgOperand(3), site.getArgOperand(4), site.getArgOperand(5)},
      is_real ? code.getFloatTy() : code.getInt32Ty(), site.getArgOperand(6));
  return nullptr;
}

/// Each size of texel has an instruction, under a test that the driver folds once the size is
/// known. Operands 0 to 3 are the words; then come the surface, the size, and the place, across in
/// bytes.
std::string surface_instructions(bool is_deep, bool writes) {
  struct form {
    int bytes;
    const char* type;
    const char* registers;
  };
  constexpr form forms[] = {{1, "b8", "{narrow}"},
                            {2, "b16", "{narrow}"},
                            {4, "b32", "{$0}"},
                            {8, "v2.b32", "{$0, $1}"},
                            {16, "v4.b32", "{$0, $1, $2, $3}"}};
  const char* const place = is_deep ? "[$4, {$6, $7, $8, $8}]" : "[$4, {$6, $7}]";
  std::string text = "{ .reg .pred fits; .reg .b16 narrow; ";
  text += writes ? "cvt.u16.u32 narrow, $0; "
                 : "mov.b16 narrow, 0; mov.b32 $1, 0; mov.b32 $2, 0; mov.b32 $3, 0; ";
  for (const form& each : forms) {
    if (!writes && each.bytes == 4) text += "cvt.u32.u16 $0, narrow; ";
    text += concat("setp.eq.s32 fits, $5, ", each.bytes, "; @fits ", writes ? "sust" : "suld",
                   ".b.", is_deep ? "3d." : "2d.", each.type, ".zero ",
                   writes ? place : each.registers, ", ", writes ? each.registers : place, "; ");
  }
  return text + "}";
}

llvm::Value* access_surface(llvm::IRBuilderBase& code, llvm::CallInst& site, bool writes) {
  llvm::Type* word = code.getInt32Ty();
  llvm::Value* bytes = site.getArgOperand(2);
  llvm::Value* words = site.getArgOperand(6);
  llvm::SmallVector<llvm::Value*> inputs;
  for (unsigned index = 0; writes && index < texel_words; ++index)
    inputs.push_back(code.CreateLoad(word, code.CreateConstGEP1_32(word, words, index)));
  inputs.append({site.getArgOperand(0), bytes, code.CreateMul(site.getArgOperand(3), bytes),
                 site.getArgOperand(4), site.getArgOperand(5)});
  emit_instructions(code, surface_instructions(is_set(site, 1), writes),
                    writes ? "r,r,r,r,l,r,r,r,r" : "=&r,=&r,=&r,=&r,l,r,r,r,r", inputs,
                    writes ? nullptr : word, words);
  return nullptr;
}

} // namespace

void lower_texture_units(kernel& subject) {
  const bool has_units = subject.request.isa == instruction_set::ptx;
  const bool was_asked = replace_named_calls(
      subject.module, "has_texture_units",
      [&](llvm::IRBuilderBase& code, llvm::CallInst&) { return code.getInt1(has_units); });
  const auto lower = [&](llvm::StringRef name, call_lowering step) {
    return replace_named_calls(subject.module, name, has_units ? step : never_reached) && has_units;
  };
  subject.samples_textures |= lower("sample_texture", sample_texture);
  for (const bool writes : {false, true})
    lower(writes ? "write_surface" : "read_surface",
          [&](auto& code, auto& site) { return access_surface(code, site, writes); });
  if (was_asked) run(subject, "function(instsimplify,simplifycfg,sroa<modify-cfg>)");
}

} // namespace falx::jit
