// Before:  define void @body(ptr %launch, ptr %closure)
// After:   define void @falx_kernel(ptr addrspace(3) %local, i64 %word0, ..., i64 %word13) {
//            %closure = alloca [2 x i64]
//            store i64 %word12, ptr %closure
//            ...
#include "abi/spirv_kernel.hpp"
#include "jit/core/builtins.hpp"
#include "jit/core/origins.hpp"
#include "jit/gpu/memory_limits.hpp"
#include "jit/spirv/passes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <bit>

namespace falx::jit::spirv {
namespace {

using abi::spirv::word_bytes;

constexpr std::size_t launch_words = sizeof(abi::launch_block) / word_bytes;

llvm::Value* gather_words(llvm::IRBuilderBase& code, llvm::Argument* first, std::size_t count) {
  llvm::AllocaInst* copy = code.CreateAlloca(llvm::ArrayType::get(code.getInt64Ty(), count));
  copy->setAlignment(llvm::Align(abi::max_alignment));
  for (std::size_t index = 0; index < count; ++index) {
    llvm::Value* word = first + index;
    if (word->getType()->isPointerTy()) word = code.CreateAddrSpaceCast(word, code.getPtrTy());
    code.CreateStore(word, code.CreateConstInBoundsGEP1_64(code.getInt64Ty(), copy, index));
  }
  return copy;
}

/// Its size is rounded up, so that memory that the driver puts behind it is aligned too.
llvm::Value* make_static_local(llvm::Module& module, std::uint32_t bytes) {
  auto* type = llvm::ArrayType::get(llvm::Type::getInt8Ty(module.getContext()),
                                    llvm::alignTo(std::max(bytes, 1U), abi::max_alignment));
  auto* variable = new llvm::GlobalVariable(module, type, false, llvm::GlobalValue::InternalLinkage,
                                            llvm::UndefValue::get(type), "group_variables", nullptr,
                                            llvm::GlobalValue::NotThreadLocal, local);
  variable->setAlignment(llvm::Align(abi::max_alignment));
  return variable;
}

llvm::Value* aligned_if_padded(llvm::IRBuilderBase& code, llvm::Value* memory,
                               llvm::Value* launch) {
  llvm::Value* flags = code.CreateLoad(
      code.getInt32Ty(),
      code.CreateInBoundsPtrAdd(launch, code.getInt64(offsetof(abi::launch_block, flags))));
  llvm::Value* low_bits =
      code.CreateSelect(code.CreateIsNotNull(code.CreateAnd(flags, abi::spirv::local_is_padded)),
                        code.getInt64(abi::max_alignment - 1), code.getInt64(0));
  llvm::Value* address = code.CreatePtrToInt(memory, code.getInt64Ty());
  return code.CreatePtrAdd(memory, code.CreateAnd(code.CreateNeg(address), low_bits));
}

/// Drivers for CPUs cannot tell address spaces apart, so this compares addresses.
void locate_pointers(kernel& subject) {
  llvm::Value* launch = subject.body->getArg(0);
  std::vector<llvm::AllocaInst*> variables;
  for (llvm::Instruction& instruction : llvm::instructions(*subject.body))
    if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
      if (variable->isStaticAlloca()) variables.push_back(variable);

  replace_calls(
      *subject.body, builtin::address_space, [&](llvm::IRBuilderBase& code, llvm::CallInst& site) {
        llvm::Value* space = code.getInt32(0);
        const auto test = [&](llvm::Value* start, llvm::Value* bytes, unsigned answer) {
          llvm::Value* offset = code.CreatePtrDiff(code.getInt8Ty(), site.getArgOperand(0), start);
          space = code.CreateSelect(
              code.CreateICmpULT(offset, code.CreateZExt(bytes, offset->getType())),
              code.getInt32(answer), space);
        };
        llvm::Value* local_bytes = code.CreateInBoundsPtrAdd(
            launch, code.getInt64(offsetof(abi::launch_block, local_bytes)));
        test(call(code, builtin::local_base), code.CreateLoad(code.getInt32Ty(), local_bytes), 1);
        test(call(code, builtin::static_local_base),
             code.getInt32(gpu::declared_local_bytes(subject)), 1);
        for (llvm::AllocaInst* variable : variables)
          test(variable,
               code.getInt64(*variable->getAllocationSize(subject.module.getDataLayout())), 2);
        return space;
      });
}

} // namespace

// A driver refuses a pointer that lies in no allocation, so only those with a region qualify.
std::uint64_t pointer_words(const kernel& subject) {
  std::uint64_t words = 0;
  const auto add = [&](std::size_t offset) {
    if (offset % word_bytes == 0 && offset / word_bytes < 64)
      words |= std::uint64_t{1} << offset / word_bytes;
  };
  add(offsetof(abi::launch_block, scratch));
  add(offsetof(abi::launch_block, report));
  if (subject.image.closure_size <= abi::spirv::small_closure_bytes)
    for (const abi::pointer_fact& fact : subject.facts.pointers)
      if (fact.region != 0) add(sizeof(abi::launch_block) + fact.offset);
  return words;
}

bool follows_other_pointers(llvm::Function& entry) {
  const auto is_named = [](const llvm::Value* object) {
    return llvm::isa<llvm::Argument, llvm::AllocaInst, llvm::GlobalVariable>(object);
  };
  for (llvm::Instruction& instruction : llvm::instructions(entry)) {
    llvm::SmallVector<llvm::Value*, 2> pointers = accessed_pointers(instruction);
    if (auto* site = llvm::dyn_cast<llvm::CallInst>(&instruction))
      llvm::copy_if(site->args(), std::back_inserter(pointers),
                    [](const llvm::Value* each) { return each->getType()->isPointerTy(); });
    for (const llvm::Value* pointer : pointers) {
      llvm::SmallVector<const llvm::Value*, 2> objects;
      llvm::getUnderlyingObjects(pointer, objects, nullptr, 0);
      if (!llvm::all_of(objects, is_named)) return true;
    }
  }
  return false;
}

void make_entry(kernel& subject) {
  llvm::Module& module = subject.module;
  llvm::Function& body = *subject.body;
  locate_pointers(subject);

  const bool is_small = subject.image.closure_size <= abi::spirv::small_closure_bytes;
  const std::size_t closure_words =
      is_small ? llvm::divideCeil(subject.image.closure_size, word_bytes) : 0;
  llvm::IRBuilder<> code(module.getContext());
  const std::uint64_t pointers = pointer_words(subject);
  std::vector<llvm::Type*> parameters(1 + launch_words + closure_words, code.getInt64Ty());
  parameters.front() = code.getPtrTy(local);
  for (std::uint64_t left = pointers; left != 0; left &= left - 1)
    parameters[1 + std::countr_zero(left)] = code.getPtrTy(global);
  if (!is_small) parameters.push_back(code.getPtrTy(global));
  auto* entry = llvm::Function::Create(llvm::FunctionType::get(code.getVoidTy(), parameters, false),
                                       llvm::GlobalValue::ExternalLinkage, "", module);
  entry->splice(entry->end(), &body);

  code.SetInsertPoint(entry->front().begin());
  llvm::Argument* closure = entry->arg_begin() + 1 + launch_words;
  llvm::Value* launch = gather_words(code, entry->getArg(1), launch_words);
  body.getArg(0)->replaceAllUsesWith(launch);
  body.getArg(1)->replaceAllUsesWith(is_small ? gather_words(code, closure, closure_words)
                                              : code.CreateAddrSpaceCast(closure, code.getPtrTy()));
  body.eraseFromParent();
  entry->setName(subject.entry_name);
  subject.body = entry;
  subject.plan.register_limit = 0; // SPIR-V has no word for it.

  const auto bind = [&](builtin which, llvm::Value* memory) {
    replace_calls(*entry, which, [&](llvm::IRBuilderBase& here, llvm::CallInst& site) {
      return here.CreateAddrSpaceCast(memory, site.getType());
    });
  };
  bind(builtin::local_base, aligned_if_padded(code, entry->getArg(0), launch));
  bind(builtin::static_local_base, make_static_local(module, gpu::declared_local_bytes(subject)));
}

} // namespace falx::jit::spirv
