// Before:  define void @__falx_body(ptr %launch, ptr %closure) {
//            %array = alloca [8 x float]
//            call void @__falx_barrier()
// After:   define amdgpu_kernel void @saxpy(ptr addrspace(4) byref([96 x i8]) %launch, ...) {
//            %array = addrspacecast (alloca [8 x float], addrspace(5)) to ptr
//            fence syncscope("workgroup") release
//            call void @llvm.amdgcn.s.barrier()
//            fence syncscope("workgroup") acquire
#include "jit/gpu/lowering.hpp"

#include "abi/launch.hpp"
#include "jit/amdgpu/passes.hpp"
#include "jit/core/builtins.hpp"
#include "jit/core/origins.hpp"
#include "support/text.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/AMDGPUAddrSpace.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::jit::amdgpu {
namespace {

namespace gcn = llvm::Intrinsic;
using builder = llvm::IRBuilderBase;

llvm::SyncScope::ID id_of(scope which, llvm::LLVMContext& context) {
  constexpr std::array names{"singlethread", "wavefront", "workgroup", "agent", ""};
  return context.getOrInsertSyncScopeID(names[static_cast<std::size_t>(which)]);
}

llvm::Value* read_grid(builder& code, gpu::grid_value which, unsigned axis) {
  constexpr std::array threads{gcn::amdgcn_workitem_id_x, gcn::amdgcn_workitem_id_y,
                               gcn::amdgcn_workitem_id_z};
  constexpr std::array blocks{gcn::amdgcn_workgroup_id_x, gcn::amdgcn_workgroup_id_y,
                              gcn::amdgcn_workgroup_id_z};
  if (which == gpu::grid_value::thread_index) return code.CreateIntrinsic(threads[axis], {});
  if (which == gpu::grid_value::block_index) return code.CreateIntrinsic(blocks[axis], {});
  const std::size_t sizes = which == gpu::grid_value::block_size
                                ? offsetof(abi::launch_block, local_size)
                                : offsetof(abi::launch_block, grid);
  return code.CreateLoad(
      code.getInt32Ty(),
      code.CreateInBoundsPtrAdd(code.GetInsertBlock()->getParent()->getArg(0),
                                code.getInt64(sizes + axis * sizeof(std::uint32_t))));
}

/// Where in its wavefront the thread's sub-group starts.
llvm::Value* first_lane(builder& code, unsigned lanes) {
  llvm::Value* lane = code.getInt32(0);
  for (const gcn::ID half : {gcn::amdgcn_mbcnt_lo, gcn::amdgcn_mbcnt_hi})
    lane = code.CreateIntrinsic(half, {code.getInt32(~0U), lane});
  return code.CreateAnd(lane, ~(lanes - 1));
}

/// The instruction only waits. The fences make each side's stores visible to the other.
void lower_barrier(llvm::Function& body, builtin which, scope reach, gcn::ID wait) {
  replace_calls(body, which, [&](builder& code, llvm::CallInst&) {
    code.CreateFence(llvm::AtomicOrdering::Release, id_of(reach, code.getContext()));
    llvm::Value* call = code.CreateIntrinsic(wait, {});
    code.CreateFence(llvm::AtomicOrdering::Acquire, id_of(reach, code.getContext()));
    return call;
  });
}

/// Ending the program, as PTX does for a thread, would end the whole wavefront.
void return_at_end_of_item(llvm::Function& body) {
  for (llvm::CallInst* site : calls_to(body, builtin::end_item)) {
    llvm::BasicBlock* block = site->getParent();
    llvm::changeToUnreachable(site);
    block->getTerminator()->eraseFromParent();
    llvm::ReturnInst::Create(body.getContext(), block);
  }
}

/// LLVM makes a loop of most updates unless it is told that the memory is the device's own.
void allow_native_atomics(kernel& subject) {
  const auto is_on_device = [&](const origin& source) {
    return source.where == origin::place::captured &&
           llvm::any_of(subject.facts.pointers, [&](const abi::pointer_fact& fact) {
             return fact.offset == source.offset && fact.is_on_device;
           });
  };
  llvm::MDNode* yes = llvm::MDNode::get(subject.module.getContext(), {});
  for (llvm::Instruction& instruction : llvm::instructions(*subject.body)) {
    auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
    if (!update ||
        !llvm::all_of(origins_of(update->getPointerOperand(), *subject.body), is_on_device))
      continue;
    update->setMetadata("amdgpu.no.fine.grained.memory", yes);
    update->setMetadata("amdgpu.no.remote.memory", yes);
    // SYCL lets a device flush a float's subnormals, as gfx90a's addition does, and NVIDIA's.
    if (update->getType()->isFloatTy()) update->setMetadata("amdgpu.ignore.denormal.mode", yes);
  }
}

void move_private_variables(llvm::Function& body) {
  // These must name a variable itself, not a cast of it.
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(body)))
    if (instruction.isLifetimeStartOrEnd()) instruction.eraseFromParent();
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(body))) {
    auto* old = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (!old) continue;
    llvm::IRBuilder<> code(old);
    llvm::AllocaInst* moved = code.CreateAlloca(old->getAllocatedType(), old->getArraySize());
    moved->setAlignment(old->getAlign());
    old->replaceAllUsesWith(code.CreateAddrSpaceCast(moved, old->getType()));
    old->eraseFromParent();
  }
}

