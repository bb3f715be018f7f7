// Devices whose driver compiles SPIR-V.
#include "abi/spirv_kernel.hpp"
#include "jit/core/passes.hpp"
#include "jit/gpu/memory_limits.hpp"
#include "jit/gpu/passes.hpp"
#include "jit/spirv/passes.hpp"
#include "support/error.hpp"

#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Target/TargetMachine.h>

#include <bit>

namespace falx::jit::spirv {
namespace {

/// Less fits any stack, even in the largest group.
constexpr std::uint64_t least_named_private_bytes = 256;

/// The driver has an optimiser of its own. This unrolls only what is marked, and tidies.
constexpr std::string_view optimisation =
    "function(scalarize-masked-mem-intrin,sroa<modify-cfg>,instcombine<no-verify-fixpoint>,"
    "loop-unroll<O1;no-partial;no-peeling;no-runtime;no-upperbound;full-unroll-max=0>,"
    "sroa<modify-cfg>,instcombine<no-verify-fixpoint>,early-cse,simplifycfg,"
    "lower-constant-intrinsics),globaldce";

constexpr std::string_view legalisation =
    "rebuild-address-tables,function(lower-switch,unreachableblockelim),globaldce,"
    "expand-operations,split-composites,expand-memory-operations,expand-operations,"
    "split-integers,expand-operations,function(dce),assign-address-spaces";

pass on_body(std::string_view name, std::string_view summary, void (*step)(llvm::Function&)) {
  return {name, summary, [step](kernel& subject) { step(*subject.body); }};
}

/// Gives the optimiser the host's layout of data, and no costs: the driver knows those.
class neutral_machine final : public llvm::TargetMachine {
public:
  neutral_machine()
      : TargetMachine(no_back_end, "e-i64:64-i128:128-n8:16:32:64",
                      llvm::Triple("spirv64-unknown-unknown"), "", "", {}) {}

private:
  static inline const llvm::Target no_back_end{};
};

class spirv_target final : public target {
public:
  explicit spirv_target(const target_options& options) {
    llvm::StringRef arch = options.arch;
    is_cpu_ = arch.consume_back(abi::spirv::cpu_suffix);
    if (!arch.consume_front(abi::spirv::arch_prefix) || arch.getAsInteger(10, sub_group_size_) ||
        !std::has_single_bit(sub_group_size_) || sub_group_size_ > 64)
      throw error("\"", options.arch, "\" is no SPIR-V architecture, such as sg16 or sg1-cpu");
  }

  llvm::TargetMachine& machine() override { return machine_; }
  bool groups_prefer_contiguous() const override { return is_cpu_; }
  /// The driver has it.
  void define_maths(llvm::Module&) override {}

  void choose_sizes(kernel& subject) override {
    const std::uint32_t required = subject.image.required_sub_group_size;
    subject.traits.sub_group_size = required != 0 ? required : sub_group_size_;
    if (subject.kind == image::kind::looped)
      subject.facts.shape.local_size = {subject.model.gpu->looped_group, 1, 1};
  }

  std::vector<plan> rank_plans(kernel& subject) override { return gpu::rank_plans(subject); }

  std::vector<pass> passes() override {
    return gpu::passes({
        {"lower-spirv-builtins", "Leaves the built-ins that a SPIR-V driver runs",
         [this](kernel& subject) { lower_builtins(subject, is_cpu_); }},
        {"make-spirv-entry", "Makes the body a kernel whose parameters are words", make_entry},
        on_body("rebuild-address-tables", "Makes constants that hold addresses private variables",
                rebuild_address_tables),
        on_body("expand-operations", "Spells out what SPIR-V has no instruction for",
                expand_operations),
        on_body("split-composites", "Leaves no vector, structure or array as a value",
                split_composites),
        {"expand-memory-operations", "Spells out copies, fills and the atomics that a driver lacks",
         [this](kernel& subject) {
           // A GPU has sub-groups only under Intel's drivers, all of which have those extensions.
           expand_memory_operations(*subject.body, !is_cpu_ && sub_group_size_ > 1);
         }},
        on_body("split-integers", "Leaves integers of SPIR-V's widths", split_integers),
        on_body("assign-address-spaces", "Gives each pointer the narrowest space that holds it",
                assign_address_spaces),
    });
  }

  std::string pipeline(const kernel&) override {
    return concat(gpu::planning_passes, ",lower-grid,lower-spirv-builtins,make-spirv-entry,",
                  optimisation, ',', gpu::late_passes, ',', legalisation, ",verify,dump<legal.ll>");
  }

  std::vector<std::byte> emit(kernel& subject) override {
    std::string& name = subject.entry_name;
    const bool is_flat = name.ends_with(abi::spirv::flat_suffix);
    const auto mark = [&](const auto&... parts) {
      name.insert(name.size() - (is_flat ? abi::spirv::flat_suffix.size() : 0), concat(parts...));
    };
    if (const std::uint64_t bytes = gpu::private_bytes(subject); bytes >= least_named_private_bytes)
      mark(abi::spirv::private_infix, bytes);
    mark(abi::spirv::pointers_infix, pointer_words(subject));
    if (!follows_other_pointers(*subject.body)) mark(abi::spirv::direct_infix);
    subject.body->setName(name);

    const auto [x, y, z] = subject.facts.shape.local_size;
    const execution_modes modes =
        is_flat ? execution_modes{{x * y * z, 1, 1}, subject.traits.sub_group_size}
                : execution_modes{{x, y, z}};
    const std::vector<std::uint32_t> words = write_module(*subject.body, modes);
    const std::span<const std::byte> code = std::as_bytes(std::span(words));
    dump(subject, "spv", {reinterpret_cast<const char*>(code.data()), code.size()});
    return {code.begin(), code.end()};
  }

private:
  neutral_machine machine_;
  bool is_cpu_ = false;
  std::uint32_t sub_group_size_ = 0;
};

} // namespace

void refuse(const llvm::Value& value) {
  std::string text;
  llvm::raw_string_ostream(text) << value;
  throw error("SPIR-V cannot express this operation: ", trim(text));
}

} // namespace falx::jit::spirv

std::unique_ptr<falx::jit::target> falx::jit::make_spirv_target(const target_options& options) {
  return std::make_unique<spirv::spirv_target>(options);
}
