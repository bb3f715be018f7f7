#include "compiler/ir/host.hpp"

#include "compiler/annotations.hpp"
#include "compiler/ir/clean.hpp"
#include "compiler/ir/library.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/xxhash.h>

#include <cstdlib>
#include <memory>

namespace falx::compiler {
namespace {

bool locations_claimed = false;

llvm::Constant* value_at(llvm::Value* global) {
  return llvm::cast<llvm::GlobalVariable>(global)->getInitializer();
}

llvm::StringRef text_at(llvm::Value* global) {
  const auto* text = llvm::dyn_cast<llvm::ConstantDataArray>(value_at(global));
  return text ? text->getAsString().drop_back() : "";
}

/// The operands of an annotation, on a function and on a variable alike.
enum annotation_operand { text_operand = 1, file_operand, line_operand, arguments_operand };

source_place place_of(llvm::User& entry) {
  const auto* line = llvm::cast<llvm::ConstantInt>(entry.getOperand(line_operand));
  return {text_at(entry.getOperand(file_operand)).str(),
          static_cast<unsigned>(line->getZExtValue())};
}

sycl_attribute read_attribute(llvm::StringRef name, llvm::User& entry, const llvm::Module& host) {
  const auto word = [&](std::uint64_t index) {
    llvm::Constant* value = llvm::ConstantFoldLoadFromConst(
        value_at(entry.getOperand(arguments_operand)), llvm::Type::getInt64Ty(host.getContext()),
        llvm::APInt{64, index * 8}, host.getDataLayout());
    return llvm::cast<llvm::ConstantInt>(value)->getZExtValue();
  };
  sycl_attribute attribute{.name = name.str(), .place = place_of(entry)};
  for (std::uint64_t index = 1; index <= word(0); ++index) attribute.values.push_back(word(index));
  return attribute;
}

/// Returns whether the annotation was Falx's.
bool take_annotation(host_facts& facts, llvm::GlobalValue& target, llvm::User& entry) {
  if (!target.getValueType()->isFunctionTy()) return false;
  llvm::StringRef text = text_at(entry.getOperand(text_operand));
  if (text.consume_front(annotation::kernel))
    facts.kernels[&target] = {text, place_of(entry)};
  else if (text.consume_front(annotation::captures))
    facts.captures[&target] = {text};
  else if (text.consume_front(annotation::kernel_name))
    facts.kernel_names[&target] = {text, place_of(entry)};
  else if (text.consume_front(annotation::attribute))
    facts.attributes[&target].push_back(read_attribute(text, entry, *target.getParent()));
  else if (text == llvm::StringRef{annotation::external})
    facts.externals.insert(&target);
  else
    return false;
  return true;
}

void take_variable_annotations(llvm::Module& host, host_facts& facts) {
  llvm::Function* intrinsic = host.getFunction("llvm.var.annotation.p0.p0");
  if (!intrinsic) return;
  for (llvm::User* user : llvm::make_early_inc_range(intrinsic->users())) {
    auto* call = llvm::cast<llvm::CallInst>(user);
    if (take_annotation(facts, *call->getFunction(), *call)) call->eraseFromParent();
  }
}

void take_function_annotations(llvm::Module& host, host_facts& facts) {
  llvm::GlobalVariable* list = host.getNamedGlobal("llvm.global.annotations");
  if (!list) return;
  llvm::SmallVector<llvm::Constant*> others;
  for (const llvm::Use& use : list->getInitializer()->operands()) {
    auto* entry = llvm::cast<llvm::Constant>(use.get());
    auto* target = llvm::dyn_cast<llvm::GlobalValue>(entry->getOperand(0));
    if (!target || !take_annotation(facts, *target, *entry)) others.push_back(entry);
  }
  if (!others.empty()) {
    auto* type = llvm::ArrayType::get(others.front()->getType(), others.size());
    auto* rest = new llvm::GlobalVariable{host, type, false, list->getLinkage(),
                                          llvm::ConstantArray::get(type, others)};
    rest->setSection(list->getSection());
    rest->takeName(list);
  }
  list->eraseFromParent();
}

/// Two files may share a name, but then a program can link both only if their symbols differ.
std::string mark_of(const llvm::Module& host) {
  std::string identity = host.getSourceFileName();
  for (const llvm::GlobalValue& value : host.global_values())
    if (value.hasExternalLinkage() && !value.isDeclaration()) identity += value.getName();
  return llvm::utohexstr(llvm::xxh3_64bits(identity), true);
}

void define_as_failure(llvm::Function& builtin, llvm::GlobalValue::LinkageTypes linkage) {
  // With the built-in's promises (no effects, returns) the optimiser would drop the failure.
  for (llvm::User* user : builtin.users())
    if (auto* call = llvm::dyn_cast<llvm::CallBase>(user)) call->setAttributes({});
  builtin.setAttributes({});
  builtin.setLinkage(linkage);
  builtin.setSubprogram(nullptr);
  builtin.addFnAttr(llvm::Attribute::Cold);
  builtin.addFnAttr(llvm::Attribute::NoInline);

  llvm::Module& host = *builtin.getParent();
  llvm::IRBuilder<> code{llvm::BasicBlock::Create(host.getContext(), "", &builtin)};
  const std::string message = "falx: host code called a function that works only in a kernel (" +
                              readable_name(builtin) + ")\n";
  const auto write = host.getOrInsertFunction("write", code.getInt64Ty(), code.getInt32Ty(),
                                              code.getPtrTy(), code.getInt64Ty());
  code.CreateCall(write,
                  {code.getInt32(2), make_string(host, message), code.getInt64(message.size())});
  code.CreateCall(host.getOrInsertFunction("abort", code.getVoidTy()));
  code.CreateUnreachable();
}

} // namespace

host_facts take_host_facts(llvm::Module& host) {
  host_facts facts;
  take_function_annotations(host, facts);
  take_variable_annotations(host, facts);
  // A complete-object constructor is often an alias of the base-object one.
  for (llvm::GlobalAlias& alias : host.aliases())
    if (facts.externals.contains(alias.getAliaseeObject())) facts.externals.insert(&alias);
  facts.file_mark = mark_of(host);
  return facts;
}

void settle_host_builtins(llvm::Module& host) {
  if (llvm::Function* is_device = host.getFunction(is_device_builtin)) {
    llvm::SmallSetVector<llvm::Function*, 16> callers;
    for (llvm::User* user : llvm::make_early_inc_range(is_device->users())) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(user);
      if (!call) continue;
      callers.insert(call->getFunction());
      call->replaceAllUsesWith(llvm::ConstantInt::getFalse(host.getContext()));
      call->eraseFromParent();
    }
    for (llvm::Function* caller : callers) prune_constant_branches(*caller);
  }
  for (llvm::Function& function : host)
    if (function.isDeclaration() && !function.use_empty() && is_builtin(function.getName()))
      define_as_failure(function, llvm::GlobalValue::InternalLinkage);
}

