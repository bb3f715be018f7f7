#pragma once

#include "adapters/common/program.hpp"
#include "adapters/cpu/commands/task.hpp"
#include "adapters/cpu/elf_file.hpp"
#include "adapters/cpu/loaded_binary.hpp"

namespace falx::cpu {

/// What a launch in flight uses of its program, and may so outlast it.
struct loaded_code {
  loaded_code(std::size_t symbols, std::span<const std::uint8_t> bytes, const std::string& label)
      : histories(symbols), binary(bytes, label) {}

  /// One for each symbol.
  std::vector<pace> histories;
  loaded_binary binary;
};

/// All CPU devices run the same code, so the first binary serves every one. Its last release does
/// not wait: the context unloads the code once the commands that were enqueued before have
/// finished.
class program final : public adapter::program {
public:
  using adapter::program::program;

  adapter::ref<adapter::kernel> make_kernel(const char* name) override;
  std::vector<std::string> kernel_names() override;
  std::span<std::byte> global_variable(adapter::device& target, const char* name) override;
  void* function_address(adapter::device& target, const char* name) override;

private:
  void load() override;
  void destroy() noexcept override;
  /// symbols_.size() if there is none of that name.
  std::size_t index_of(std::string_view name) const;

  std::vector<elf_symbol> symbols_;
  std::uint64_t frame_bytes_ = 0;
  std::unique_ptr<loaded_code> code_;
};

class kernel final : public adapter::kernel {
public:
  kernel(program& owner, std::string kernel_name, const abi::cpu_kernel& entry, pace& own_history,
         std::uint64_t frames)
      : adapter::kernel(owner, std::move(kernel_name)), code(entry), history(own_history),
        frame_bytes(frames) {}

  adapter::kernel_facts facts(adapter::device& target) override;

  const abi::cpu_kernel& code;
  pace& history;
  const std::uint64_t frame_bytes;
};

/// Throws if the CPU cannot run the launch. The task points to the operation's closure.
launch_task prepare_launch(const adapter::launch_operation& operation);

} // namespace falx::cpu
