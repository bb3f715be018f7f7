// Before:  call void @visit(ptr %function, ptr %id)
// After:   store (call i64 @__falx_visit(i64 (load %id), i64 %size)), ptr %id    ; expose_visits
//          call void @llvm.sideeffect()                                      ; mark_looped_items
//          call void @visit(ptr %function, ptr %id)
#include "jit/core/visits.hpp"

#include "jit/core/builtins.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace falx::jit {
namespace {

/// Clang never emits it, and the passes that run while it stands look past it.
constexpr llvm::Intrinsic::ID item_marker = llvm::Intrinsic::sideeffect;
constexpr llvm::StringRef visit_symbol = "__falx_visit";

/// sycl::detail::visit_share, which holds a looped kernel's loops. Images have no names, but it is
/// the first function to ask for both the size of its group and its place in it.
llvm::Function* find_item_loops(llvm::Function& caller,
                                llvm::SmallPtrSetImpl<llvm::Function*>& seen) {
  if (!calls_to(caller, builtin::local_size).empty() &&
      !calls_to(caller, builtin::local_id).empty())
    return &caller;
  for (llvm::Instruction& step : llvm::instructions(caller)) {
    const auto* site = llvm::dyn_cast<llvm::CallInst>(&step);
    llvm::Function* callee = site ? site->getCalledFunction() : nullptr;
    if (!callee || callee->isDeclaration() || !seen.insert(callee).second) continue;
    if (llvm::Function* found = find_item_loops(*callee, seen)) return found;
  }
  return nullptr;
}

/// The calls that each run one of the user's work-items.
std::vector<llvm::CallInst*> item_starts(const kernel& subject) {
  if (subject.kind != image::kind::looped) return {};
  llvm::SmallPtrSet<llvm::Function*, 16> seen;
  llvm::Function* loops = find_item_loops(*subject.body, seen);
  if (!loops || loops == subject.body || loops->arg_empty()) return {};
  std::vector<llvm::CallInst*> sites;
  // Its last argument is the function object that they call.
  for (llvm::User* user : loops->getArg(loops->arg_size() - 1)->users())
    if (auto* site = llvm::dyn_cast<llvm::CallInst>(user)) sites.push_back(site);
  return sites;
}

bool passes_one_index(const llvm::CallInst* site) {
  const auto* id =
      site->arg_size() == 2 ? llvm::dyn_cast<llvm::AllocaInst>(site->getArgOperand(1)) : nullptr;
  return id && site->getFunction()->arg_size() == 2 &&
         id->getAllocationSize(site->getDataLayout()) == llvm::TypeSize::getFixed(8);
}

} // namespace

void mark_looped_items(kernel& subject) {
  for (llvm::CallInst* site : item_starts(subject))
    llvm::IRBuilder<>(site).CreateIntrinsic(item_marker, {});
}

bool is_item_marker(const llvm::Value& value) {
  const auto* site = llvm::dyn_cast<llvm::IntrinsicInst>(&value);
  return site && site->getIntrinsicID() == item_marker;
}

bool expose_visits(kernel& subject) {
  const std::vector<llvm::CallInst*> sites = item_starts(subject);
  if (sites.empty() || !llvm::all_of(sites, passes_one_index)) return false;
  llvm::Type* word = llvm::Type::getInt64Ty(subject.module.getContext());
  auto* visit = llvm::cast<llvm::Function>(
      subject.module.getOrInsertFunction(visit_symbol, word, word, word).getCallee());
  visit->setOnlyAccessesInaccessibleMemory();
  visit->setDoesNotThrow();
  visit->setWillReturn();
  for (llvm::CallInst* site : sites) {
    llvm::IRBuilder<> code(site);
    llvm::Value* id = site->getArgOperand(1);
    code.CreateStore(
        code.CreateCall(visit, {code.CreateLoad(word, id),
                                code.CreateLoad(word, site->getFunction()->getArg(0))}),
        id);
  }
  return true;
}

bool is_visit(const llvm::Value& value) {
  const auto* site = llvm::dyn_cast<llvm::CallInst>(&value);
  return site && site->getCalledOperand()->getName() == visit_symbol;
}

} // namespace falx::jit
