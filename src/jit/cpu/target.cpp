// The x86-64 target: a kernel becomes an ELF shared object that exports an abi::cpu_kernel.
#include "jit/core/target.hpp"

#include "jit/core/checks.hpp"
#include "jit/core/llvm_passes.hpp"
#include "jit/cpu/debugging.hpp"
#include "jit/cpu/entry.hpp"
#include "jit/cpu/finish.hpp"
#include "jit/cpu/lanes.hpp"
#include "jit/cpu/maths.hpp"
#include "jit/cpu/streaming.hpp"
#include "jit/elf/link.hpp"
#include "support/log.hpp"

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

#include <mutex>

namespace falx::jit {
namespace cpu {
namespace {

using namespace llvm;

/// Code ported from CUDA counts on this without asking for it.
constexpr unsigned default_sub_group_size = 32;
/// The user cannot see the groups of a looped kernel.
constexpr unsigned looped_sub_group_size = 16;
/// A larger stage has only its masked form, which halves the time to compile it.
constexpr unsigned largest_stage_in_two_forms = 400;

/// It neither vectorises nor unrolls, as the usual pipeline would.
constexpr std::string_view tidying =
    "function(sroa<modify-cfg>,early-cse<memssa>,sccp,simplifycfg,instcombine<no-verify-fixpoint>,"
    "simplifycfg,loop-mssa(licm),loop(indvars,loop-deletion),correlated-propagation,gvn,"
    "instcombine<no-verify-fixpoint>,dse,adce,loop-mssa(licm),simplifycfg,sink),globaldce";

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
  // Lanes that are loaded one by one are no faster, and take far longer to compile.
  features.AddFeature("fast-gather");

  const Triple triple("x86_64-unknown-linux-gnu");
  std::string problem;
  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Standard;
  return std::unique_ptr<TargetMachine>(
      TargetRegistry::lookupTarget(triple, problem)
          ->createTargetMachine(triple, arch.empty() ? sys::getHostCPUName() : StringRef(arch),
                                features.getString(), options, Reloc::PIC_));
}

vector_unit unit_of(const MCSubtargetInfo& cpu) {
  if (cpu.checkFeatures("+avx512f,+avx512bw,+avx512vl,+avx512dq")) return {512, true, true};
  return cpu.checkFeatures("+avx2") ? vector_unit{256, false, true} : vector_unit{};
}

/// As abi::cpu_kernel::item_cost.
std::uint64_t item_cost(const Function& body) {
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
  FindFunctionBackedges(body, back_edges);
  return back_edges.empty() ? body.getInstructionCount() : 0;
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
  explicit x86_target(const target_options& options)
      : machine_(make_machine(options.arch)), unit_(unit_of(*machine_->getMCSubtargetInfo())) {}

  TargetMachine& machine() override { return *machine_; }
  bool groups_prefer_contiguous() const override { return true; }
  void define_maths(Module& module) override {
    define_inline_maths(module, machine_->getMCSubtargetInfo()->checkFeatures("+fma"));
  }

  void choose_sizes(kernel& what) override {
    const unsigned required = what.image.required_sub_group_size;
    if (required != 0 && (!isPowerOf2_32(required) || required > 64))
      throw error("the CPU has no sub-groups of ", required, " work-items");
    const bool looped = what.image.kind == image::kind::looped;
    what.traits.sub_group_size = required != 0 ? required
                                 : looped      ? looped_sub_group_size
                                               : default_sub_group_size;
    if (looped) what.facts.shape.local_size = {what.traits.sub_group_size, 1, 1};
  }

  std::vector<std::byte> emit(kernel& what) override {
    const image::kind kind = what.image.kind;
    const plan scalar{.grouped = kind == image::kind::nd_range || kind == image::kind::looped,
                      .dimensions = kind == image::kind::looped ? 1U : what.image.dimensions,
                      .local_size = what.facts.shape.local_size,
                      .sub_group_size = what.traits.sub_group_size,
                      .static_local_bytes = what.traits.static_local_bytes,
                      .closure_size = what.image.closure_size,
                      .longest_row = what.hints.longest_row};
    if (kind == image::kind::single_task) {
      make_scalar(what, scalar);
    } else {
      try {
        make_vector(what, scalar);
      } catch (const obstacle& reason) {
        log::note(log::topic::jit, what.image.display_name, " is not vectorised because ",
                  reason.what());
        erase_all_functions_but(*what.body);
        make_scalar(what, scalar);
      }
    }
    bind_library_maths(what.module);
    dump(what, "x86.ll");
    return elf::link_shared_object(generate_code(what.module, *machine_, output::object),
                                   is_checked(what));
  }

private:
  void make_scalar(kernel& what, const plan& layout) {
    Function& item = make_work_item(*what.body, layout);
    staged_kernel staged = cut_into_stages(item, layout);
    for (stage& each : staged.stages) each.full = each.scalar;
    Function& entry = assemble(what, item, staged, layout);
    if (is_for_debugging(what.module)) {
      keep_variables(entry);
      verify(what.module, "keeping the variables");
    } else {
      run_passes(what.module, machine_.get(), scalar_code_is_wanted() ? tidying : "default<O2>");
    }
  }

  void make_vector(kernel& what, plan layout) {
    prepare_for_vectors(*what.body, *machine_);
    choose_lanes(*what.body, unit_, layout);
    mark_streams(*what.body, std::uint64_t{what.hints.least_mebi_items} << 20);
    Function& item = make_work_item(*what.body, layout);
    staged_kernel staged = cut_into_stages(item, layout);
    if (staged.stages.size() > 1)
      run_passes(what.module, machine_.get(), "function(fix-irreducible)");

    const auto shape_of = [&](const Argument& given) {
      return shape_across_lanes(parameter_of(given), layout);
    };
    for (stage& each : staged.stages) {
      const bool always_full = vectors_are_full(layout);
      if (always_full || each.scalar->getInstructionCount() <= largest_stage_in_two_forms)
        each.full = &vectorise(*each.scalar, {layout.lanes, unit_, shape_of, false});
      if (!always_full)
        each.masked = &vectorise(*each.scalar, {layout.lanes, unit_, shape_of, true});
    }
    log::note(log::topic::jit, what.image.display_name, " runs ", layout.lanes,
              " work-items at once");
    Function& entry = assemble(what, item, staged, layout);
    run_passes(what.module, machine_.get(), tidying);
    narrow_masked_accesses(entry);
  }

  /// Leaves the entry as the module's only function.
  Function& assemble(kernel& what, const Function& item, const staged_kernel& staged,
                     const plan& layout) const {
    // Profilers and debuggers show this name.
    Function& entry = make_entry(staged, layout, "kernel " + what.image.display_name);
    entry.setSubprogram(item.getSubprogram());
    export_kernel(entry, staged, layout, item_cost(*what.body), what.entry_name);
    erase_all_functions_but(entry);
    what.body = nullptr;
    lower_single_thread_atomics(entry);
    expand_reciprocal_roots(entry, unit_);
    fence_streaming_stores(entry);
    if (is_checked(what)) run_under_checker(what, entry);
    dump(what, "loops.ll");
    verify(what.module, "making the work-item loops");
    return entry;
  }

  std::unique_ptr<TargetMachine> machine_;
  vector_unit unit_;
};

} // namespace
} // namespace cpu

std::unique_ptr<target> make_cpu_target(const target_options& options) {
  return std::make_unique<cpu::x86_target>(options);
}

} // namespace falx::jit
