#include "compiler/second_pass/device_pass.hpp"

#include "compiler/second_pass/compilation.hpp"
#include "compiler/second_pass/eigen.hpp"
#include "compiler/second_pass/invocation.hpp"
#include "compiler/second_pass/mentions.hpp"
#include "support/text.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/Lex/Preprocessor.h>

namespace falx::compiler {
namespace {

using action_kind = clang::frontend::ActionKind;

struct device_plan {
  device_source source;
  /// Libraries such as Eigen also test the macro in files that include nothing of SYCL's.
  bool includes_sycl;
  /// The module interfaces that the host writes, and that still lack the device's.
  std::vector<std::string> interface_files;
  /// What the flags name, the portable pass first. Without -fsycl there is none.
  std::vector<target_pass> named;
  /// The families whose macros the passes so far have seen tested.
  std::uint8_t mentioned;
};

std::optional<device_plan> plan;

std::vector<target_pass> passes_named_for(clang::CompilerInstance& host) {
  std::vector<target_pass> passes;
  for (const std::string& name : host.getFrontendOpts().PluginArgs["falx"])
    passes.push_back(target_pass::named(name));
  return passes;
}

bool includes_sycl(clang::ASTContext& context) {
  clang::IdentifierInfo& marker = context.Idents.get("__falx_describe_kernel");
  return !context.getTranslationUnitDecl()->lookup(&marker).empty();
}

void say(clang::DiagnosticsEngine::Level level, std::string_view text) {
  clang::DiagnosticsEngine& engine = plan->source.host.getDiagnostics();
  engine.Report(engine.getCustomDiagID(level, "%0")) << text;
}

void refuse(std::string_view reason) { say(clang::DiagnosticsEngine::Error, reason); }

/// It is empty if the device's side did not compile.
void attach_interfaces(llvm::StringRef device_file) {
  for (const std::string& file : std::exchange(plan->interface_files, {}))
    if (const std::error_code failure = attach_device_interface(file, device_file))
      refuse(concat("cannot add the device's side to ", file, ": ", failure.message()));
}

class pass_runner {
public:
  /// If nothing here `is_needed` for kernels, a failure is not reported: only the files with
  /// kernels that import this module will be refused.
  pass_runner(action_kind action, bool is_needed, llvm::LLVMContext* context = nullptr,
              pass_user* user = nullptr)
      : action_(action), is_needed_(is_needed), context_(context), user_(user) {}

  bool run_portable() {
    if (const std::string& reason = plan->source.inputs.host_only; !reason.empty()) {
      attach_interfaces("");
      if (is_needed_) refuse(reason);
      return false;
    }
    const bool has_target = !plan->named.empty();
    device_compilation first = portable(has_target ? std::optional(target_pass{}) : std::nullopt);
    if (run(first, {})) {
      attach_interfaces(first.interface_file());
      return true;
    }
    // Such a source built before Falx defined the macro.
    if ((plan->mentioned & bit_of(family::portable)) != 0) {
      if (device_compilation plain = portable(std::nullopt); run(plain, {})) {
        attach_interfaces(plain.interface_file());
        warn_of(first, "__SPIR__", "its portable pass has no target's macro");
        return true;
      }
    }
    attach_interfaces("");
    if (!is_needed_) return false;
    first.show_errors(clang::DiagnosticsEngine::Fatal);
    refuse("this file tests __SYCL_DEVICE_ONLY__ or a target's macro, so it was compiled again "
           "with that defined, which gave the errors above");
    return false;
  }

  void run_families() {
    if (plan->mentioned == 0) return;
    for (const target_pass& target : llvm::drop_begin(plan->named)) {
      device_compilation compilation(plan->source, {action_, target});
      if (!run(compilation, {target}))
        warn_of(compilation, names_of(target.family).macro,
                concat(names_of(target.family).devices, " get its portable pass"));
    }
    if (!user_ || !user_->has_empty_kernel()) return;
    for (const target_pass& target : {target_pass::named("sm_90"), target_pass::named("gfx90a")}) {
      if ((plan->mentioned & bit_of(target.family)) == 0 ||
          std::ranges::count(plan->named, target.family, &target_pass::family) != 0)
        continue;
      device_compilation probe(plan->source, {.action = action_, .pass = target, .is_quiet = true});
      run(probe, {.target = target, .is_probe = true});
    }
  }

private:
  device_compilation portable(std::optional<target_pass> target) const {
    return {plan->source,
            {action_, std::move(target), !plan->interface_files.empty(), !is_needed_}};
  }

