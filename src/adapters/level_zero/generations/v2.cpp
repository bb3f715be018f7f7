// The newer adapter: in-order immediate lists, and events that count instead of being reset.
#include "adapters/level_zero/generation.hpp"

namespace falx::adapter::level_zero::generation {

const unsigned number = 2;
const bool uses_counter_events = true;

ref<queue> make_queue(context& owner, device& target, ur_queue_flags_t flags) {
  return make<immediate_queue>(owner, target, flags, true);
}

/// The list must be immediate and in order, or it could not signal this adapter's events.
ref<queue> adopt_queue(context& owner, device& target, ur_queue_flags_t flags,
                       ur_native_handle_t native, bool given) {
  return make<immediate_queue>(owner, target, flags, take<ze_command_list_handle_t>(native, given));
}

} // namespace falx::adapter::level_zero::generation
