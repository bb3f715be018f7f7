// The x86-64 target: a kernel becomes an ELF shared object that exports an abi::cpu_kernel.
#include "jit/core/target.hpp"

#include "jit/core/llvm_passes.hpp"
#include "jit/cpu/entry.hpp"
#include "jit/cpu/link.hpp"
#include "jit/cpu/maths.hpp"
#include "support/error.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/SubtargetFeature.h>
#include <llvm/TargetParser/X86TargetParser.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include <mutex>

namespace falx::jit {
namespace cpu {
namespace {

using namespace llvm;

constexpr unsigned default_sub_group_size = 16;

std::unique_ptr<TargetMachine> make_machine(const std::string& arch) {
  static std::once_flag registered;
  std::call_once(registered, [] {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeX86AsmParser();
  });
  SubtargetFeatures features;
  if (arch.empty()) {
    for (const auto& feature : sys::getHostCPUFeatures())
      features.AddFeature(feature.first(), feature.second);
  } else if (X86::parseArchX86(arch, true) == X86::CK_None) {
    throw setting_error("FALX_CPU_ARCH", arch,
                        "a CPU as Clang's -march names it, such as x86-64-v3 or znver4");
  }

  const Triple triple("x86_64-unknown-linux-gnu");
  std::string problem;
  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Standard;
  return std::unique_ptr<TargetMachine>(
      TargetRegistry::lookupTarget(triple, problem)
          ->createTargetMachine(triple, arch.empty() ? sys::getHostCPUName() : StringRef(arch),
                                features.getString(), options, Reloc::PIC_));
}

/// As abi::cpu_kernel::item_cost.
std::uint64_t item_cost(const Function& body) {
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
  FindFunctionBackedges(body, back_edges);
  return back_edges.empty() ? body.getInstructionCount() : 0;
}

void lower_single_thread_atomics(Function& function) {
  for (Instruction& access : make_early_inc_range(instructions(function))) {
    if (getAtomicSyncScopeID(&access) != SyncScope::SingleThread || !access.isAtomic()) continue;
    if (auto* update = dyn_cast<AtomicRMWInst>(&access))
      lowerAtomicRMWInst(update);
    else if (auto* swap = dyn_cast<AtomicCmpXchgInst>(&access))
      lowerAtomicCmpXchgInst(swap);
    else if (auto* load = dyn_cast<LoadInst>(&access))
      load->setAtomic(AtomicOrdering::NotAtomic);
    else if (auto* store = dyn_cast<StoreInst>(&access))
      store->setAtomic(AtomicOrdering::NotAtomic);
  }
}

void erase_all_functions_but(Function& kept) {
  SmallVector<Function*> others;
  for (Function& function : *kept.getParent())
    if (!function.isDeclaration() && &function != &kept) others.push_back(&function);
  for (Function* function : others) function->dropAllReferences();
  for (Function* function : others) function->eraseFromParent();
}

class x86_target final : public target {
public:
  explicit x86_target(const target_options& options) : machine_(make_machine(options.arch)) {}

  TargetMachine& machine() override { return *machine_; }
  bool groups_prefer_contiguous() const override { return true; }
  void define_maths(Module& module) override { define_inline_maths(module); }

  void choose_sizes(kernel& what) override {
    const unsigned required = what.image.required_sub_group_size;
    if (required != 0 && (!isPowerOf2_32(required) || required > 64))
      throw error("the CPU has no sub-groups of ", required, " work-items");
    what.traits.sub_group_size = required != 0 ? required : default_sub_group_size;
    if (what.image.kind == image::kind::looped)
      what.facts.shape.local_size = {what.traits.sub_group_size, 1, 1};
  }

  std::vector<std::byte> emit(kernel& what) override {
    const image::kind kind = what.image.kind;
    const plan layout{.grouped = kind == image::kind::nd_range || kind == image::kind::looped,
                      .dimensions = kind == image::kind::looped ? 1U : what.image.dimensions,
                      .local_size = what.facts.shape.local_size,
                      .sub_group_size = what.traits.sub_group_size,
                      .static_local_bytes = what.traits.static_local_bytes,
                      .closure_size = what.image.closure_size};
    const std::uint64_t cost = item_cost(*what.body);
    Function& item = make_work_item(*what.body, layout);
    staged_kernel staged = cut_into_stages(item, layout);
    for (stage& each : staged.stages) each.full = each.scalar;

    // Profilers and debuggers show this name.
    Function& entry = make_entry(staged, layout, "kernel " + what.image.display_name);
    entry.setSubprogram(item.getSubprogram());
    erase_all_functions_but(entry);
    what.body = nullptr;
    export_kernel(entry, staged, layout, cost, what.entry_name);
    lower_single_thread_atomics(entry);
    verify(what.module, "making the work-item loops");

    run_passes(what.module, machine_.get(), "default<O2>");
    bind_library_maths(what.module);
    dump(what, "x86.ll");
    return link_shared_object(generate_code(what.module, *machine_, output::object));
  }

private:
  std::unique_ptr<TargetMachine> machine_;
};

} // namespace
} // namespace cpu

std::unique_ptr<target> make_cpu_target(const target_options& options) {
  return std::make_unique<cpu::x86_target>(options);
}

} // namespace falx::jit
