// The one use of Sema, whose header is slow to compile.
#include "compiler/ast/copyable_trait.hpp"

#include <clang/Sema/Sema.h>

namespace falx::compiler {
namespace {

template <class Declaration> Declaration* find(clang::DeclContext* scope, llvm::StringRef name) {
  if (!scope) return nullptr;
  return scope->lookup(&scope->getParentASTContext().Idents.get(name)).find_first<Declaration>();
}

} // namespace

bool has_copyable_trait(clang::Sema& sema, const clang::CXXRecordDecl& record) {
  clang::ASTContext& context = sema.getASTContext();
  auto* trait = find<clang::VarTemplateDecl>(
      find<clang::NamespaceDecl>(context.getTranslationUnitDecl(), "sycl"), "is_device_copyable_v");
  if (!trait) return false;

  const clang::SourceLocation at = record.getLocation();
  const clang::QualType type = context.getCanonicalTagType(&record);
  clang::TemplateArgumentListInfo arguments{at, at};
  arguments.addArgument(sema.getTrivialTemplateArgumentLoc(type, {}, at));
  const clang::DeclResult instance = sema.CheckVarTemplateId(trait, at, at, arguments, false);
  if (!instance.isUsable()) return false;

  auto* variable = llvm::cast<clang::VarDecl>(instance.get());
  if (variable->getTemplateSpecializationKind() == clang::TSK_Undeclared)
    variable->setTemplateSpecializationKind(clang::TSK_ImplicitInstantiation, at);
  if (!variable->getInit()) sema.InstantiateVariableDefinition(at, variable);
  const clang::VarDecl* definition = variable->getDefinition();
  const clang::APValue* value =
      definition && definition->getInit() ? definition->evaluateValue() : nullptr;
  return value && value->isInt() && value->getInt().getBoolValue();
}

} // namespace falx::compiler
