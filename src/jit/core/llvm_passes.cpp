#include "jit/core/llvm_passes.hpp"

#include "jit/core/budgets.hpp"
#include "support/error.hpp"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>

namespace falx::jit {

void run_passes(llvm::Module& module, llvm::TargetMachine* machine, std::string_view pipeline) {
  const bool gpu = module.getTargetTriple().isGPU();
  llvm::PipelineTuningOptions tuning;
  tuning.LoopVectorization = !gpu;
  tuning.LoopInterleaving = !gpu;
  tuning.SLPVectorization = !gpu;
  llvm::PassBuilder builder(machine, tuning);

  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager call_graph;
  llvm::ModuleAnalysisManager modules;
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(call_graph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, call_graph, modules);

  llvm::ModulePassManager passes;
  if (llvm::Error failure = builder.parsePassPipeline(passes, pipeline))
    throw error("bad pass pipeline: ", llvm::toString(std::move(failure)));
  passes.run(module, modules);
}

std::vector<std::byte> generate_code(llvm::Module& module, llvm::TargetMachine& machine,
                                     output kind) {
  llvm::SmallVector<char, 0> code;
  llvm::raw_svector_ostream stream(code);
  llvm::legacy::PassManager passes;
  passes.add(new llvm::TargetLibraryInfoWrapperPass(module.getTargetTriple()));
  const auto type = kind == output::assembly ? llvm::CodeGenFileType::AssemblyFile
                                             : llvm::CodeGenFileType::ObjectFile;
  if (machine.addPassesToEmitFile(passes, stream, nullptr, type))
    throw error("LLVM cannot generate code for ", module.getTargetTriple().str());
  const generator_budget budget(module);
  passes.run(module);
  const auto* start = reinterpret_cast<const std::byte*>(code.data());
  return {start, start + code.size()};
}

void verify(const llvm::Module& module, std::string_view stage) {
  std::string problems;
  llvm::raw_string_ostream stream(problems);
  if (llvm::verifyModule(module, &stream))
    throw error("invalid IR after ", stage, ", which is a fault in Falx:\n", problems);
}

} // namespace falx::jit
