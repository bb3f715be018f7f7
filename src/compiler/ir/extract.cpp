// Before:  %image = call ptr @__falx_describe_kernel(ptr @kernel_entry)
//          call void @submit(ptr %image)
// After:   @__falx_image = global { version, the encoded copy of @kernel_entry and its callees }
//          call void @submit(ptr @__falx_image)
#include "compiler/ir/extract.hpp"

#include "compiler/annotations.hpp"
#include "compiler/ir/embed.hpp"
#include "compiler/ir/pass_set.hpp"
#include "compiler/second_pass/device_pass.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace falx::compiler {
namespace {

class extractor final : public pass_user {
public:
  explicit extractor(llvm::Module& host)
      : host_(host), facts_(take_host_facts(host)), kernels_(kernels_of(facts_)) {}

  bool run() {
    llvm::removeFromUsedLists(host_, [&](llvm::Constant* value) {
      return facts_.kernels.contains(llvm::dyn_cast<llvm::GlobalValue>(value));
    });
    if (is_device_pass_planned(!kernels_.empty() || !facts_.externals.empty()))
      run_device_passes(host_.getContext(), *this);
    else
      passes_.add(images_of_host(host_, facts_, kernels_));
    descriptors_ = passes_.embed_all();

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
  void use(const pass& which, llvm::Module& device) override {
    passes_.add(images_of_device(host_, facts_, kernels_, which, device));
  }
  void note_failure(const pass& which) override { passes_.note_failure(which); }
  bool has_empty_kernel() const override { return passes_.has_empty_kernel(); }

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
  pass_set passes_;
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
