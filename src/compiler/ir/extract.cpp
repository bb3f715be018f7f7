// Before:  %image = call ptr @__falx_describe_kernel(ptr @kernel_entry)
//          call void @submit(ptr %image)
// After:   @__falx_image = global { version, the encoded copy of @kernel_entry and its callees }
//          call void @submit(ptr @__falx_image)
#include "compiler/ir/extract.hpp"

#include "compiler/annotations.hpp"
#include "compiler/ir/attributes.hpp"
#include "compiler/ir/check.hpp"
#include "compiler/ir/embed.hpp"
#include "compiler/ir/finish.hpp"
#include "compiler/ir/flatten.hpp"
#include "compiler/ir/kernels.hpp"
#include "compiler/ir/null_accesses.hpp"
#include "compiler/second_pass/device_pass.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace falx::compiler {
namespace {

class extractor {
public:
  explicit extractor(llvm::Module& host)
      : host_(host), facts_(take_host_facts(host)), kernels_(kernels_of(facts_)) {}

  bool run() {
    llvm::removeFromUsedLists(host_, [&](llvm::Constant* value) {
      return facts_.kernels.contains(llvm::dyn_cast<llvm::GlobalValue>(value));
    });
    if (is_device_pass_planned(!kernels_.empty() || !facts_.externals.empty()))
      run_device_pass(host_.getContext(), [&](llvm::Module& device) { extract_from(device); });
    else
      extract_from_host();

    replace_marker("__falx_describe_kernel", facts_.kernels,
                   [&](llvm::Function& entry, const host_facts::note&) {
                     // Null only after an error.
                     return descriptors_.lookup(&entry);
                   });
    replace_marker("__falx_kernel_name", facts_.kernel_names,
                   [&](llvm::Function&, const host_facts::note& name) { return id_name(name); });
    settle_host_builtins(host_);

    if (descriptors_.empty()) return false;
    register_descriptors(host_, llvm::to_vector(llvm::make_second_range(descriptors_)));
    return true;
  }

private:
  void extract_from_host() {
    extract_libraries(facts_);
    for (const described_kernel& kernel : kernels_) extract_kernel(*kernel.entry, kernel, facts_);
  }

  void extract_from(llvm::Module& device) {
    host_facts facts = take_host_facts(device);
    facts.file_mark = facts_.file_mark;
    extract_libraries(facts);
    const std::vector<described_kernel> device_kernels = kernels_of(facts);
    for (const described_kernel& kernel : kernels_)
      if (const described_kernel* twin = device_twin(kernel, device_kernels))
        extract_kernel(*kernel.entry, *twin, facts);
  }

  void extract_libraries(const host_facts& facts) {
    check_attributes(facts);
    for (llvm::GlobalValue* function : facts.externals) {
      if (function->isDeclarationForLinker() || function->isDiscardableIfUnused()) continue;
      const std::string name = function->getName().str();
      extract(counterpart_in(host_, *function), outline(*function, name, facts),
              {.kind = image::kind::library,
               .name = name,
               .display_name = readable_name(*function),
               .exports = {name}});
    }
  }

  void extract_kernel(llvm::Function& on_host, const described_kernel& kernel,
                      const host_facts& facts) {
    image::contents contents = kernel.contents;
    apply_kernel_attributes(*kernel.entry, facts, contents);
    extract(on_host, outline(*kernel.entry, image::entry_symbol, facts), std::move(contents));
  }

  void extract(llvm::GlobalValue& on_host, device_code code, image::contents contents) {
    const bool is_fit_as_written = is_fit_for_devices(code);
    if (!is_fit_as_written) flatten(code);
    warn_of_null_accesses(code);
    release_null_accesses(code);
    if (!is_fit_as_written && !is_fit_for_devices(code)) {
      // More branches are dead once no object may lie at address 0.
      flatten(code);
      if (!report_misfits(code, contents.display_name)) return;
    }
    finished_image image = finish(code, std::move(contents));
    for (llvm::Constant*& symbol : image.symbols)
      symbol = &counterpart_in(host_, llvm::cast<llvm::GlobalValue>(*symbol));
    descriptors_[&on_host] = embed(on_host, image);
  }

  llvm::Constant* id_name(const host_facts::note& note) {
    const std::string name = qualified(note.text, facts_);
    const auto has_it = [&](const described_kernel& kernel) {
      return kernel.contents.id_name == name;
    };
    // Any other name may belong to a kernel in another file.
    if (note.text.back() == annotation::file_local && llvm::none_of(kernels_, has_it))
      report(host_.getContext(), severity::error, note.place,
             "this name is used to look a kernel up, but no kernel has it");
    return make_string(host_, name);
  }

  /// Replaces each call `marker(&function)` with `make(function, its annotation)`.
  void replace_marker(
      llvm::StringRef name, const host_facts::annotated& annotations,
      llvm::function_ref<llvm::Constant*(llvm::Function&, const host_facts::note&)> make) {
    llvm::Function* marker = host_.getFunction(name);
    if (!marker) return;
    for (llvm::User* user : llvm::make_early_inc_range(marker->users())) {
      auto* call = llvm::cast<llvm::CallInst>(user);
      auto* function = llvm::dyn_cast<llvm::Function>(call->getArgOperand(0));
      const auto found = annotations.find(function);
      if (found == annotations.end()) {
        host_.getContext().emitError("Falx's plugin must be loaded with -fplugin as well as with "
                                     "-fpass-plugin; compile with falx++");
        return;
      }
      llvm::Constant* value = make(*function, found->second);
      call->replaceAllUsesWith(value ? value : llvm::Constant::getNullValue(call->getType()));
      call->eraseFromParent();
    }
  }

  llvm::Module& host_;
  host_facts facts_;
  std::vector<described_kernel> kernels_;
  /// By the host's function that each stands for.
  llvm::MapVector<llvm::GlobalValue*, llvm::Constant*> descriptors_;
};

} // namespace

bool extract_kernels(llvm::Module& host) {
  const bool any = extractor{host}.run();
  if (host_locations_are_ours()) llvm::StripDebugInfo(host);
  return any;
}

} // namespace falx::compiler
