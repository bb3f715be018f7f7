#pragma once

#include "adapters/common/allocations.hpp"
#include "adapters/common/busy_queues.hpp"
#include "adapters/common/device.hpp"
#include "support/address_map.hpp"

#include <deque>
#include <memory>

namespace falx::adapter {

class command;
class event;
class executable;
class program;
class queue;

/// An allocator, and the maker of queues and programs. Buffers are built on its USM.
class context : public object<ur_context_handle_t_> {
public:
  explicit context(std::span<device* const> members);

  virtual ref<queue> make_queue(device& target, ur_queue_flags_t flags) = 0;
  virtual ref<program> make_program(std::span<device* const> targets,
                                    std::span<const std::span<const std::uint8_t>> binaries) = 0;
  virtual ref<program> make_program_from_il(std::span<const std::uint8_t> il);
  /// The native form of a command buffer, whose commands outlive it. Null, as by default, has the
  /// commands enqueued one by one instead.
  virtual std::unique_ptr<executable>
  make_executable(device& target, const std::deque<command>& commands, bool timed);

  /// Each default returns the object whose native() is its UR handle.
  virtual ref<queue> adopt_queue(ur_native_handle_t native, device* target, ur_queue_flags_t flags,
                                 bool owned);
  virtual ref<event> adopt_event(ur_native_handle_t native, bool owned);
  virtual ref<program> adopt_program(ur_native_handle_t native, bool owned);
  /// Memory that a native buffer handle names, which is its address. The default knows this
  /// context's own allocations.
  virtual allocation inspect(void* address);

  /// Makes ordinary host memory reachable by every device until unpin(). False if it cannot.
  virtual bool pin(void*, std::size_t) { return false; }
  virtual void unpin(void*) noexcept {}

  /// Checks the request, allocates and records.
  void* allocate(allocation request);
  /// Throws unless an allocation of this context starts at `address`.
  void free(void* address);
  const address_map<allocation>& allocations() const { return allocations_; }

  /// Waits for everything that has been enqueued on its queues, even if one of them fails.
  void finish();

  void add_deleter(ur_context_extended_deleter_t deleter, void* data);
  /// Whether the device, or one that it was partitioned from, is a member.
  bool holds(const device& candidate) const;

  const std::vector<ref<device>> devices;
  /// Kernels read ordinary host memory at full speed, so buffers need no copy of it.
  const bool uses_host_memory;
  busy_queues busy;

protected:
  /// Returns null or throws when memory has run out.
  virtual void* allocate_block(const allocation& request) = 0;
  /// Gets the record with the size and alignment that were requested.
  virtual void free_block(const allocation& block) noexcept = 0;

  /// Runs the deleters, and frees what is still allocated.
  void destroy() noexcept override;

private:
  address_map<allocation> allocations_;
  std::mutex mutex_;
  std::vector<std::pair<ur_context_extended_deleter_t, void*>> deleters_;
};

} // namespace falx::adapter
