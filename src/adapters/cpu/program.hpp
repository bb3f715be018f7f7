#pragma once

#include "adapters/common/program.hpp"
#include "adapters/cpu/commands/task.hpp"
#include "adapters/cpu/elf_symbols.hpp"
#include "adapters/cpu/loaded_binary.hpp"

namespace falx::cpu {

/// All CPU devices run the same code, so the first binary serves every one.
class program final : public adapter::program {
public:
  using adapter::program::program;

  adapter::ref<adapter::kernel> make_kernel(const char* name) override;
  std::vector<std::string> kernel_names() override;
  std::span<std::byte> global_variable(adapter::device& target, const char* name) override;
  void* function_address(adapter::device& target, const char* name) override;

private:
  void load() override;
  /// symbols_.size() if there is none of that name.
  std::size_t index_of(std::string_view name) const;

  std::vector<elf_symbol> symbols_;
  /// One for each symbol. A launch in flight may outlast its kernel, but not its program.
  std::vector<pace> histories_;
  std::optional<loaded_binary> binary_;
};

class kernel final : public adapter::kernel {
public:
  kernel(program& owner, std::string kernel_name, const abi::cpu_kernel& entry, pace& own_history)
      : adapter::kernel(owner, std::move(kernel_name)), code(entry), history(own_history) {}

  adapter::kernel_facts facts(adapter::device& target) override;

  const abi::cpu_kernel& code;
  pace& history;
};

/// Throws if the CPU cannot run the launch. The task points to the operation's closure.
launch_task prepare_launch(const adapter::launch_operation& operation);

} // namespace falx::cpu
