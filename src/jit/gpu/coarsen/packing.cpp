// For groups of one sub-group of 16, four to a block:
//
// Before:  work(group_id, local_id); barrier();
// After:   group = group_id * 4 + local_id / 16;
//          if (group < group_count) { work(group, local_id % 16); sub_group_barrier(); }
#include "abi/launch.hpp"
#include "jit/core/builtins.hpp"
#include "jit/gpu/coarsen/coarsen.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::jit::gpu::coarsen {

void pack_groups(kernel& subject, unsigned factor) {
  llvm::Function& body = *subject.body;
  const unsigned size = group_size(subject);
  llvm::BasicBlock& head = body.front();
  llvm::BasicBlock* work = head.splitBasicBlock(head.getFirstNonPHIOrDbgOrAlloca());
  llvm::IRBuilder<> code(head.getTerminator());
  const auto redefine = [&](const std::vector<llvm::CallInst*>& calls, llvm::Value* value) {
    for (llvm::CallInst* site : calls) {
      if (!site->arg_empty() && axis_of(*site) != 0) continue;
      site->replaceAllUsesWith(code.CreateZExt(value, site->getType()));
      site->eraseFromParent();
    }
  };
  const auto local_ids = calls_to(body, builtin::local_id);
  const auto group_ids = calls_to(body, builtin::group_id);
  llvm::Value* thread = code.CreateTrunc(call(code, builtin::local_id, 0), code.getInt32Ty());
  llvm::Value* block = code.CreateTrunc(call(code, builtin::group_id, 0), code.getInt32Ty());
  llvm::Value* place = code.CreateUDiv(thread, code.getInt32(size));
  llvm::Value* group = code.CreateNUWAdd(code.CreateNUWMul(block, code.getInt32(factor)), place);
  llvm::Value* count =
      code.CreateLoad(code.getInt32Ty(),
                      code.CreateInBoundsPtrAdd(
                          body.getArg(0), code.getInt64(offsetof(abi::launch_block, group_count))));
  redefine(local_ids, code.CreateURem(thread, code.getInt32(size)));
  redefine(group_ids, group);
  redefine(calls_to(body, builtin::group_count), count);
  redefine(calls_to(body, builtin::sub_group_id), code.getInt32(0));
  for (const auto [base, bytes] :
       {std::pair(builtin::local_base, subject.facts.shape.local_bytes),
        std::pair(builtin::static_local_base, subject.traits.static_local_bytes)}) {
    const auto uses = calls_to(body, base);
    if (uses.empty()) continue;
    llvm::Value* offset = code.CreateNUWMul(code.CreateZExt(place, code.getInt64Ty()),
                                            code.getInt64(local_stride(bytes)));
    redefine(uses, code.CreateInBoundsPtrAdd(call(code, base), offset));
  }
  replace_calls(body, builtin::barrier,
                [](auto& at, llvm::CallInst&) { return call(at, builtin::sub_group_barrier); });

  const std::uint64_t known = subject.facts.global_size[0] / size;
  if (known == 0 || known % factor != 0) {
    auto* beyond = llvm::BasicBlock::Create(body.getContext(), "beyond", &body);
    llvm::ReturnInst::Create(body.getContext(), beyond);
    llvm::Value* exists = code.CreateICmpULT(group, count);
    llvm::ReplaceInstWithInst(head.getTerminator(), llvm::BranchInst::Create(work, beyond, exists));
  }
  subject.traits.local_size = subject.facts.shape.local_size = {size * factor, 1, 1};
  subject.traits.groups_per_block = factor;
  subject.plan.swizzles = false;
}

} // namespace falx::jit::gpu::coarsen
