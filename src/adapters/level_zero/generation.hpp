// All in which the two adapters differ. Each library defines these in generations/.
#pragma once

#include "adapters/level_zero/queue.hpp"

namespace falx::adapter::level_zero::generation {

/// 1 or 2.
extern const unsigned number;
extern const bool uses_counter_events;

ref<queue> make_queue(context& owner, device& target, ur_queue_flags_t flags);
ref<queue> adopt_queue(context& owner, device& target, ur_queue_flags_t flags,
                       ur_native_handle_t native, bool given);

} // namespace falx::adapter::level_zero::generation
