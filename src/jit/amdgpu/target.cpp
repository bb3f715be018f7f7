// AMD GPUs. The result is a linked code object.
#include "jit/amdgpu/passes.hpp"
#include "jit/core/llvm_passes.hpp"
#include "jit/elf/link.hpp"
#include "jit/gpu/lowering.hpp"
#include "jit/gpu/memory_limits.hpp"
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

  /// The shared passes keep every pointer in one address space, which AMDGPU's layout forbids.
  llvm::TargetMachine& machine() override { return flat_gpu_->machine(); }
  bool groups_prefer_contiguous() const override { return false; }
  void define_maths(llvm::Module&) override {}

  void choose_sizes(kernel& subject) override {
    gpu::choose_sizes(subject, isa_.Major >= first_generation_of_narrow_waves ? 32 : 64);
  }

  std::vector<std::byte> emit(kernel& subject) override {
    llvm::Module& module = subject.module;
    module.setTargetTriple(triple);
    module.setDataLayout(machine_->createDataLayout());
    gpu::move_group_variables(subject, 64 << 10);
    lower_builtins(subject);
    make_entry(subject);
    link_maths(subject, options_.maths_library,
               isa_.Major * 1000 + isa_.Minor * 100 + isa_.Stepping);
    module.setModuleFlag(llvm::Module::Error, "amdhsa_code_object_version", code_object_version);
    verify(module, "lowering for AMDGPU");

    run_passes(module, machine_.get(), "function(infer-address-spaces),default<O3>");
    gpu::check_private_memory(subject, isa_.Major >= 12   ? 2 << 20
                                       : isa_.Major >= 10 ? 256 << 10
                                                          : 128 << 10);
    dump(subject, "amdgpu.ll");
    return elf::link_shared_object(generate_code(module, *machine_, output::object));
  }

private:
  target_options options_;
  llvm::AMDGPU::IsaVersion isa_;
  std::unique_ptr<target> flat_gpu_ = make_nvptx_target({.arch = "sm_70"});
  std::unique_ptr<llvm::TargetMachine> machine_;
};

} // namespace
} // namespace falx::jit::amdgpu

std::unique_ptr<falx::jit::target> falx::jit::make_amdgpu_target(const target_options& options) {
  return std::make_unique<amdgpu::amdgpu_target>(options);
}
