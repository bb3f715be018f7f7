// The entry point of -fpass-plugin.
#include "compiler/ir/extract.hpp"
#include "support/version.hpp"

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

namespace falx::compiler {
namespace {

struct extract_kernels_pass : llvm::PassInfoMixin<extract_kernels_pass> {
  static llvm::PreservedAnalyses run(llvm::Module& host, llvm::ModuleAnalysisManager& analyses) {
    // Code that only kernels called is now unused, and at -O0 nothing else would drop it.
    if (extract_kernels(host)) llvm::GlobalDCEPass{}.run(host, analyses);
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

void register_passes(llvm::PassBuilder& builder) {
  builder.registerPipelineStartEPCallback(
      [](llvm::ModulePassManager& passes, llvm::OptimizationLevel) {
        passes.addPass(extract_kernels_pass{});
      });
}

} // namespace
} // namespace falx::compiler

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "falx", falx::version(), falx::compiler::register_passes};
}
