// What needs more of a sub-group than shuffles for all of it. Other targets run lanes in step, so a
// part's operations are the usual ones:
//
// Before:  %y = call i32 @__falx_part_shuffle(i64 %members, i32 %x, i32 %lane)
// After:   %y = call i32 @__falx_shuffle_32(i32 %x, i32 %lane)
//
// NVIDIA's need the members as a mask, and have matrix units. Those become native code here, which
// tells the later passes to leave the kernel's threads as they are.
#include "jit/core/builtins.hpp"
#include "jit/core/passes.hpp"
#include "support/error.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

namespace falx::jit {
namespace {

namespace nvvm_id = llvm::Intrinsic;
using warp_builder = llvm::IRBuilderBase;

constexpr unsigned nvidia_warp = 32;

void lower_parts_in_step(kernel& subject) {
  const auto lower = [&](llvm::StringRef name, call_lowering step) {
    if (replace_named_calls(subject.module, name, step) &&
        subject.request.isa == instruction_set::spirv)
      throw error("it uses a non-uniform group, and this device lacks aspect::ext_oneapi_fragment");
  };
  const auto ballot = [&](warp_builder& code, llvm::Value* vote) {
    return code.CreateCall(&declare(subject.module, builtin::ballot), vote);
  };
  lower("part_barrier",
        [](warp_builder& code, llvm::CallInst&) { return call(code, builtin::sub_group_barrier); });
  lower("part_shuffle", [&](warp_builder& code, llvm::CallInst& site) {
    return code.CreateCall(&declare(subject.module, builtin::shuffle_32),
                           {site.getArgOperand(1), site.getArgOperand(2)});
  });
  lower("part_ballot", [&](warp_builder& code, llvm::CallInst& site) {
    return code.CreateAnd(ballot(code, site.getArgOperand(1)), site.getArgOperand(0));
  });
  // A CPU may run one work-item at a time, and a result must not depend on whether it does.
  lower("running_lanes", [&](warp_builder& code, llvm::CallInst& site) -> llvm::Value* {
    if (subject.request.isa == instruction_set::amdgpu) return ballot(code, code.getTrue());
    return code.CreateShl(code.getInt64(1),
                          code.CreateZExt(call(code, builtin::sub_group_lane), site.getType()));
  });
}

void lower_parts_of_warps(kernel& subject, unsigned lanes) {
  const auto lower = [&](llvm::StringRef name, call_lowering step) {
    subject.has_native_code |= replace_named_calls(subject.module, name, step);
  };
  const auto first_lane = [&](warp_builder& code) {
    return code.CreateAnd(code.CreateIntrinsic(nvvm_id::nvvm_read_ptx_sreg_laneid, {}),
                          nvidia_warp - lanes);
  };
  const auto mask_of = [&](warp_builder& code, llvm::CallInst& site) {
    return code.CreateShl(code.CreateTrunc(site.getArgOperand(0), code.getInt32Ty()),
                          first_lane(code));
  };
  const auto as_members = [&](warp_builder& code, llvm::Value* mask) {
    return code.CreateZExt(
        code.CreateAnd(code.CreateLShr(mask, first_lane(code)), ~0U >> (nvidia_warp - lanes)),
        code.getInt64Ty());
  };
  lower("part_barrier", [&](warp_builder& code, llvm::CallInst& site) {
    return code.CreateIntrinsic(nvvm_id::nvvm_bar_warp_sync, {mask_of(code, site)});
  });
  lower("part_shuffle", [&](warp_builder& code, llvm::CallInst& site) {
    return code.CreateIntrinsic(nvvm_id::nvvm_shfl_sync_idx_i32,
                                {mask_of(code, site), site.getArgOperand(1),
                                 code.CreateAdd(site.getArgOperand(2), first_lane(code)),
                                 code.getInt32(nvidia_warp - 1)});
  });
  lower("part_ballot", [&](warp_builder& code, llvm::CallInst& site) {
    llvm::Value* votes = code.CreateIntrinsic(nvvm_id::nvvm_vote_ballot_sync,
                                              {mask_of(code, site), site.getArgOperand(1)});
    return code.CreateAnd(as_members(code, votes), site.getArgOperand(0));
  });
  lower("running_lanes", [&](warp_builder& code, llvm::CallInst&) {
    return as_members(code, code.CreateIntrinsic(nvvm_id::nvvm_activemask, {}));
  });
}

void store_each(warp_builder& code, llvm::Value* results, llvm::Value* to) {
  for (const auto [index, type] : llvm::enumerate(results->getType()->subtypes()))
    code.CreateStore(code.CreateExtractValue(results, index),
                     code.CreateConstGEP1_32(type, to, index));
}

llvm::Value* multiply_tiles(warp_builder& code, llvm::CallInst& site) {
  // In the order of sycl::detail::tile_kind.
  constexpr nvvm_id::ID instructions[] = {
      nvvm_id::nvvm_mma_m16n8k16_row_col_f32_f32, nvvm_id::nvvm_mma_m16n8k16_row_col_bf16,
      nvvm_id::nvvm_mma_m16n8k8_row_col_tf32,     nvvm_id::nvvm_mma_m8n8k4_row_col_f64,
      nvvm_id::nvvm_mma_m16n8k32_row_col_s8,      nvvm_id::nvvm_mma_m16n8k32_row_col_s8_u8,
      nvvm_id::nvvm_mma_m16n8k32_row_col_u8_s8,   nvvm_id::nvvm_mma_m16n8k32_row_col_u8};
  const std::uint64_t kind = llvm::cast<llvm::ConstantInt>(site.getArgOperand(0))->getZExtValue();
  const bool is_double = instructions[kind] == nvvm_id::nvvm_mma_m8n8k4_row_col_f64;
  const unsigned counts[] = {is_double ? 1U : 4U, is_double ? 1U : 2U, is_double ? 2U : 4U};
  const llvm::FunctionType* signature = nvvm_id::getType(code.getContext(), instructions[kind]);
  llvm::SmallVector<llvm::Value*> registers;
  for (const auto [operand, count] : llvm::enumerate(counts))
    for (unsigned index = 0; index < count; ++index) {
      llvm::Type* type = signature->getParamType(registers.size());
      registers.push_back(code.CreateLoad(
          type, code.CreateConstGEP1_32(type, site.getArgOperand(operand + 1), index)));
    }
  store_each(code, code.CreateIntrinsic(instructions[kind], registers), site.getArgOperand(3));
  return nullptr;
}

llvm::Value* load_tiles(warp_builder& code, llvm::CallInst& site) {
  constexpr unsigned shared_space = 3;
  const bool transposes = llvm::cast<llvm::ConstantInt>(site.getArgOperand(2))->isOne();
  llvm::Value* row = code.CreateAddrSpaceCast(site.getArgOperand(1), code.getPtrTy(shared_space));
  store_each(code,
             code.CreateIntrinsic(transposes ? nvvm_id::nvvm_ldmatrix_sync_aligned_m8n8_x4_trans_b16
                                             : nvvm_id::nvvm_ldmatrix_sync_aligned_m8n8_x4_b16,
                                  {row->getType()}, {row}),
             site.getArgOperand(0));
  return nullptr;
}

llvm::Value* transpose_tile(warp_builder& code, llvm::CallInst& site) {
  llvm::CallInst* moved = code.CreateCall(
      llvm::InlineAsm::get(site.getFunctionType(), "movmatrix.sync.aligned.m8n8.trans.b16 $0, $1;",
                           "=r,r", false),
      site.getArgOperand(0));
  moved->setConvergent();
  moved->setDoesNotAccessMemory();
  return moved;
}

void lower_tiles(kernel& subject, bool has_units) {
  replace_named_calls(subject.module, "has_matrix_units",
                      [&](warp_builder& code, llvm::CallInst&) { return code.getInt1(has_units); });
  const auto lower = [&](llvm::StringRef name, call_lowering step) {
    if (has_units)
      subject.has_native_code |= replace_named_calls(subject.module, name, step);
    else
      replace_named_calls(subject.module, name, never_reached);
  };
  lower("multiply_tiles", multiply_tiles);
  lower("load_tiles", load_tiles);
  lower("transpose_tile", transpose_tile);
}

} // namespace

void lower_warp_operations(kernel& subject) {
  const bool is_nvidia = subject.request.isa == instruction_set::ptx;
  const unsigned required = subject.image.required_sub_group_size;
  const unsigned lanes = required != 0 ? std::min(required, nvidia_warp) : nvidia_warp;
  if (is_nvidia)
    lower_parts_of_warps(subject, lanes);
  else
    lower_parts_in_step(subject);
  const bool has_tiles = subject.module.getFunction("__falx_has_matrix_units") != nullptr;
  lower_tiles(subject, is_nvidia && lanes == nvidia_warp && subject.model.gpu->has_matrix_units);
  if (has_tiles) run(subject, "function(instsimplify,simplifycfg)");
}

} // namespace falx::jit
