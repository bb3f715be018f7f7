// NVIDIA GPUs. The result is PTX, which the driver assembles.
#include "jit/core/llvm_passes.hpp"
#include "jit/gpu/lowering.hpp"
#include "jit/gpu/passes.hpp"
#include "jit/ptx/passes.hpp"
#include "support/error.hpp"

#include <llvm/IR/Module.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

namespace falx::jit::ptx {
namespace {

/// The first with PTX's memory model, on which atomics and fences rest.
constexpr unsigned oldest_sm = 70;

const llvm::Triple triple("nvptx64-nvidia-cuda");

const llvm::Target& back_end() {
  static const llvm::Target* const found = [] {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    std::string unused;
    return llvm::TargetRegistry::lookupTarget(triple, unused);
  }();
  return *found;
}

/// A card that is newer than LLVM runs the PTX of the newest that LLVM knows.
unsigned usable_sm(llvm::StringRef arch) {
  unsigned sm = 0;
  llvm::StringRef digits = arch;
  if (!digits.consume_front("sm_") || digits.getAsInteger(10, sm) || sm < oldest_sm || sm > 9999)
    throw error("\"", arch.str(), "\" is no NVIDIA architecture from sm_", oldest_sm, " on");
  const std::unique_ptr<llvm::MCSubtargetInfo> known(
      back_end().createMCSubtargetInfo(triple, "", ""));
  while (!known->isCPUStringValid(concat("sm_", sm))) --sm;
  return sm;
}

class nvptx_target final : public target {
public:
  explicit nvptx_target(const target_options& options)
      : options_(options), sm_(usable_sm(options.arch)) {
    llvm::TargetOptions settings;
    settings.AllowFPOpFusion = llvm::FPOpFusion::Standard;
    // CUDA 11.8 reads PTX 7.8. For a later card LLVM picks the first version that has it.
    machine_.reset(back_end().createTargetMachine(
        triple, concat("sm_", sm_), sm_ <= 90 && sm_ != 88 ? "+ptx78" : "", settings, std::nullopt,
        std::nullopt, llvm::CodeGenOptLevel::Aggressive));
  }

  llvm::TargetMachine& machine() override { return *machine_; }
  bool groups_prefer_contiguous() const override { return false; }
  /// Passes that copy code are quicker while maths is still a call.
  void define_maths(llvm::Module&) override {}

  void choose_sizes(kernel& subject) override { gpu::choose_sizes(subject, warp_size); }

  std::vector<plan> rank_plans(kernel& subject) override { return gpu::rank_plans(subject); }

  std::vector<pass> passes() override {
    return gpu::passes({
        {"match-ptx-shuffles", "Finds butterflies, shifts and whole reductions among the shuffles",
         [this](kernel& subject) { match_shuffles(subject, sm_); }, changes::instructions},
        {"match-ptx-halves", "Finds arithmetic on half and bfloat16 that is spelt in wider types",
         [this](kernel& subject) { match_halves(subject, sm_); }},
        {"pair-ptx-halves", "Does such arithmetic on two values at once", pair_halves},
        {"match-ptx-byte-products", "Finds sums of four products of bytes", match_byte_products},
        {"place-ptx-tables", "Moves small tables that are read uniformly to the constant bank",
         place_constant_tables},
        {"relieve-ptx-atomics", "Skips or combines atomic updates", relieve_atomics},
        {"lower-ptx-atomics", "Gives atomics the scopes and orders that they ask for",
         lower_atomics, changes::instructions},
        {"lower-ptx-builtins", "Lowers ids, local memory, barriers and sub-groups for NVIDIA",
         lower_builtins, changes::instructions},
        {"link-libdevice", "Defines maths by instructions, or from NVIDIA's library",
         [this](kernel& subject) { link_maths(subject, options_.maths_library, sm_); }},
        {"make-ptx-entry", "Makes the body a PTX kernel", make_entry},
    });
  }

  std::string pipeline(const kernel&) override {
    return concat("match-ptx-halves,", gpu::planning_passes,
                  ",place-ptx-tables,match-ptx-shuffles,lower-grid,"
                  "relieve-ptx-atomics,"
                  "lower-ptx-atomics,lower-ptx-builtins,link-libdevice,make-ptx-entry,verify,"
                  "function(infer-address-spaces),default<O3>,pair-ptx-halves,"
                  "match-ptx-byte-products,",
                  gpu::late_passes, ",split-long-blocks,dump<nvvm.ll>");
  }

  std::vector<std::byte> emit(kernel& subject) override {
    std::vector<std::byte> code = generate_code(subject.module, *machine_, output::assembly);
    dump(subject, "ptx", {reinterpret_cast<const char*>(code.data()), code.size()});
    return code;
  }

private:
  target_options options_;
  unsigned sm_;
  std::unique_ptr<llvm::TargetMachine> machine_;
};

} // namespace
} // namespace falx::jit::ptx

std::unique_ptr<falx::jit::target> falx::jit::make_nvptx_target(const target_options& options) {
  return std::make_unique<ptx::nvptx_target>(options);
}
