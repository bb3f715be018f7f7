#pragma once

#include "adapters/common/operations.hpp"
#include "adapters/level_zero/device.hpp"

#include <variant>

namespace falx::adapter::level_zero {

/// What must outlast some commands.
using holdings = std::vector<std::shared_ptr<const void>>;

/// Appends operations to a command list, each after the one before.
class list_writer {
public:
  /// A barrier precedes each command, unless the list keeps its order by itself.
  list_writer(const device& target, holdings& held, bool is_ordered)
      : target_(target), held_(held), is_ordered_(is_ordered) {}

  void operator()(std::monostate) {}
  void operator()(const launch_operation& operation);
  void operator()(const copy_operation& box);
  void operator()(const fill_operation& area);
  /// Only shared memory may be given.
  void operator()(const hint_operation& range);

  void await(ze_event_handle_t event);
  void signal(ze_event_handle_t event);
  void stamp(std::uint64_t* ticks, ze_event_handle_t done);

  // For adapters/spirv/transfers.hpp.
  void copy(void* to, const void* from, std::size_t size);
  void fill(void* to, std::span<const std::byte> pattern, std::size_t size);
  void upload(void* to, std::span<const std::byte> bytes);

  ze_command_list_handle_t list = nullptr;
  /// An operation that is one command takes this, and signals it.
  ze_event_handle_t pending_signal = nullptr;

private:
  /// The list, ready for one more command.
  ze_command_list_handle_t next();

  const device& target_;
  holdings& held_;
  const bool is_ordered_;
};

} // namespace falx::adapter::level_zero