void move_constants(llvm::Module& module) {
  for (llvm::GlobalVariable& old : llvm::make_early_inc_range(module.globals())) {
    if (old.getAddressSpace() != gpu::generic_space || old.hasAppendingLinkage()) continue;
    auto* moved = new llvm::GlobalVariable(
        module, old.getValueType(), true, llvm::GlobalValue::InternalLinkage, old.getInitializer(),
        "constant", &old, llvm::GlobalValue::NotThreadLocal, gpu::global_space);
    moved->setAlignment(old.getAlign());
    old.replaceAllUsesWith(llvm::ConstantExpr::getAddrSpaceCast(moved, old.getType()));
    old.eraseFromParent();
  }
}

} // namespace

void lower_builtins(kernel& subject) {
  llvm::Function& body = *subject.body;
  for (llvm::Instruction& instruction : llvm::instructions(body))
    if (instruction.isAtomic())
      llvm::setAtomicSyncScopeID(&instruction, id_of(scope_of(instruction), body.getContext()));
  allow_native_atomics(subject);
  gpu::read_grid(subject, read_grid);
  gpu::define_local_memory(subject);
  const unsigned lanes = subject.traits.sub_group_size;
  const bool is_whole = lanes == subject.warp_size;
  gpu::lower_shuffles(subject, [&](builder& code, llvm::Value* word, llvm::Value* lane) {
    if (!is_whole) lane = code.CreateOr(first_lane(code, lanes), code.CreateAnd(lane, lanes - 1));
    return code.CreateIntrinsic(gcn::amdgcn_ds_bpermute, {code.CreateShl(lane, 2), word});
  });
  replace_calls(body, builtin::ballot, [&](builder& code, llvm::CallInst& site) {
    llvm::Value* votes = code.CreateIntrinsic(code.getIntNTy(subject.warp_size), gcn::amdgcn_ballot,
                                              {site.getArgOperand(0)});
    if (!is_whole)
      votes = code.CreateLShr(votes, code.CreateZExt(first_lane(code, lanes), votes->getType()));
    return code.CreateZExt(code.CreateTrunc(votes, code.getIntNTy(lanes)), site.getType());
  });
  replace_calls(body, builtin::address_space, [](builder& code, llvm::CallInst& site) {
    const auto is = [&](gcn::ID test) {
      return code.CreateIntrinsic(test, {site.getArgOperand(0)});
    };
    return code.CreateSelect(
        is(gcn::amdgcn_is_shared), code.getInt32(1),
        code.CreateSelect(is(gcn::amdgcn_is_private), code.getInt32(2), code.getInt32(0)));
  });
  lower_barrier(body, builtin::barrier, scope::work_group, gcn::amdgcn_s_barrier);
  lower_barrier(body, builtin::sub_group_barrier, scope::sub_group, gcn::amdgcn_wave_barrier);
  return_at_end_of_item(body);
  move_private_variables(body);
  move_constants(subject.module);
}

void make_entry(kernel& subject) {
  llvm::Function& body = *subject.body;
  llvm::LLVMContext& context = body.getContext();
  llvm::Type* argument = llvm::PointerType::get(context, llvm::AMDGPUAS::CONSTANT_ADDRESS);
  const bool is_large = gpu::has_large_closure(subject);
  llvm::Type* closure = is_large ? llvm::PointerType::get(context, gpu::global_space) : argument;
  subject.entry_name = gpu::symbol_for(subject);
  llvm::Function& entry = *llvm::Function::Create(
      llvm::FunctionType::get(body.getReturnType(), {argument, closure}, false),
      llvm::Function::ExternalLinkage, subject.entry_name, subject.module);
  entry.setCallingConv(llvm::CallingConv::AMDGPU_KERNEL);
  entry.setVisibility(llvm::GlobalValue::ProtectedVisibility);
  entry.addFnAttrs(llvm::AttrBuilder(context, body.getAttributes().getFnAttrs()));
  entry.addFnAttr("amdgpu-flat-work-group-size", concat("1,", gpu::greatest_block(subject)));
  entry.addFnAttr("uniform-work-group-size", "true");
  if (const unsigned limit = subject.plan.register_limit; limit != 0)
    entry.addFnAttr("amdgpu-num-vgpr", concat(limit));
  entry.splice(entry.end(), &body);
  entry.setSubprogram(body.getSubprogram());

  const std::size_t sizes[] = {sizeof(abi::launch_block), std::max(1U, subject.image.closure_size)};
  llvm::IRBuilder<> code(&entry.front(), entry.front().begin());
  for (llvm::Argument& each : entry.args()) {
    llvm::Argument& old = *body.getArg(each.getArgNo());
    if (each.getType() == argument)
      each.addAttr(llvm::Attribute::getWithByRefType(
          context, llvm::ArrayType::get(code.getInt8Ty(), sizes[each.getArgNo()])));
    else
      each.addAttr(llvm::Attribute::NoAlias);
    each.addAttr(llvm::Attribute::getWithAlignment(context, old.getParamAlign().valueOrOne()));
    old.replaceAllUsesWith(code.CreateAddrSpaceCast(&each, old.getType()));
  }
  std::exchange(subject.body, &entry)->eraseFromParent();
}

} // namespace falx::jit::amdgpu