llvm::GlobalValue& counterpart_in(llvm::Module& host, llvm::GlobalValue& value) {
  if (value.getParent() == &host) return value;
  if (auto* type = llvm::dyn_cast<llvm::FunctionType>(value.getValueType())) {
    auto* own =
        llvm::cast<llvm::GlobalValue>(host.getOrInsertFunction(value.getName(), type).getCallee());
    // Other files' images refer to the host's symbol, also of a function that only devices have.
    if (own->isDeclaration() && !value.isDeclaration())
      define_as_failure(llvm::cast<llvm::Function>(*own), llvm::GlobalValue::WeakAnyLinkage);
    return *own;
  }
  if (llvm::GlobalValue* own = host.getNamedValue(value.getName())) return *own;

  auto& id = llvm::cast<llvm::GlobalVariable>(value);
  auto* own = new llvm::GlobalVariable{host,
                                       id.getValueType(),
                                       id.isConstant(),
                                       id.getLinkage(),
                                       id.hasInitializer() ? id.getInitializer() : nullptr,
                                       id.getName()};
  own->copyAttributesFrom(&id);
  if (id.hasComdat()) own->setComdat(host.getOrInsertComdat(id.getName()));
  return *own;
}

void claim_host_locations() { locations_claimed = true; }
bool host_locations_are_ours() { return locations_claimed; }

llvm::Constant* make_string(llvm::Module& module, llvm::StringRef text) {
  return llvm::IRBuilder<>{module.getContext()}.CreateGlobalString(text, "falx.text", 0, &module);
}

std::string readable_name(const llvm::GlobalValue& value) {
  const std::string mangled = value.getName().str();
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(mangled.c_str()) || !demangler.isFunction())
    return llvm::demangle(mangled);
  const std::unique_ptr<char, decltype(&std::free)> name{
      demangler.getFunctionName(nullptr, nullptr), std::free};
  return name.get();
}

} // namespace falx::compiler
