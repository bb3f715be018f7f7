#pragma once

#include "adapters/common/context.hpp"
#include "adapters/level_zero/device.hpp"
#include "adapters/level_zero/signals.hpp"

namespace falx::adapter::level_zero {

class context final : public adapter::context {
public:
  context(std::span<adapter::device* const> members, owned<ze_context_handle_t> handle);

  ur_native_handle_t native() override { return native_of(handle_); }
  ref<adapter::queue> make_queue(adapter::device& target, ur_queue_flags_t flags) override;
  ref<adapter::program>
  make_program(std::span<adapter::device* const> targets,
               std::span<const std::span<const std::uint8_t>> binaries) override;
  std::unique_ptr<executable> make_executable(adapter::device&, const std::deque<command>&,
                                              bool timed) override;
  ref<adapter::program> make_program_from_il(std::span<const std::uint8_t> il) override;
  ref<adapter::queue> adopt_queue(ur_native_handle_t native, adapter::device* target,
                                  ur_queue_flags_t flags, bool given) override;
  ref<adapter::event> adopt_event(ur_native_handle_t native, bool given) override;
  ref<adapter::program> adopt_program(ur_native_handle_t, bool) override {
    unsupported("adopting a module");
  }

  ze_context_handle_t id() const { return handle_.get(); }
  signal_pool& signals(const adapter::device& target) { return signals_.at(&target); }
  /// For regular lists, which cannot signal those that count.
  signal_pool& plain_signals(const adapter::device& target) { return plain_signals_.at(&target); }

  bool is_shared(const void* address) {
    const auto block = allocations().find(address);
    return block && block->entry.type == UR_USM_TYPE_SHARED;
  }

private:
  void* allocate_block(const allocation& request) override;
  void free_block(const allocation& block) noexcept override;

  owned<ze_context_handle_t> handle_;
  std::map<const adapter::device*, signal_pool> signals_;
  std::map<const adapter::device*, signal_pool> plain_signals_;
};

} // namespace falx::adapter::level_zero