  bool run(device_compilation& compilation, pass_user::pass which) {
    const auto note_mentions = [&] {
      plan->mentioned |= compilation.mentioned_families();
      which.tells_targets_apart = plan->mentioned != 0;
    };
    const bool succeeded = compilation.run(context_, [&](llvm::Module& module) {
      note_mentions();
      user_->use(which, module);
    });
    note_mentions();
    if (!succeeded && user_) user_->note_failure(which);
    return succeeded;
  }

  void warn_of(device_compilation& failed, std::string_view macro, std::string_view outcome) const {
    if (!is_needed_) return;
    failed.show_errors(clang::DiagnosticsEngine::Warning);
    say(clang::DiagnosticsEngine::Warning, concat("this file does not compile with ", macro,
                                                  " defined, for the reasons above, so ", outcome));
  }

  action_kind action_;
  bool is_needed_;
  llvm::LLVMContext* context_;
  pass_user* user_;
};

} // namespace

void prepare_for_device_pass(clang::CompilerInstance& host) {
  if (!is_in_device_pass() && !precompiles_headers(host)) record_warnings(host.getDiagnostics());
}

bool plan_device_pass(clang::CompilerInstance& host) {
  if (is_in_device_pass()) return false;
  clang::Preprocessor& preprocessor = host.getPreprocessor();
  if (mentions_device_macro(host) && preprocessor.isMacroDefined(device_macro)) return false;
  std::vector<target_pass> named = passes_named_for(host);
  const std::uint8_t mentioned = named.empty() ? 0 : mentioned_families(host);
  const bool mentions = mentions_device_macro(host) || mentioned != 0;
  precompiled_inputs inputs = precompiled_inputs_of(host);
  if (!mentions && !inputs.test_device_macro) return false;
  if (precompiles_headers(host)) {
    if (mentions) mark_as_testing_device_macro(host.getASTContext());
    return true;
  }

  plan.emplace(device_plan{{host, std::move(inputs), device_macros_for_eigen(preprocessor)},
                           includes_sycl(host.getASTContext()),
                           interface_files_of(host),
                           std::move(named),
                           mentioned});
  if (!plan->includes_sycl || host.getDiagnostics().hasErrorOccurred()) return true;
  if (host.getFrontendOpts().ProgramAction == clang::frontend::ParseSyntaxOnly) {
    if (pass_runner runner(clang::frontend::ParseSyntaxOnly, true); runner.run_portable())
      runner.run_families();
  } else if (host.getFrontendOpts().ProgramAction == clang::frontend::EmitBC &&
             host.getCodeGenOpts().DisableLLVMPasses) {
    refuse("this file's kernels depend on __SYCL_DEVICE_ONLY__, so it must be compiled in one go; "
           "drop -save-temps");
  }
  return true;
}

bool is_device_pass_planned(bool has_kernels) {
  return plan && (has_kernels || plan->includes_sycl);
}

void run_device_passes(llvm::LLVMContext& context, pass_user& user) {
  pass_runner runner(clang::frontend::EmitLLVMOnly, true, &context, &user);
  if (runner.run_portable()) runner.run_families();
}

void complete_module_interface() {
  if (is_in_device_pass() || !plan || plan->interface_files.empty() ||
      plan->source.host.getDiagnostics().hasErrorOccurred())
    return;
  // Only a full interface can be compiled to an object file later.
  const bool is_full =
      plan->source.host.getFrontendOpts().ProgramAction == clang::frontend::GenerateModuleInterface;
  pass_runner(is_full ? clang::frontend::GenerateModuleInterface
                      : clang::frontend::GenerateReducedModuleInterface,
              plan->includes_sycl)
      .run_portable();
}

} // namespace falx::compiler
