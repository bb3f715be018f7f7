#include "compiler/ir/extract.hpp"

#include "compiler/annotations.hpp"
#include "compiler/ir/attributes.hpp"
#include "compiler/ir/check.hpp"
#include "compiler/ir/embed.hpp"
#include "compiler/ir/finish.hpp"
#include "compiler/ir/flatten.hpp"
#include "compiler/ir/host.hpp"
#include "compiler/ir/outline.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace falx::compiler {
namespace {

/// The kernel that the AST half described, still without code.
image::contents decode_outline(llvm::StringRef encoded) {
  return image::decode(std::as_bytes(std::span{encoded.data(), encoded.size()}));
}

class extractor {
public:
  explicit extractor(llvm::Module& host) : host_(host), facts_(take_host_facts(host)) {}

  bool run() {
    check_attributes(facts_);
    for (llvm::GlobalValue* function : facts_.externals)
      if (!function->isDeclarationForLinker() && !function->isDiscardableIfUnused())
        extract_library(*function);
    replace_marker("__falx_describe_kernel", facts_.kernels,
                   [&](llvm::Function& entry, llvm::StringRef encoded) {
                     return extract_kernel(entry, decode_outline(encoded));
                   });
    replace_marker("__falx_kernel_name", facts_.kernel_names,
                   [&](llvm::Function&, llvm::StringRef name) {
                     return make_string(host_, qualified(name.str()));
                   });

    settle_host_builtins(host_);
    if (descriptors_.empty()) return false;
    register_descriptors(host_, descriptors_);
    return true;
  }

private:
  /// Replaces each call `marker(&function)` with `make(function, its annotation)`.
  void replace_marker(llvm::StringRef name, const host_facts::annotated& annotations,
                      llvm::function_ref<llvm::Constant*(llvm::Function&, llvm::StringRef)> make) {
    llvm::Function* marker = host_.getFunction(name);
    if (!marker) return;
    llvm::DenseMap<llvm::Function*, llvm::Constant*> made;
    const llvm::SmallVector<llvm::User*> calls{marker->users()};
    for (llvm::User* user : llvm::reverse(calls)) {
      auto* call = llvm::cast<llvm::CallInst>(user);
      auto* function = llvm::dyn_cast<llvm::Function>(call->getArgOperand(0));
      const auto found = annotations.find(function);
      if (found == annotations.end()) {
        host_.getContext().emitError("Falx's plugin must be loaded with -fplugin as well as with "
                                     "-fpass-plugin; compile with falx++");
        return;
      }
      llvm::Constant*& value = made[function];
      if (!value) value = make(*function, found->second);
      call->replaceAllUsesWith(value);
      call->eraseFromParent();
    }
  }

  std::string qualified(const std::string& name) const {
    return name.ends_with(annotation::file_local) ? name + facts_.file_mark : name;
  }

  llvm::Constant* extract_kernel(llvm::Function& entry, image::contents contents) {
    contents.id_name = qualified(contents.id_name);
    if (entry.hasLocalLinkage()) contents.name += annotation::file_local + facts_.file_mark;
    // A header that is included twice puts two lambdas at one source location.
    while (!names_.insert(contents.name).second) contents.name += '+';
    apply_kernel_attributes(entry, facts_, contents);
    return extract(entry, image::entry_symbol, std::move(contents));
  }

  void extract_library(llvm::GlobalValue& function) {
    const std::string name = function.getName().str();
    extract(function, name,
            {.kind = image::kind::library,
             .name = name,
             .display_name = readable_name(function),
             .exports = {name}});
  }

  llvm::Constant* extract(llvm::GlobalValue& root, llvm::StringRef name, image::contents contents) {
    device_code code = outline(root, name, facts_);
    if (!is_fit_for_devices(code)) {
      flatten(code);
      if (!report_misfits(code, contents.display_name))
        return llvm::Constant::getNullValue(root.getType());
    }
    const finished_image image = finish(code, std::move(contents));
    descriptors_.push_back(embed(root, image));
    return descriptors_.back();
  }

  llvm::Module& host_;
  host_facts facts_;
  llvm::StringSet<> names_;
  std::vector<llvm::Constant*> descriptors_;
};

} // namespace

bool extract_kernels(llvm::Module& host) {
  const bool any = extractor{host}.run();
  if (host_locations_are_ours()) llvm::StripDebugInfo(host);
  return any;
}

} // namespace falx::compiler
