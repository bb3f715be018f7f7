#pragma once

#include "adapters/common/executable.hpp"

#include <functional>

namespace falx::adapter {

/// Any thread may call any method. Its last release waits for its submissions.
class command_buffer : public object<ur_exp_command_buffer_handle_t_> {
public:
  /// Gives a command its operation.
  using setter = std::function<void(command&)>;

  command_buffer(context& owner, device& target_device, const ur_exp_command_buffer_desc_t& desc)
      : home(&owner), target(&target_device),
        description{UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_DESC, nullptr, desc.isUpdatable,
                    desc.isInOrder, desc.enableProfiling} {}

  command& append(std::span<const std::uint32_t> after, const setter& set);
  /// For as long as the command buffer lives.
  void keep(buffer& memory);
  void finalize();

  ref<event> enqueue(queue& on, std::span<const ur_event_handle_t> waits);
  /// Waits for the earlier submissions first.
  void update(std::uint32_t index, const setter& set);

  const ref<context> home;
  const ref<device> target;
  const ur_exp_command_buffer_desc_t description;

private:
  executable& prepared(bool timed);
  void require_finalized(bool expected) const;
  void wait_for_submissions();
  void destroy() noexcept override;

  std::mutex mutex_;
  bool finalized_ = false;
  std::deque<command> commands_;
  std::vector<ref<buffer>> buffers_;
  /// Untimed and timed. Which is needed depends on the queue, so each is made on demand.
  std::array<std::unique_ptr<executable>, 2> executables_;
  ref<event> last_submission_;
};

} // namespace falx::adapter
