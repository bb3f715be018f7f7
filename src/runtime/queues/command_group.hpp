#pragma once

#include "runtime/buffers/accessor_impl.hpp"
#include "runtime/scheduler/schedule.hpp"

#include <sycl/event.hpp>

namespace falx::runtime {

class bundle_impl;
class graph_impl;
class queue_impl;

struct argument_value {
  int index;
  std::vector<std::byte> bytes;
  // What a native kernel takes in place of the bytes.
  std::optional<const void*> address{};
  std::size_t local_bytes = 0;
};

struct parameter_binding {
  int index;
  /// A parameter_impl.
  ref<shared_object> parameter;
};

/// Commands that are submitted as one: an executable graph. Its lock comes before those of buffers
/// and queues.
class command_batch : public shared_object {
public:
  /// Schedules all of it after `earlier` and after its last submission. Sets `times` if the queue
  /// or the batch asks for them. Hold its lock, and those of its requirements' buffers.
  virtual fence launch(stream& on, fence_list& earlier, bool queue_profiles,
                       ref<timing>& times) = 0;

  /// Whether it has a host task or a native command.
  bool calls_program = false;
  std::mutex mutex;
  std::vector<requirement> requirements;
};

/// Points the closure's accessors at their memory, and reorders the requirements. Throws
/// errc::kernel_argument for an accessor that is not among them.
void bind_accessors(kernel_action& kernel, std::span<requirement> requirements);

/// What a command group function has asked for. It lives on the submitting thread's stack, and an
/// ordinary group allocates nothing.
class command_group {
  // First, since the members below take their memory from it.
  std::array<std::byte, 2048> room_;
  std::pmr::monotonic_buffer_resource arena_{room_.data(), room_.size()};

public:
  command_group(context_impl& in, device_impl& on) : context(in), device(on) {}

  std::pmr::memory_resource* arena() { return &arena_; }

  /// Throws errc::invalid if the group has its command already.
  template <class Action> Action& set_action(Action what) {
    claim_command();
    return work.what.emplace<Action>(std::move(what));
  }

  /// `name` lasts as long as the process.
  void set_command(std::string_view name, ref<ur_command> what);
  /// Throws errc::invalid unless `to` has room for `from`.
  void set_copy(const box& to, const box& from);

  /// Makes the accessor a requirement, and returns its first element on the device.
  std::byte* require(accessor_impl& used);

  /// Runs the function, then fills the accessors in and finds the kernel's code.
  void build(sycl::detail::group_function function);

  context_impl& context;
  device_impl& device;
  /// One of these is set: the queue that it is submitted to, or the graph that it is added to.
  queue_impl* queue = nullptr;
  graph_impl* building = nullptr;

  command work;
  /// The executable graph that is the group's command, if any.
  ref<command_batch> submitted_graph;
  bool allocates = false;
  bool frees = false;
  std::pmr::vector<sycl::event> earlier{&arena_};
  /// At least one for each accessor.
  std::pmr::vector<requirement> requirements{&arena_};
  /// Buffers that must not be destroyed before the command is scheduled.
  std::pmr::vector<ref<shared_object>> held{&arena_};
  std::size_t local_bytes = 0;
  std::size_t local_alignment = 0;
  barrier_kind barrier = barrier_kind::none;

  /// The function of a host task that takes no interop_handle.
  std::span<std::byte> host_captures;

  std::vector<argument_value> arguments;
  /// Where they go if the command is a native kernel.
  std::vector<argument_value>* native_arguments = nullptr;
  std::vector<parameter_binding> parameters;
  /// The closure is blank, as that of a sycl::kernel is.
  bool needs_all_arguments = false;

  std::vector<constant_value> constants;
  /// The handler's own methods for specialization constants have been used.
  bool sets_constants = false;
  /// Where `constants` come from, or null.
  ref<bundle_impl> bundle;

private:
  void claim_command();
  void complete(kernel_action& kernel);

  bool has_command_ = false;
};

} // namespace falx::runtime
