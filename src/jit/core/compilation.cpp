#include "jit/core/compilation.hpp"

#include "abi/launch.hpp"
#include "jit/core/passes.hpp"
#include "support/error.hpp"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/Target/TargetMachine.h>

namespace falx::jit {
namespace {

/// Left to itself, LLVM would print an error and end the user's process.
void collect_error(const llvm::DiagnosticInfo* diagnostic, void* errors) {
  if (diagnostic->getSeverity() != llvm::DS_Error) return;
  llvm::raw_string_ostream stream(*static_cast<std::string*>(errors));
  llvm::DiagnosticPrinterRawOStream printer(stream);
  diagnostic->print(printer);
  stream << '\n';
}

llvm::LLVMContext& collecting(llvm::LLVMContext& context, std::string& errors) {
  context.setDiagnosticHandlerCallBack(collect_error, &errors);
  return context;
}

bool has_native_code(const image::contents* part) {
  return (part->features & image::uses_native_code) != 0;
}

std::vector<pass> table_for(target& destination) {
  std::vector<pass> table = shared_passes();
  llvm::append_range(table, destination.passes());
  return table;
}

} // namespace

compilation::compilation(const request& wanted, target& destination,
                         llvm::function_ref<std::unique_ptr<llvm::Module>(llvm::LLVMContext&)> read)
    : module_(read(collecting(context_, errors_))), passes_(table_for(destination)),
      subject_{.module = *module_,
               .image = *wanted.image,
               .kind = wanted.image->kind,
               .request = wanted,
               .destination = destination,
               .passes = passes_,
               .model = destination.model(wanted),
               .facts = wanted.facts,
               .hints = wanted.hints,
               .plan = wanted.plan.value_or(plan{}),
               .entry_name = abi::cpu_kernel_symbol} {
  subject_.has_native_code =
      has_native_code(wanted.image) || llvm::any_of(wanted.libraries, has_native_code);
  module_->setTargetTriple(destination.machine().getTargetTriple());
  module_->setDataLayout(destination.machine().createDataLayout());
}

void compilation::check_diagnostics() const {
  if (!errors_.empty()) throw error(trim(errors_));
}

} // namespace falx::jit
