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
#include "jit/core/passes.hpp"
#include "jit/core/visits.hpp"
#include "support/error.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace falx::jit {

void copy_written_closure(kernel& subject) {
  const image::contents& image = subject.image;
  if (image.closure_alignment > abi::greatest_alignment)
    throw error("it captures a value that is aligned to ", image.closure_alignment,
                " bytes, and the limit is ", abi::greatest_alignment);
  llvm::Function& body = *subject.body;
  llvm::Argument& closure = *body.getArg(1);
  std::vector<llvm::Instruction*> markers;
  for (llvm::Instruction& step : llvm::instructions(body))
    if (is_item_marker(step)) markers.push_back(&step);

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
