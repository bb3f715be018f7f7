// Devices whose driver compiles SPIR-V.
#include "abi/spirv_kernel.hpp"
#include "jit/core/llvm_passes.hpp"
#include "jit/gpu/memory_limits.hpp"
#include "jit/spirv/passes.hpp"
#include "support/error.hpp"

#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Target/TargetMachine.h>

#include <bit>

namespace falx::jit::spirv {
namespace {

/// Half of what every device has. A kernel that declares all of it has no room for its parameter.
constexpr std::uint32_t most_declared_local_bytes = 16 << 10;
/// Less fits any stack, even in the largest group.
constexpr std::uint64_t least_named_private_bytes = 256;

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
    if (subject.image.kind == image::kind::looped)
      subject.facts.shape.local_size = {is_cpu_ ? 64U : 256U, 1, 1};
  }

  std::vector<std::byte> emit(kernel& subject) override {
    execution_modes modes{subject.facts.shape.local_size};
    if (is_cpu_ && subject.traits.sub_group_size > 1) replace_sub_group_barriers(*subject.body);
    gpu::move_group_variables(subject, most_declared_local_bytes);
    const bool is_flat = lower_grid(subject);
    if (is_flat) {
      const auto [x, y, z] = modes.local_size;
      modes = {{x * y * z, 1, 1}, subject.traits.sub_group_size};
    }
    make_entry(subject);
    run_passes(subject.module, &machine_,
               "function(sroa<modify-cfg>,instcombine<no-verify-fixpoint>,early-cse,simplifycfg,"
               "lower-constant-intrinsics),globaldce");
    legalise(*subject.body);
    if (const std::uint64_t bytes = gpu::private_bytes(subject); bytes >= least_named_private_bytes)
      subject.entry_name += concat(abi::spirv::private_infix, bytes);
    if (is_flat) subject.entry_name += abi::spirv::flat_suffix;
    subject.body->setName(subject.entry_name);
    dump(subject, "legal.ll");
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

void legalise(llvm::Function& entry) {
  llvm::Module& module = *entry.getParent();
  rebuild_address_tables(entry);
  run_passes(module, nullptr, "function(lower-switch,unreachableblockelim),globaldce");
  expand_operations(entry);
  split_composites(entry);
  expand_memory_operations(entry);
  expand_operations(entry);
  split_integers(entry);
  expand_operations(entry);
  run_passes(module, nullptr, "function(dce)");
  assign_address_spaces(entry);
  verify(module, "legalising for SPIR-V");
}

void refuse(const llvm::Value& value) {
  std::string text;
  llvm::raw_string_ostream(text) << value;
  throw error("SPIR-V cannot express this operation: ", trim(text));
}

} // namespace falx::jit::spirv

std::unique_ptr<falx::jit::target> falx::jit::make_spirv_target(const target_options& options) {
  return std::make_unique<spirv::spirv_target>(options);
}
