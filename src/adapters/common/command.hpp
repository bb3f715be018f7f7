// One command of a command buffer.
#pragma once

#include "adapters/common/buffer.hpp"
#include "adapters/common/launch_geometry.hpp"
#include "adapters/common/operations.hpp"

#include <optional>
#include <variant>

namespace falx::adapter {

using any_operation =
    std::variant<std::monostate, launch_operation, copy_operation, fill_operation, hint_operation>;

/// A standard launch as it was asked for, which an update may change piece by piece.
struct launch_request {
  ref<kernel> code;
  kernel_arguments arguments;
  std::uint32_t dimensions;
  extent offset;
  extent global;
  std::optional<extent> local;
  /// Every kernel that an update may name.
  std::vector<ref<kernel>> choices;
};

/// Owns the kernel, the launch block and the bytes that its operation points to.
class command : public ur_exp_command_buffer_command_handle_t_ {
public:
  command(std::uint32_t position, std::vector<std::uint32_t> predecessors)
      : index(position), after(std::move(predecessors)) {}
  command(const command&) = delete;
  command& operator=(const command&) = delete;

  /// std::monostate for one that does nothing.
  const any_operation& operation() const { return operation_; }
  /// Null unless it is a standard launch.
  const launch_request* request() const { return standard_ ? &standard_->request : nullptr; }

  /// If one of these throws, the command is as it was.
  void assign(const any_operation& source);
  void assign(launch_request request, device& target);

  const std::uint32_t index;
  /// Earlier commands, ascending and without repeats.
  const std::vector<std::uint32_t> after;

private:
  struct standard_parts {
    launch_request request;
    std::vector<std::uint32_t> offsets;
    standard_launch launch;
  };

  any_operation operation_;
  ref<kernel> code_;
  abi::launch_block block_{};
  std::vector<std::byte> bytes_;
  std::unique_ptr<standard_parts> standard_;
};

} // namespace falx::adapter
