// Before:  %p = call ptr @__falx_local_base()
//          %y = call i64 @__falx_shuffle_64(i64 %x, i32 %lane)
// After:   %p = addrspacecast ptr addrspace(3) @local_accessors to ptr
//          %y = the two halves of %x, each through the target's shuffle
#include "jit/gpu/lowering.hpp"

#include "abi/gpu_kernel.hpp"
#include "abi/group_size.hpp"
#include "abi/launch.hpp"
#include "jit/core/builtins.hpp"
#include "jit/gpu/memory_limits.hpp"
#include "support/error.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace falx::jit::gpu {
namespace {

using builder = llvm::IRBuilderBase;

constexpr std::size_t longest_name = 200;
constexpr unsigned group_limit = 1024;

/// With no bytes, the memory whose size the launch gives.
void define_memory(llvm::Function& body, builtin base, const char* name, std::uint64_t bytes) {
  if (calls_to(body, base).empty()) return;
  auto* type = llvm::ArrayType::get(llvm::Type::getInt8Ty(body.getContext()), bytes);
  auto* memory = new llvm::GlobalVariable(*body.getParent(), type, false,
                                          bytes != 0 ? llvm::GlobalValue::InternalLinkage
                                                     : llvm::GlobalValue::ExternalLinkage,
                                          bytes != 0 ? llvm::UndefValue::get(type) : nullptr, name,
                                          nullptr, llvm::GlobalValue::NotThreadLocal, shared_space);
  memory->setAlignment(llvm::Align(abi::max_alignment));
  // Else LLVM splits it into variables of the types that it is accessed as, which PTX may lack.
  if (bytes != 0) llvm::appendToCompilerUsed(*body.getParent(), memory);
  replace_calls(body, base, [&](builder& code, llvm::CallInst& site) {
    return code.CreateAddrSpaceCast(memory, site.getType());
  });
}

} // namespace

void internalise(kernel& subject) {
  for (llvm::GlobalObject& object : subject.module.global_objects())
    if (!object.isDeclaration() && &object != subject.body && !object.hasAppendingLinkage())
      object.setLinkage(llvm::GlobalValue::InternalLinkage);
}

void define_local_memory(kernel& subject) {
  define_memory(*subject.body, builtin::local_base, "local_accessors", 0);
  define_memory(*subject.body, builtin::static_local_base, "group_variables",
                std::max(1U, declared_local_bytes(subject)));
}

void lower_shuffles(
    kernel& subject,
    llvm::function_ref<llvm::Value*(builder&, llvm::Value*, llvm::Value*)> shuffle) {
  replace_calls(*subject.body, builtin::shuffle_32, [&](builder& code, llvm::CallInst& site) {
    return shuffle(code, site.getArgOperand(0), site.getArgOperand(1));
  });
  replace_calls(*subject.body, builtin::shuffle_64, [&](builder& code, llvm::CallInst& site) {
    llvm::Value* halves =
        code.CreateBitCast(site.getArgOperand(0), llvm::FixedVectorType::get(code.getInt32Ty(), 2));
    for (const std::uint64_t half : {0, 1})
      halves = code.CreateInsertElement(
          halves, shuffle(code, code.CreateExtractElement(halves, half), site.getArgOperand(1)),
          half);
    return code.CreateBitCast(halves, site.getType());
  });
}

void choose_sizes(kernel& subject, unsigned warp_size) {
  const unsigned size = subject.image.required_sub_group_size;
  if (size != 0 && !abi::fits_in_warp(size, warp_size))
    throw error("it needs sub-groups of ", size, ", and the target's have ", warp_size);
  subject.warp_size = warp_size;
  subject.traits.sub_group_size = size != 0 ? size : warp_size;
  if (subject.kind == image::kind::looped)
    subject.facts.shape.local_size = {subject.model.gpu->looped_group, 1, 1};
}

bool has_large_closure(const kernel& subject) {
  return subject.image.closure_size > abi::gpu::small_closure_bytes;
}

unsigned greatest_block(const kernel& subject) {
  if (subject.kind == image::kind::single_task) return 1;
  if (const auto& size = subject.facts.shape.local_size; size[0] != 0)
    return size[0] * size[1] * size[2];
  if (subject.kind == image::kind::nd_range && subject.facts.shape.group_limit != 0)
    return subject.facts.shape.group_limit;
  return subject.kind == image::kind::range ? subject.model.gpu->range_block : group_limit;
}

std::string symbol_for(const kernel& subject) {
  std::string name;
  for (const char letter : llvm::StringRef(subject.image.display_name).take_front(longest_name)) {
    if (llvm::isAlnum(letter))
      name += letter;
    else if (!name.ends_with('_'))
      name += '_';
  }
  if (name.size() > 1 && name.ends_with('_')) name.pop_back();
  if (name.empty() || llvm::isDigit(name[0])) name.insert(0, "_");
  return concat("_ZN4falx", name.size(), name, "Ev");
}

} // namespace falx::jit::gpu
