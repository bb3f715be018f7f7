#include "jit/core/builtins.hpp"

#include "abi/launch.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <array>

namespace falx::jit {
namespace {

struct description {
  llvm::StringLiteral symbol;
  llvm::StringLiteral signature;
  builtin_effect effect;
};

constexpr std::array descriptions{
#define FALX_DESCRIBE(name, signature, effect)                                                     \
  description{"__falx_" #name, signature, builtin_effect::effect},
    FALX_TARGET_BUILTINS(FALX_DESCRIBE) FALX_SHARED_BUILTINS(FALX_DESCRIBE)
#undef FALX_DESCRIBE
};

const description& describe(builtin which) { return descriptions[static_cast<std::size_t>(which)]; }

llvm::Type* type_for(char letter, llvm::LLVMContext& context) {
  switch (letter) {
  case 'b': return llvm::Type::getInt1Ty(context);
  case 'w': return llvm::Type::getInt32Ty(context);
  case 'l': return llvm::Type::getInt64Ty(context);
  case 'p': return llvm::PointerType::getUnqual(context);
  default: return llvm::Type::getVoidTy(context);
  }
}

llvm::AttrBuilder attributes_for(builtin_effect effect, llvm::LLVMContext& context) {
  using llvm::Attribute;
  llvm::AttrBuilder attributes(context);
  attributes.addAttribute(Attribute::NoUnwind).addAttribute(Attribute::NoFree);
  attributes.addAttribute(effect == builtin_effect::ending ? Attribute::NoReturn
                                                           : Attribute::WillReturn);
  switch (effect) {
  case builtin_effect::pure:
    attributes.addMemoryAttr(llvm::MemoryEffects::none());
    attributes.addAttribute(Attribute::Speculatable).addAttribute(Attribute::NoSync);
    break;
  case builtin_effect::unique:
  case builtin_effect::exchange:
    attributes.addMemoryAttr(llvm::MemoryEffects::inaccessibleMemOnly());
    [[fallthrough]];
  case builtin_effect::barrier:
    // Two barriers in the arms of a branch must not become one after it, nor the reverse.
    attributes.addAttribute(Attribute::Convergent).addAttribute(Attribute::NoMerge);
    break;
  case builtin_effect::ending: attributes.addAttribute(Attribute::Cold); break;
  }
  return attributes;
}

void replace_call(llvm::CallInst& site, call_lowering lower) {
  llvm::IRBuilder<> code(&site);
  llvm::Value* result = lower(code, site);
  if (!site.use_empty()) site.replaceAllUsesWith(result);
  site.eraseFromParent();
}

} // namespace

builtin_effect effect_of(builtin which) { return describe(which).effect; }

std::optional<builtin> builtin_of(const llvm::Value& value) {
  const auto* site = llvm::dyn_cast<llvm::CallInst>(&value);
  const auto* function = site ? site->getCalledFunction() : llvm::dyn_cast<llvm::Function>(&value);
  if (!function || function->isIntrinsic()) return std::nullopt;
  const llvm::StringRef name = function->getName();
  for (std::size_t index = 0; index < descriptions.size(); ++index)
    if (name == descriptions[index].symbol) return static_cast<builtin>(index);
  return std::nullopt;
}

llvm::Function& declare(llvm::Module& module, builtin which) {
  llvm::LLVMContext& context = module.getContext();
  const description& about = describe(which);
  llvm::SmallVector<llvm::Type*, 2> parameters;
  for (const char letter : about.signature.drop_front())
    parameters.push_back(type_for(letter, context));
  auto* type = llvm::FunctionType::get(type_for(about.signature[0], context), parameters, false);

  auto& function =
      *llvm::cast<llvm::Function>(module.getOrInsertFunction(about.symbol, type).getCallee());
  function.setAttributes(llvm::AttributeList::get(context, llvm::AttributeList::FunctionIndex,
                                                  attributes_for(about.effect, context)));
  if (which == builtin::local_base || which == builtin::static_local_base)
    function.addRetAttr(
        llvm::Attribute::getWithAlignment(context, llvm::Align(abi::max_alignment)));
  return function;
}

llvm::CallInst* call(llvm::IRBuilderBase& builder, builtin which) {
  return builder.CreateCall(&declare(*builder.GetInsertBlock()->getModule(), which));
}

llvm::CallInst* call(llvm::IRBuilderBase& builder, builtin which, unsigned axis) {
  return builder.CreateCall(&declare(*builder.GetInsertBlock()->getModule(), which),
                            builder.getInt32(axis));
}

unsigned axis_of(const llvm::CallInst& site) {
  return llvm::cast<llvm::ConstantInt>(site.getArgOperand(0))->getZExtValue();
}

std::vector<llvm::CallInst*> calls_to(llvm::Function& caller, builtin which) {
  std::vector<llvm::CallInst*> calls;
  const llvm::Function* callee = caller.getParent()->getFunction(describe(which).symbol);
  if (!callee || callee->use_empty()) return calls;
  for (llvm::Instruction& instruction : llvm::instructions(caller))
    if (auto* site = llvm::dyn_cast<llvm::CallInst>(&instruction))
      if (site->getCalledFunction() == callee) calls.push_back(site);
  return calls;
}

void replace_calls(llvm::Function& caller, builtin which, call_lowering lower) {
  for (llvm::CallInst* site : calls_to(caller, which)) replace_call(*site, lower);
}

bool replace_named_calls(llvm::Module& module, llvm::StringRef name, call_lowering lower) {
  llvm::Function* callee = module.getFunction(("__falx_" + name).str());
  if (!callee) return false;
  const bool was_called = !callee->use_empty();
  for (llvm::User* user : llvm::make_early_inc_range(callee->users()))
    replace_call(*llvm::cast<llvm::CallInst>(user), lower);
  callee->eraseFromParent();
  return was_called;
}

llvm::Value* never_reached(llvm::IRBuilderBase&, llvm::CallInst& site) {
  return site.use_empty() ? nullptr : llvm::PoisonValue::get(site.getType());
}

const char* sync_scope_name(scope which) {
  constexpr std::array names{"singlethread", "sub_group", "work_group", "device", ""};
  return names[static_cast<std::size_t>(which)];
}

scope scope_of(const llvm::Instruction& instruction) {
  const auto id = llvm::getAtomicSyncScopeID(&instruction).value_or(llvm::SyncScope::System);
  const llvm::StringRef name = instruction.getContext().getSyncScopeName(id).value_or("");
  for (const scope which : {scope::work_item, scope::sub_group, scope::work_group, scope::device})
    if (name == sync_scope_name(which)) return which;
  return scope::system;
}

} // namespace falx::jit
