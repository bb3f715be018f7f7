// What falx-opt does: passes of the user's choice, on a module that is given as text.
#include "jit/core/builtins.hpp"
#include "jit/core/compilation.hpp"
#include "jit/core/passes.hpp"
#include "jit/core/pipeline.hpp"
#include "support/error.hpp"

#include <llvm/AsmParser/Parser.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Target/TargetMachine.h>

namespace falx::jit {
namespace {

constexpr builtin every_builtin[] = {
#define FALX_ENUMERATOR(name, signature, effect) builtin::name,
    FALX_TARGET_BUILTINS(FALX_ENUMERATOR) FALX_SHARED_BUILTINS(FALX_ENUMERATOR)
#undef FALX_ENUMERATOR
};

std::unique_ptr<llvm::Module> parse_source(const experiment& wanted, target& destination,
                                           llvm::LLVMContext& context) {
  auto module = std::make_unique<llvm::Module>(wanted.file_name, context);
  module->setDataLayout(destination.machine().createDataLayout());
  for (const builtin which : every_builtin) {
    llvm::Function& function = declare(*module, which);
    const llvm::Regex declaration(concat("^ *declare .*@", function.getName().str(), "\\("),
                                  llvm::Regex::Newline);
    if (declaration.match(wanted.source)) function.eraseFromParent();
  }
  llvm::SMDiagnostic problem;
  if (llvm::parseAssemblyInto({wanted.source, wanted.file_name}, module.get(), nullptr, problem))
    throw error(wanted.file_name, ':', problem.getLineNo(), ':', problem.getColumnNo() + 1, ": ",
                problem.getMessage().str());
  for (const builtin which : every_builtin)
    if (llvm::Function& function = declare(*module, which); function.use_empty())
      function.eraseFromParent();
  return module;
}

llvm::Function& find_body(kernel& subject) {
  if (llvm::Function* body = subject.module.getFunction(body_symbol)) return *body;
  if (subject.module.getFunction(image::entry_symbol))
    return make_body(subject.module, subject.image);
  for (llvm::Function& function : subject.module)
    if (!function.isDeclaration()) return function;
  throw error("the module defines no function");
}

std::string describe_result(const kernel& subject) {
  std::string text = concat("; plan: ", describe(subject.plan), '\n');
  for (const plan& other : subject.other_plans)
    text += concat("; other plan: ", describe(other), '\n');
  const abi::kernel_traits& traits = subject.traits;
  const auto [x, y, z] = traits.local_size;
  return concat(
      text, "; local size: ", x, ',', y, ',', z, "\n; sub-group size: ", traits.sub_group_size,
      "\n; static local bytes: ", traits.static_local_bytes,
      "\n; items per thread: ", traits.items_per_thread,
      "\n; groups per block: ", traits.groups_per_block, "\n; reports: ", traits.reports,
      "\n; launch flags: ", traits.launch_flags, "\n; steering fields: ", traits.steering_fields,
      "\n; relaxed arithmetic: ", traits.relaxed_arithmetic, '\n');
}

} // namespace

std::string run_experiment(const experiment& wanted, target& destination) {
  compilation job(wanted.request, destination, [&](llvm::LLVMContext& context) {
    return parse_source(wanted, destination, context);
  });
  kernel& subject = job.subject();
  subject.traits = wanted.traits;
  link_program(subject.module, wanted.request);
  subject.body = &find_body(subject);
  subject.passes.verify_each();
  run(subject, "verify,choose-sizes");
  run(subject, wanted.pipeline);

  std::string output;
  if (wanted.emits) {
    const std::vector<std::byte> code = destination.emit(subject);
    output.assign(reinterpret_cast<const char*>(code.data()), code.size());
  } else {
    llvm::raw_string_ostream(output)
        << subject.printed << subject.module << describe_result(subject);
  }
  job.check_diagnostics();
  return output;
}

} // namespace falx::jit
