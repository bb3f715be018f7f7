// With the facts that the closure holds 1024 at 16, and pointers into two allocations at 0 and 8:
//
// Before:  %n = load i32, ptr (%closure + 16)
//          %a = load ptr, ptr %closure
//          store float %x, ptr %a
// After:   %a = load ptr, ptr %closure, !align !{i64 16}                    ; and %n is 1024
//          store float %x, ptr %a, !alias.scope !{first}, !noalias !{second, local}
//
// Scopes say nothing of barriers and fences, so accesses still stay on their side of those. A
// noalias argument would let LLVM move them across.
#include "jit/core/analyses.hpp"
#include "jit/core/builtins.hpp"
#include "jit/core/passes.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

#include <bit>

namespace falx::jit {
namespace {

/// What a load of the closure gives, if facts cover all its bytes.
llvm::Constant* known_value(const llvm::LoadInst& load, std::uint32_t offset,
                            const abi::facts& facts) {
  const llvm::DataLayout& layout = load.getDataLayout();
  llvm::SmallVector<std::uint8_t, 8> bytes;
  for (std::uint32_t at = offset; bytes.size() < layout.getTypeStoreSize(load.getType()); ++at) {
    const auto fact = llvm::find_if(facts.constants, [&](const abi::constant_fact& each) {
      return at - each.offset < each.size;
    });
    if (fact == facts.constants.end()) return nullptr;
    bytes.push_back(fact->value >> (at - fact->offset) * 8);
  }
  return llvm::ConstantFoldLoadFromConst(llvm::ConstantDataArray::get(load.getContext(), bytes),
                                         load.getType(), layout);
}

const abi::pointer_fact* fact_at(std::uint32_t offset, const abi::facts& facts) {
  const auto found = std::ranges::find(facts.pointers, offset, &abi::pointer_fact::offset);
  return found == facts.pointers.end() ? nullptr : &*found;
}

/// Bit 0 is local memory, bit 1 the launch's own, and each region of the facts has one above.
using memory_set = std::uint64_t;
constexpr memory_set local_memory = 1;
constexpr memory_set launch_memory = 2;
constexpr memory_set user_memory = ~(local_memory | launch_memory);
constexpr memory_set any_memory = ~memory_set{0};

memory_set memory_of(const origin& source, const abi::facts& facts) {
  switch (source.where) {
  case origin::place::local: return local_memory;
  case origin::place::launch: return launch_memory;
  case origin::place::captured: {
    const abi::pointer_fact* fact = fact_at(source.offset, facts);
    return fact && fact->region != 0 ? launch_memory << fact->region : user_memory;
  }
  default: return any_memory;
  }
}

/// The value of __falx_address_space, if all origins agree.
std::optional<int> address_space_of(llvm::ArrayRef<origin> origins) {
  const auto all_in = [&](auto... places) {
    return llvm::all_of(origins,
                        [&](const origin& each) { return ((each.where == places) || ...); });
  };
  if (all_in(origin::place::captured, origin::place::launch)) return 0;
  if (all_in(origin::place::local)) return 1;
  if (all_in(origin::place::private_memory)) return 2;
  return std::nullopt;
}

} // namespace

void apply_closure_facts(kernel& subject) {
  llvm::LLVMContext& context = subject.module.getContext();
  for (auto& instruction : llvm::make_early_inc_range(llvm::instructions(*subject.body))) {
    const auto offset = closure_offset(instruction, *subject.body);
    if (!offset) continue;
    auto& load = llvm::cast<llvm::LoadInst>(instruction);
    const abi::pointer_fact* pointer = fact_at(*offset, subject.facts);
    if (llvm::Constant* value = known_value(load, *offset, subject.facts)) {
      load.replaceAllUsesWith(value);
      load.eraseFromParent();
    } else if (pointer && load.getType()->isPointerTy()) {
      auto* alignment = llvm::ConstantInt::get(llvm::Type::getInt64Ty(context), pointer->alignment);
      load.setMetadata(llvm::LLVMContext::MD_align,
                       llvm::MDNode::get(context, llvm::ConstantAsMetadata::get(alignment)));
      load.setMetadata(llvm::LLVMContext::MD_noundef, llvm::MDNode::get(context, {}));
    }
  }
}

llvm::MDNode* memory_domain(llvm::LLVMContext& context) {
  return llvm::MDBuilder(context).createAliasScopeDomain("falx.memory");
}

void separate_memory(kernel& subject) {
  llvm::Function& body = *subject.body;
  for (llvm::CallInst* site : calls_to(body, builtin::address_space)) {
    if (const auto space = address_space_of(origins_of(site->getArgOperand(0), body))) {
      site->replaceAllUsesWith(llvm::ConstantInt::get(site->getType(), *space));
      site->eraseFromParent();
    }
  }

  // One more region stands for all the memory that no fact names.
  unsigned regions = 0;
  for (const abi::pointer_fact& fact : subject.facts.pointers)
    regions = std::max<unsigned>(regions, fact.region);
  llvm::MDBuilder metadata(body.getContext());
  llvm::MDNode* domain = memory_domain(body.getContext());
  llvm::SmallVector<llvm::Metadata*> scopes;
  for (unsigned bit = 0; bit < std::countr_zero(user_memory) + regions + 1; ++bit)
    scopes.push_back(metadata.createAliasScope("falx.memory." + std::to_string(bit), domain));

  const accesses& known = accesses_of(subject);
  for (llvm::Instruction& instruction : llvm::instructions(body)) {
    memory_set touched = 0;
    for (const access& each : known.of(instruction))
      for (const origin& source : each.origins) touched |= memory_of(source, subject.facts);
    // An atomic orders accesses to other memory too.
    if (touched == 0 || touched == any_memory || instruction.isAtomic() || instruction.isVolatile())
      continue;
    llvm::SmallVector<llvm::Metadata*> inside;
    llvm::SmallVector<llvm::Metadata*> outside;
    for (const auto [bit, each] : llvm::enumerate(scopes))
      ((touched >> bit & 1) != 0 ? inside : outside).push_back(each);
    const auto add = [&](unsigned kind, llvm::ArrayRef<llvm::Metadata*> list) {
      instruction.setMetadata(
          kind, llvm::MDNode::concatenate(instruction.getMetadata(kind),
                                          llvm::MDNode::get(body.getContext(), list)));
    };
    add(llvm::LLVMContext::MD_alias_scope, inside);
    add(llvm::LLVMContext::MD_noalias, outside);
  }
}

} // namespace falx::jit
