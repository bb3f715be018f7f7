// Before:  define void @__falx_body(ptr %launch, ptr %closure)
// After:   define ptx_kernel void @saxpy(ptr byval([96 x i8]) %launch, ptr byval([24 x i8])
// %closure, ptr %stamp)
//              "nvvm.reqntid"="256,1,1" {
//            call void @llvm.nvvm.griddepcontrol.wait()
//            if (%stamp && this is the first thread) store globaltimer, %stamp
#include "abi/gpu_kernel.hpp"
#include "abi/launch.hpp"
#include "jit/gpu/lowering.hpp"
#include "jit/gpu/passes.hpp"
#include "jit/ptx/passes.hpp"
#include "support/text.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::jit::ptx {
namespace {

/// Registers are limited so that each group size that may come fits.
void state_group_size(llvm::Function& entry, const kernel& subject) {
  const auto& size = subject.facts.shape.local_size;
  if (size[0] != 0)
    entry.addFnAttr("nvvm.reqntid", concat(size[0], ',', size[1], ',', size[2]));
  else
    entry.addFnAttr("nvvm.maxntid", concat(gpu::greatest_block(subject)));
}

/// The plan's limit replaces the one that the group's size implies, so it must not be higher.
void limit_registers(llvm::Function& entry, kernel& subject) {
  constexpr unsigned registers_per_block = 64 << 10;
  constexpr unsigned allocation_step = 8;
  constexpr unsigned fewest = 24;
  constexpr unsigned most = 255;
  std::uint16_t& limit = subject.plan.register_limit;
  if (limit == 0) return;
  // A block's warps are spread over four register files.
  const unsigned threads = llvm::alignTo(gpu::greatest_block(subject), 4 * warp_size);
  const unsigned room = llvm::alignDown(registers_per_block / threads, allocation_step);
  limit = std::min({std::max<unsigned>(limit, fewest), room, most});
  entry.addFnAttr("nvvm.maxnreg", concat(limit));
}

/// With any more than line directives, the driver would compile the kernel unoptimised.
void keep_only_lines(llvm::Module& module) {
  if (module.debug_compile_units().empty()) return;
  llvm::stripNonLineTableDebugInfo(module);
  llvm::DebugInfoFinder found;
  found.processModule(module);
  const llvm::DICompileUnit& first = **module.debug_compile_units_begin();
  auto* unit = llvm::DICompileUnit::getDistinct(
      module.getContext(), first.getSourceLanguage(), first.getFile(), first.getProducer(), true,
      "", 0, "", llvm::DICompileUnit::DebugDirectivesOnly, nullptr, nullptr, nullptr, nullptr,
      nullptr, 0, false, false, llvm::DICompileUnit::DebugNameTableKind::None, false, "", "");
  for (llvm::DISubprogram* each : found.subprograms())
    if (each->getUnit()) each->replaceUnit(unit);
  llvm::NamedMDNode* units = module.getNamedMetadata("llvm.dbg.cu");
  units->clearOperands();
  units->addOperand(unit);
}

/// The pointer and its alignment take room from the closure.
bool has_room_for_stamp(const kernel& subject) {
  return gpu::has_large_closure(subject) ||
         subject.image.closure_size + 2 * sizeof(void*) <= abi::gpu::small_closure_bytes;
}

void add_pointer_parameter(kernel& subject) {
  llvm::Function& old = *subject.body;
  llvm::Type* pointer = old.getArg(0)->getType();
  subject.body = llvm::Function::Create(
      llvm::FunctionType::get(old.getReturnType(), {pointer, pointer, pointer}, false),
      old.getLinkage(), "", subject.module);
  subject.body->copyAttributesFrom(&old);
  subject.body->setSubprogram(old.getSubprogram());
  subject.body->splice(subject.body->end(), &old);
  for (llvm::Argument& each : old.args())
    each.replaceAllUsesWith(subject.body->getArg(each.getArgNo()));
  old.eraseFromParent();
}

/// The kernel ahead has wholly ended by now, so one thread's reading serves for its end too.
void stamp_start(llvm::IRBuilder<>& code, llvm::Value* stamp) {
  namespace nvvm = llvm::Intrinsic;
  const auto only_if = [&](llvm::Value* condition) {
    code.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(
        condition, code.GetInsertPoint(), false,
        llvm::MDBuilder(code.getContext()).createUnlikelyBranchWeights()));
  };
  only_if(code.CreateIsNotNull(stamp));
  llvm::Value* ids = code.getInt32(0);
  for (const nvvm::ID id : {nvvm::nvvm_read_ptx_sreg_tid_x, nvvm::nvvm_read_ptx_sreg_tid_y,
                            nvvm::nvvm_read_ptx_sreg_tid_z, nvvm::nvvm_read_ptx_sreg_ctaid_x,
                            nvvm::nvvm_read_ptx_sreg_ctaid_y, nvvm::nvvm_read_ptx_sreg_ctaid_z})
    ids = code.CreateOr(code.CreateIntrinsic(id, {}), ids);
  only_if(code.CreateIsNull(ids));
  code.CreateStore(code.CreateIntrinsic(nvvm::nvvm_read_ptx_sreg_globaltimer, {}), stamp);
}

} // namespace

void make_entry(kernel& subject) {
  const bool waits = gpu::starts_early(subject);
  const bool stamps = waits && has_room_for_stamp(subject);
  if (stamps) add_pointer_parameter(subject);
  llvm::Function& entry = *subject.body;
  llvm::LLVMContext& context = entry.getContext();
  // PTX allows few letters in a name, and the program's own variables are never looked up.
  for (llvm::GlobalVariable& variable : subject.module.globals())
    if (variable.getAddressSpace() == gpu::generic_space && !variable.hasAppendingLinkage())
      variable.setName("constant_");
  entry.setName(gpu::symbol_for(subject));
  subject.entry_name = entry.getName();
  entry.setCallingConv(llvm::CallingConv::PTX_Kernel);
  state_group_size(entry, subject);
  limit_registers(entry, subject);

  const std::size_t sizes[] = {sizeof(abi::launch_block), std::max(1U, subject.image.closure_size)};
  for (llvm::Argument& argument :
       llvm::drop_end(entry.args(), stamps + gpu::has_large_closure(subject))) {
    argument.addAttr(llvm::Attribute::getWithByValType(
        context, llvm::ArrayType::get(llvm::Type::getInt8Ty(context), sizes[argument.getArgNo()])));
    // Without this, taking its address would copy it for each thread.
    argument.addAttr(llvm::Attribute::get(context, "nvvm.grid_constant"));
  }

  if (waits) {
    llvm::IRBuilder<> code(&entry.front(), entry.front().getFirstNonPHIOrDbgOrAlloca());
    code.CreateIntrinsic(llvm::Intrinsic::nvvm_griddepcontrol_wait, {});
    code.CreateIntrinsic(llvm::Intrinsic::nvvm_griddepcontrol_launch_dependents, {});
    subject.traits.launch_flags |= abi::waits_in_code;
    if (stamps) {
      stamp_start(code, entry.getArg(2));
      subject.traits.launch_flags |= abi::stamps_its_start;
    }
  }
  keep_only_lines(subject.module);
}

} // namespace falx::jit::ptx
