// AMD GPUs. The result is a linked code object.
#include "jit/amdgpu/passes.hpp"
#include "jit/core/llvm_passes.hpp"
#include "jit/elf/link.hpp"
#include "jit/gpu/lowering.hpp"
#include "jit/gpu/passes.hpp"
#include "support/error.hpp"

#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/TargetParser.h>

namespace falx::jit::amdgpu {
namespace {

constexpr unsigned oldest_generation = 9;
constexpr unsigned first_generation_of_narrow_waves = 10;
/// Every ROCm 6 loads it. LLVM's own choice needs ROCm 6.3.
constexpr unsigned code_object_version = 500;

const llvm::Triple triple("amdgcn-amd-amdhsa");

const llvm::Target& back_end() {
  static const llvm::Target* const found = [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();
    std::string unused;
    return llvm::TargetRegistry::lookupTarget(triple, unused);
  }();
  return *found;
}

class amdgpu_target final : public target {
public:
  explicit amdgpu_target(const target_options& options)
      : options_(options), isa_(llvm::AMDGPU::getIsaVersion(options.arch)) {
    if (isa_.Major < oldest_generation)
      throw error('"' + options.arch, "\" is no AMD architecture from gfx900 on that Falx knows");
    llvm::TargetOptions settings;
    settings.AllowFPOpFusion = llvm::FPOpFusion::Standard;
    machine_.reset(back_end().createTargetMachine(triple, options.arch, "", settings,
                                                  llvm::Reloc::PIC_, std::nullopt,
                                                  llvm::CodeGenOptLevel::Aggressive));
  }

  /// Until the lowering every pointer is in one address space, which AMDGPU's layout forbids.
  llvm::TargetMachine& machine() override { return is_lowered_ ? *machine_ : flat_gpu_->machine(); }
  bool groups_prefer_contiguous() const override { return false; }
  void define_maths(llvm::Module&) override {}

  void choose_sizes(kernel& subject) override {
    gpu::choose_sizes(subject, isa_.Major >= first_generation_of_narrow_waves ? 32 : 64);
  }

  std::vector<plan> rank_plans(kernel& subject) override { return gpu::rank_plans(subject); }

  std::vector<pass> passes() override {
    const unsigned version = isa_.Major * 1000 + isa_.Minor * 100 + isa_.Stepping;
    return gpu::passes({
        {"lower-amdgpu-builtins", "Lowers built-ins, atomics' scopes and address spaces for AMD",
         [this](kernel& subject) { lower(subject); }},
        {"make-amdgpu-entry", "Makes the body an AMD kernel", make_entry},
        {"link-ocml", "Defines maths from ROCm's library",
         [this, version](kernel& subject) {
           link_maths(subject, options_.maths_library, version);
           // ROCm's library may bring another.
           subject.module.setModuleFlag(llvm::Module::Error, "amdhsa_code_object_version",
                                        code_object_version);
         }},
    });
  }

  std::string pipeline(const kernel&) override {
    return concat(gpu::planning_passes,
                  ",lower-grid,lower-amdgpu-builtins,make-amdgpu-entry,link-ocml,verify,"
                  "function(infer-address-spaces),default<O3>,",
                  gpu::late_passes, ",split-long-blocks,dump<amdgpu.ll>");
  }

  std::vector<std::byte> emit(kernel& subject) override {
    return elf::link_shared_object(generate_code(subject.module, *machine_, output::object));
  }

private:
  void lower(kernel& subject) {
    is_lowered_ = true;
    subject.module.setTargetTriple(triple);
    subject.module.setDataLayout(machine_->createDataLayout());
    lower_builtins(subject);
  }

  target_options options_;
  llvm::AMDGPU::IsaVersion isa_;
  std::unique_ptr<target> flat_gpu_ = make_nvptx_target({.arch = "sm_70"});
  std::unique_ptr<llvm::TargetMachine> machine_;
  bool is_lowered_ = false;
};

} // namespace
} // namespace falx::jit::amdgpu

std::unique_ptr<falx::jit::target> falx::jit::make_amdgpu_target(const target_options& options) {
  return std::make_unique<amdgpu::amdgpu_target>(options);
}
