#pragma once

#include "runtime/commands/action.hpp"

namespace falx::runtime {

/// The events of a command's first and last UR call. `first` is null if there was only one.
struct command_events {
  ur::event first;
  ur::event last;
};

enum class events_wanted { none, last, first_and_last };

/// Makes the UR calls for any action but a host_action.
command_events enqueue(const action& what, stream::turn& turn,
                       std::span<const ur_event_handle_t> waits, events_wanted wanted);

void enqueue(const kernel_action& kernel, stream::turn& turn);

/// With what depends on the launch's place in its stream.
abi::launch_block complete_block(abi::launch_block block, std::size_t scratch_bytes,
                                 stream::turn& turn);

} // namespace falx::runtime
