// The closure is shared by all work-items and may lie in read-only memory. A kernel that writes a
// member, or that looks at the address of one that is aligned beyond what a launch gives, gets a
// copy for each work-item. Every other kernel is left as it is.
//
// Before:  store i32 %i, ptr (%closure + 8)
// After:   %own = alloca [16 x i8]
//          call @llvm.memcpy(%own, %closure, 16)
//          store i32 %i, ptr (%own + 8)
//
// The facts hold for what is copied, so they still apply once the copy has dissolved into values.
// This must precede every pass that believes the closure to be read-only.
#include "abi/launch.hpp"
#include "jit/core/address_uses.hpp"
#include "jit/core/builtins.hpp"
#include "jit/core/passes.hpp"
#include "support/error.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::jit {
namespace {

/// Clang never emits it, and the passes that run while it stands look past it.
constexpr llvm::Intrinsic::ID item_marker = llvm::Intrinsic::sideeffect;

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

} // namespace

void mark_looped_items(kernel& subject) {
  if (subject.kind != image::kind::looped) return;
  llvm::SmallPtrSet<llvm::Function*, 16> seen;
  llvm::Function* loops = find_item_loops(*subject.body, seen);
  if (!loops || loops == subject.body || loops->arg_empty()) return;
  // Its last argument is the function object that runs one of the user's work-items.
  for (llvm::User* user : loops->getArg(loops->arg_size() - 1)->users())
    if (auto* site = llvm::dyn_cast<llvm::CallInst>(user))
      llvm::IRBuilder<>(site).CreateIntrinsic(item_marker, {});
}

void copy_written_closure(kernel& subject) {
  const image::contents& image = subject.image;
  if (image.closure_alignment > abi::greatest_alignment)
    throw error("it captures a value that is aligned to ", image.closure_alignment,
                " bytes, and the limit is ", abi::greatest_alignment);
  llvm::Function& body = *subject.body;
  llvm::Argument& closure = *body.getArg(1);
  std::vector<llvm::Instruction*> markers;
  for (llvm::Instruction& step : llvm::instructions(body))
    if (const auto* site = llvm::dyn_cast<llvm::IntrinsicInst>(&step))
      if (site->getIntrinsicID() == item_marker) markers.push_back(&step);

  const address_uses uses = uses_of_address(closure, body);
  if (uses.may_write || (uses.may_inspect && image.closure_alignment > abi::max_alignment)) {
    llvm::IRBuilder<> code(&body.front(), body.front().begin());
    llvm::AllocaInst* own = code.CreateAlloca(
        llvm::ArrayType::get(code.getInt8Ty(), image.closure_size), nullptr, "own");
    own->setAlignment(llvm::Align(image.closure_alignment));
    closure.replaceAllUsesWith(own);
    const auto copy_before = [&](llvm::BasicBlock::iterator place) {
      code.SetInsertPoint(place);
      code.CreateMemCpy(own, own->getAlign(), &closure, closure.getParamAlign(),
                        image.closure_size);
    };
    copy_before(body.front().getFirstNonPHIOrDbgOrAlloca());
    if (uses.may_write)
      for (llvm::Instruction* marker : markers) copy_before(marker->getIterator());
  }
  for (llvm::Instruction* marker : markers) marker->eraseFromParent();
}

} // namespace falx::jit
