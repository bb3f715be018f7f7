#include "jit/core/pipeline.hpp"

#include "abi/launch.hpp"
#include "jit/core/bitcode.hpp"
#include "jit/core/checks.hpp"
#include "jit/core/llvm_passes.hpp"
#include "jit/core/passes.hpp"
#include "support/error.hpp"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace falx::devicelib {
std::span<const std::byte> common_bitcode();
} // namespace falx::devicelib

namespace falx::jit {
namespace {

// LLVM's usual simplification, less what copies paths through the code: jump threading and
// unswitching would part work-items that the source keeps together. Partial redundancy elimination
// would hide uniform values behind phis.
constexpr std::string_view simplification =
    "function(correlated-propagation,instcombine<no-verify-fixpoint>,simplifycfg,reassociate,"
    "loop-mssa(loop-instsimplify,loop-simplifycfg,licm<no-allowspeculation>,loop-rotate,licm),"
    "simplifycfg,instcombine<no-verify-fixpoint>,loop(indvars,loop-deletion,loop-unroll-full),"
    "sroa<modify-cfg>,gvn<no-pre>,sccp,bdce,instcombine<no-verify-fixpoint>,correlated-propagation,"
    "memcpyopt,dse,adce,loop-mssa(licm),simplifycfg,infer-alignment,"
    "instcombine<no-verify-fixpoint>),globaldce";

/// Left to itself, LLVM would print an error and end the user's process.
void collect_error(const llvm::DiagnosticInfo* diagnostic, void* errors) {
  if (diagnostic->getSeverity() != llvm::DS_Error) return;
  llvm::raw_string_ostream stream(*static_cast<std::string*>(errors));
  llvm::DiagnosticPrinterRawOStream printer(stream);
  diagnostic->print(printer);
  stream << '\n';
}

bool is_definition(const llvm::Function& function) { return !function.isDeclaration(); }

void link_device_library(llvm::Module& module) {
  link_needed(module, devicelib::common_bitcode());
  bind_maths(module);
}

void prepare(kernel& subject, target& destination) {
  llvm::Module& module = subject.module;
  llvm::TargetMachine* machine = &destination.machine();
  bind_maths(module);
  link_device_library(module);
  inline_everything(*subject.body, machine);
  lower_work_group_scope(*subject.body);

  simplify_maths(*subject.body);
  lower_reports(subject);
  if (subject.traits.reports) link_device_library(module);
  destination.define_maths(module);
  if (llvm::count_if(module, is_definition) > 1) inline_everything(*subject.body, machine);

  lower_atomics(*subject.body);
  if (is_checked(subject)) add_checks(subject);
  allocate_local_memory(subject);
  destination.choose_sizes(subject);
  lower_index_space(subject);
  drop_idle_barriers(subject);
  lower_queries(subject, destination.groups_prefer_contiguous());
  apply_closure_facts(subject);
  separate_memory(subject);
  run_passes(module, machine, simplification);
  // Unrolling has freed more pointers from private arrays, and brought barriers together.
  drop_idle_barriers(subject);
  apply_closure_facts(subject);
  separate_memory(subject);
  find_steering_fields(subject);
  check_resolved(subject);
  verify(module, "the shared passes");
}

} // namespace

compiled_kernel compile(const request& wanted, target& destination) {
  std::string errors;
  llvm::LLVMContext context;
  context.setDiagnosticHandlerCallBack(collect_error, &errors);
  context.setDiscardValueNames(wanted.dump_prefix.empty());

  const auto module = read_module(wanted.image->bitcode, context);
  module->setTargetTriple(destination.machine().getTargetTriple());
  module->setDataLayout(destination.machine().createDataLayout());
  link_program(*module, wanted);

  kernel subject{.module = *module,
                 .body = &make_body(*module, *wanted.image),
                 .image = *wanted.image,
                 .facts = wanted.facts,
                 .entry_name = abi::cpu_kernel_symbol,
                 .dump_prefix = wanted.dump_prefix};
  prepare(subject, destination);
  subject.traits.local_size = subject.facts.shape.local_size;
  dump(subject, "ll");

  std::vector<std::byte> code = destination.emit(subject);
  if (!errors.empty()) throw error(trim(errors));
  return {std::move(code), subject.entry_name, subject.traits};
}

} // namespace falx::jit
