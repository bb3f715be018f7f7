// The entry point of -fplugin. It runs ahead of code generation and annotates each kernel_entry
// with what only the AST knows.
#include "compiler/annotations.hpp"
#include "compiler/ast/attribute_syntax.hpp"
#include "compiler/ast/closure.hpp"
#include "compiler/ast/names.hpp"
#include "compiler/diagnostics.hpp"
#include "compiler/ir/host.hpp"
#include "compiler/second_pass/device_pass.hpp"
#include "compiler/second_pass/precompiled.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/TypeOrdering.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Sema/SemaConsumer.h>
#include <llvm/ADT/SetVector.h>

namespace falx::compiler {
namespace {

/// The template arguments of `function` if it is an instance of `sycl::detail::name`.
const clang::TemplateArgumentList* arguments_of(const clang::FunctionDecl& function,
                                                llvm::StringRef name) {
  return is_sycl_detail(function, name) ? function.getTemplateSpecializationArgs() : nullptr;
}

void annotate(clang::FunctionDecl& function, llvm::StringRef prefix, llvm::StringRef text) {
  function.addAttr(clang::AnnotateAttr::CreateImplicit(
      function.getASTContext(), (prefix + text).str(), nullptr, 0, function.getSourceRange()));
}

/// An annotation carries its function's line, and the user's type is where a message belongs.
void move_to_type(clang::FunctionDecl& function, clang::QualType type) {
  if (const clang::TagDecl* declaration = type->getAsTagDecl())
    function.setLocation(declaration->getLocation());
}

class kernel_annotator final : public clang::SemaConsumer {
public:
  explicit kernel_annotator(clang::CompilerInstance& compiler) : compiler_(compiler) {}

  void HandleTranslationUnit(clang::ASTContext& context) override {
    // Not before, since a module that is built on the way brings an engine of its own.
    set_diagnostics_engine(&context.getDiagnostics());
    // A type may have a copy constructor on the host alone.
    if (!plan_device_pass(compiler_))
      for (const clang::QualType kernel : kernels_.takeVector()) check_captures(*sema_, kernel);
  }

  void InitializeSema(clang::Sema& sema) override { sema_ = &sema; }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* declaration : group) {
      auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
      if (!function || function->isInvalidDecl()) continue;
      keep_body_in_sight(*function);
      if (const auto* arguments = arguments_of(*function, "kernel_entry"))
        annotate_kernel(*function, *arguments);
      else if (const auto* name = arguments_of(*function, "kernel_name_tag"))
        annotate_name(*function, name->get(0).getAsType());
    }
    return true;
  }

private:
  /// Only when it optimises does Clang emit the inline members of an `extern template`, yet kernels
  /// need them at any level. The standard library's are for strings and streams.
  void keep_body_in_sight(clang::FunctionDecl& function) const {
    if (function.getTemplateSpecializationKind() != clang::TSK_ExplicitInstantiationDeclaration ||
        !function.doesThisDeclarationHaveABody() ||
        function.getEnclosingNamespaceContext()->isStdNamespace())
      return;
    if (compiler_.getCodeGenOpts().OptimizationLevel == 0 ||
        function.hasAttr<clang::NoInlineAttr>())
      function.setTemplateSpecializationKind(clang::TSK_ImplicitInstantiation);
  }

  static void annotate_name(clang::FunctionDecl& tag, clang::QualType name) {
    annotate(tag, annotation::kernel_name, id_name(tag.getASTContext(), name));
    move_to_type(tag, name);
  }

  void annotate_kernel(clang::FunctionDecl& entry, const clang::TemplateArgumentList& arguments) {
    const kernel_types types{arguments[2].getAsType(), arguments[3].getAsType(),
                             arguments[4].getAsType()};
    image::contents contents;
    contents.kind = static_cast<image::kind>(arguments[0].getAsIntegral().getZExtValue());
    contents.dimensions = arguments[1].getAsIntegral().getZExtValue();
    name_kernel(entry.getASTContext(), types, contents);
    describe_closure(types, contents);
    kernels_.insert(types.kernel);

    const std::vector<std::byte> bytes = image::encode(contents);
    annotate(entry, annotation::kernel,
             {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    annotate(entry, annotation::captures, list_captures(types.kernel));
    move_to_type(entry, types.kernel);
    // A kernel is part of the program, and of its bundles, even if no live code launches it.
    entry.addAttr(clang::UsedAttr::CreateImplicit(entry.getASTContext()));
  }

  clang::CompilerInstance& compiler_;
  clang::Sema* sema_ = nullptr;
  llvm::SetVector<clang::QualType> kernels_;
};

class falx_action final : public clang::PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const clang::CompilerInstance&, const std::vector<std::string>&) override {
    return true;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef) override {
    clang::CodeGenOptions& options = compiler.getCodeGenOpts();
    if (options.getDebugInfo() == llvm::codegenoptions::NoDebugInfo) {
      options.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
      claim_host_locations();
    }
    prepare_for_device_pass(compiler);
    restate_sycl_attributes(compiler.getPreprocessor());
    return std::make_unique<kernel_annotator>(compiler);
  }
};

/// Follows the writing of a C++20 module's interface.
class interface_action final : public clang::PluginASTAction {
  class completer final : public clang::ASTConsumer {
    void HandleTranslationUnit(clang::ASTContext&) override { complete_module_interface(); }
  };

  ActionType getActionType() override { return AddAfterMainAction; }

  bool ParseArgs(const clang::CompilerInstance& compiler,
                 const std::vector<std::string>&) override {
    return !interface_files_of(compiler).empty();
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance&,
                                                        llvm::StringRef) override {
    return std::make_unique<completer>();
  }
};

const clang::FrontendPluginRegistry::Add<falx_action> registration{"falx", "SYCL kernels"};
const clang::FrontendPluginRegistry::Add<interface_action> interface_registration{
    "falx-modules", "The device's side of modules"};

} // namespace
} // namespace falx::compiler
