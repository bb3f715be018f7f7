#include "compiler/second_pass/nvidia.hpp"

#include "support/text.hpp"

#include <clang/Basic/Builtins.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/IR/Intrinsics.h>

namespace falx::compiler {
namespace {

/// The host's target, but for the syntax of `asm`. The host's own is still parsed, since the
/// source's host functions may hold some.
class host_with_ptx final : public clang::TargetInfo {
public:
  explicit host_with_ptx(clang::TargetInfo& host) : TargetInfo(host), host_(&host) {
    NoAsmVariants = true;
  }

  bool validateAsmConstraint(const char*& name, ConstraintInfo& info) const override {
    if (!is_ptx_register(*name)) return host_->validateAsmConstraint(name, info);
    info.setAllowsRegister();
    return true;
  }
  std::string convertConstraint(const char*& name) const override {
    return is_ptx_register(*name) ? std::string(1, *name) : host_->convertConstraint(name);
  }
  std::string_view getClobbers() const override { return ""; }

#define FALX_AS_HOST(result, name, parameters, arguments)                                          \
  result name parameters const override { return host_->name arguments; }
  FALX_AS_HOST(void, getTargetDefines, (const clang::LangOptions& a, clang::MacroBuilder& b),
               (a, b))
  FALX_AS_HOST(llvm::SmallVector<clang::Builtin::InfosShard>, getTargetBuiltins, (), ())
  FALX_AS_HOST(BuiltinVaListKind, getBuiltinVaListKind, (), ())
  FALX_AS_HOST(llvm::StringRef, getABI, (), ())
  FALX_AS_HOST(const char*, getLongDoubleMangling, (), ())
  FALX_AS_HOST(clang::LangOptions::FPEvalMethodKind, getFPEvalMethod, (), ())
  FALX_AS_HOST(bool, hasBitIntType, (), ())
  FALX_AS_HOST(std::size_t, getMaxBitIntWidth, (), ())
  FALX_AS_HOST(bool, useFP16ConversionIntrinsics, (), ())
  FALX_AS_HOST(bool, hasSjLjLowering, (), ())
  FALX_AS_HOST(bool, checkArithmeticFenceSupported, (), ())
  FALX_AS_HOST(CallingConvCheckResult, checkCallingConvention, (clang::CallingConv a), (a))
  FALX_AS_HOST(bool, isValidGCCRegisterName, (llvm::StringRef a), (a))
  FALX_AS_HOST(bool, isValidCPUName, (llvm::StringRef a), (a))
  FALX_AS_HOST(bool, isValidTuneCPUName, (llvm::StringRef a), (a))
  FALX_AS_HOST(bool, isValidFeatureName, (llvm::StringRef a), (a))
  FALX_AS_HOST(bool, hasFeature, (llvm::StringRef a), (a))
  FALX_AS_HOST(bool, supportsTargetAttributeTune, (), ())
  FALX_AS_HOST(bool, supportsCpuSupports, (), ())
  FALX_AS_HOST(bool, supportsCpuIs, (), ())
  FALX_AS_HOST(bool, supportsCpuInit, (), ())
  FALX_AS_HOST(bool, validateCpuSupports, (llvm::StringRef a), (a))
  FALX_AS_HOST(bool, validateCpuIs, (llvm::StringRef a), (a))
  FALX_AS_HOST(llvm::APInt, getFMVPriority, (llvm::ArrayRef<llvm::StringRef> a), (a))
  FALX_AS_HOST(void, setFeatureEnabled, (llvm::StringMap<bool> & a, llvm::StringRef b, bool c),
               (a, b, c))
  FALX_AS_HOST(bool, initFeatureMap,
               (llvm::StringMap<bool> & a, clang::DiagnosticsEngine& b, llvm::StringRef c,
                const std::vector<std::string>& d),
               (a, b, c, d))
#undef FALX_AS_HOST

private:
  static bool is_ptx_register(char letter) { return llvm::StringRef("chrlqfd").contains(letter); }

  llvm::ArrayRef<const char*> getGCCRegNames() const override { return {}; }
  llvm::ArrayRef<GCCRegAlias> getGCCRegAliases() const override { return {}; }

  llvm::IntrusiveRefCntPtr<clang::TargetInfo> host_;
};

/// Takes one type off a signature in the code of Clang's Builtins.def. Empty if it is no scalar or
/// pointer to one.
std::string take_type(llvm::StringRef& code) {
  std::string type;
  code.consume_front("I"); // It must be a constant.
  for (;;) {
    if (code.consume_front("U"))
      type += "unsigned ";
    else if (code.consume_front("L") || code.consume_front("W"))
      type += "long ";
    else
      break;
  }
  constexpr std::pair<const char*, const char*> scalars[] = {
      {"v", "void"}, {"b", "bool"},  {"c", "char"},   {"s", "short"},
      {"i", "int"},  {"f", "float"}, {"d", "double"}, {"x", "_Float16"}};
  const auto* scalar =
      llvm::find_if(scalars, [&](const auto& each) { return code.consume_front(each.first); });
  if (scalar == std::end(scalars)) return {};
  type += scalar->second;
  if (code.consume_front("C")) type += " const";
  if (code.consume_front("*")) type += '*';
  return type;
}

std::string declaration_of(llvm::StringRef name, llvm::StringRef signature) {
  const llvm::Intrinsic::ID id = llvm::Intrinsic::getIntrinsicForClangBuiltin("nvvm", name);
  if (id == llvm::Intrinsic::not_intrinsic || llvm::Intrinsic::isOverloaded(id)) return {};
  std::vector<std::string> types;
  while (!signature.empty())
    if (types.emplace_back(take_type(signature)).empty()) return {};
  return concat("extern \"C\" ", types.front(), ' ', name.str(), '(',
                join(llvm::drop_begin(types), ", "), ") noexcept __asm__(\"",
                llvm::Intrinsic::getName(id).str(), "\");\n");
}

} // namespace

void accept_inline_ptx(clang::CompilerInstance& pass) {
  pass.setTarget(new host_with_ptx(pass.getTarget()));
}

void declare_nvvm_builtins(clang::CompilerInstance& pass) {
  clang::TargetOptions options;
  options.Triple = "nvptx64-nvidia-cuda";
  const llvm::IntrusiveRefCntPtr<clang::TargetInfo> gpu(
      clang::TargetInfo::CreateTargetInfo(pass.getDiagnostics(), options));
  std::string text = "# 1 \"<built-in>\" 3\n";
  for (const clang::Builtin::InfosShard& shard : gpu->getTargetBuiltins())
    for (const clang::Builtin::Info& builtin : shard.Infos)
      text += declaration_of(builtin.getName(shard), (*shard.Strings)[builtin.Offsets.Type]);
  clang::Preprocessor& preprocessor = pass.getPreprocessor();
  preprocessor.setPredefines(text + preprocessor.getPredefines());
}

} // namespace falx::compiler
