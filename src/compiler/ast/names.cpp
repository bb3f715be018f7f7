#include "compiler/ast/names.hpp"

#include "compiler/annotations.hpp"
#include "support/text.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/Mangle.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

namespace falx::compiler {
namespace {

/// Numbers a lambda by where it is written, in place of its rank among its neighbours. Lambdas of
/// one macro expansion differ in where some macro on the way spells them.
clang::UnsignedOrNone number_by_location(clang::ASTContext& context,
                                         const clang::NamedDecl* declaration) {
  const auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(declaration);
  if (!record || !record->isLambda()) return std::nullopt;

  const clang::SourceManager& sources = context.getSourceManager();
  std::string trail;
  for (clang::SourceLocation at = record->getLocation();;
       at = sources.getImmediateExpansionRange(at).getBegin()) {
    // Where a pasted token is spelled depends on all pasting before it.
    if (const auto spelled = sources.getSpellingLoc(at);
        !sources.isWrittenInScratchSpace(spelled)) {
      const clang::PresumedLoc place = sources.getPresumedLoc(spelled);
      if (place.isValid()) trail += concat(place.getLine(), ':', place.getColumn(), ' ');
    }
    if (!at.isMacroID()) break;
  }
  // The mangler wants a number above one.
  return static_cast<unsigned>(llvm::xxh3_64bits(trail) >> 34) + 2;
}

std::string mangled(clang::ASTContext& context, clang::QualType type) {
  const std::unique_ptr<clang::ItaniumMangleContext> mangler{
      clang::ItaniumMangleContext::create(context, context.getDiagnostics(), number_by_location)};
  std::string name;
  llvm::raw_string_ostream stream{name};
  mangler->mangleCanonicalTypeName(type, stream);
  return name;
}

std::string display_name(clang::ASTContext& context, clang::QualType type) {
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (record && record->isLambda()) {
    const clang::PresumedLoc place =
        context.getSourceManager().getPresumedLoc(record->getLocation());
    return concat(llvm::sys::path::filename(place.getFilename()).str(), ':', place.getLine());
  }
  clang::PrintingPolicy policy = context.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  return type.getAsString(policy);
}

bool is_namespace(const clang::DeclContext* scope, llvm::StringRef name) {
  const auto* space = llvm::dyn_cast<clang::NamespaceDecl>(scope);
  return space && space->getName() == name;
}

} // namespace

bool is_sycl_detail(const clang::NamedDecl& declaration, llvm::StringRef name) {
  const clang::DeclContext* scope = declaration.getDeclContext();
  return declaration.getIdentifier() && declaration.getName() == name &&
         is_namespace(scope, "detail") && is_namespace(scope->getParent(), "sycl");
}

std::string id_name(clang::ASTContext& context, clang::QualType type) {
  std::string name = mangled(context, type.getUnqualifiedType());
  if (!clang::isExternallyVisible(type->getLinkage())) name += annotation::file_local;
  return name;
}

void name_kernel(clang::ASTContext& context, const kernel_types& types, image::contents& contents) {
  const clang::CXXRecordDecl* name_class = types.name->getAsCXXRecordDecl();
  const bool unnamed = name_class && is_sycl_detail(*name_class, "unnamed_kernel");
  const clang::QualType identity = (unnamed ? types.kernel : types.name).getUnqualifiedType();
  contents.id_name = id_name(context, identity);
  contents.display_name = display_name(context, identity);
  // One kernel may be launched in several ways, each with a closure and an image of its own.
  const std::string launch =
      concat(static_cast<int>(contents.kind), contents.dimensions, mangled(context, types.closure));
  contents.name =
      concat(mangled(context, identity), '.', llvm::utohexstr(llvm::xxh3_64bits(launch), true));
}

} // namespace falx::compiler
