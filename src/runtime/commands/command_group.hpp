#pragma once

#include "runtime/buffers/accessor_impl.hpp"
#include "runtime/commands/schedule.hpp"

#include <sycl/event.hpp>

namespace falx::runtime {

/// What a command group function has asked for. It lives on the submitting thread's stack, and an
/// ordinary group allocates nothing.
class command_group {
  // First, since the members below take their memory from it.
  std::array<std::byte, 2048> room_;
  std::pmr::monotonic_buffer_resource arena_{room_.data(), room_.size()};

public:
  enum class barrier_kind { none, after_events, after_all };

  command_group(context_impl& in, device_impl& on) : context(in), device(on) {}

  std::pmr::memory_resource* arena() { return &arena_; }

  /// Throws errc::invalid if the group has its command already.
  template <class Action> Action& set_action(Action what) {
    claim_command();
    return work.what.emplace<Action>(std::move(what));
  }

  /// Makes the accessor a requirement, and returns its first element on the device.
  std::byte* require(accessor_impl& used);

  /// To be called once the function has returned: fills the accessors in and finds the kernel's
  /// code.
  void complete();

  context_impl& context;
  device_impl& device;
  command work;
  std::pmr::vector<sycl::event> earlier{&arena_};
  /// One for each accessor.
  std::pmr::vector<requirement> requirements{&arena_};
  /// Buffers that must not be destroyed before the command is scheduled.
  std::pmr::vector<ref<shared_object>> held{&arena_};
  std::size_t local_bytes = 0;
  barrier_kind barrier = barrier_kind::none;

  std::vector<constant_value> constants;
  /// The handler's own methods for specialization constants have been used.
  bool sets_constants = false;
  /// The bundle_impl that `constants` come from, if any.
  ref<shared_object> bundle;

private:
  void claim_command();
  void patch_accessors(kernel_action& kernel) const;

  bool has_command_ = false;
};

} // namespace falx::runtime
