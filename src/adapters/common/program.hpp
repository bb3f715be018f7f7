#pragma once

#include "adapters/common/context.hpp"
#include "adapters/common/kernel_arguments.hpp"

#include <array>

namespace falx::adapter {

class kernel;

/// Its last release waits for the context's queues, so a launch need not retain its kernel.
class program : public object<ur_program_handle_t_> {
public:
  /// Keeps a copy of each target's binary.
  program(context& owner, std::span<device* const> targets,
          std::span<const std::span<const std::uint8_t>> target_binaries);

  /// Calls load() unless it has succeeded before, and records the status and the log.
  void build(const char* options);
  /// Throws unless the program has been built.
  void require_built() const;
  /// The place of `target` in `devices`. Throws if the program is not for it.
  std::size_t index_of(const device& target) const;

  /// Throws UR_RESULT_ERROR_INVALID_KERNEL_NAME. These four are called only once it is built.
  virtual ref<kernel> make_kernel(const char* name) = 0;
  virtual std::vector<std::string> kernel_names();
  virtual std::span<std::byte> global_variable(device& target, const char* name);
  virtual void* function_address(device& target, const char* name);
  /// The default returns the kernel whose native() is its UR handle.
  virtual ref<kernel> adopt_kernel(ur_native_handle_t native, bool owned);

  const ref<context> home;
  const std::vector<ref<device>> devices;
  /// One for each device. load() may replace one with the machine code that it made.
  std::vector<std::vector<std::uint8_t>> binaries;
  ur_program_build_status_t status = UR_PROGRAM_BUILD_STATUS_NONE;
  std::string build_options;
  std::string build_log;

protected:
  /// Makes the binaries runnable. The message of what it throws becomes the build log.
  virtual void load() = 0;

  void destroy() noexcept override;

private:
  std::mutex build_mutex_;
};

/// What a kernel needs and allows on one device.
struct kernel_facts {
  std::size_t max_group_size = 1;
  std::size_t preferred_group_multiple = 1;
  std::array<std::size_t, 3> required_group_size{};
  std::uint32_t sub_group_size = 1;
  std::size_t local_bytes = 0;
  std::size_t private_bytes = 0;
  std::uint32_t registers = 0;
  /// The work-group size to aim for where the caller names none.
  std::size_t best_group_size = 1;
};

class kernel : public object<ur_kernel_handle_t_> {
public:
  kernel(program& owner, std::string kernel_name) : home(&owner), name(std::move(kernel_name)) {}

  virtual kernel_facts facts(device& target) = 0;
  /// How many groups of that size can be resident at once.
  virtual std::uint32_t max_cooperative_groups(device& target, std::size_t group_size,
                                               std::size_t local_bytes);

  const ref<program> home;
  const std::string name;
  /// What urKernelSetArg* have set.
  kernel_arguments arguments;
};

} // namespace falx::adapter
