#pragma once

#include "adapters/common/context.hpp"

namespace falx::adapter {

/// A UR buffer: one range of addresses that every device of the context can reach. Its last release
/// waits for the context's queues.
class buffer : public object<ur_mem_handle_t_> {
public:
  /// A part that the host may read or write until it is unmapped.
  struct mapping {
    std::byte* host;
    std::size_t offset;
    std::size_t size;
    bool writes;
  };

  static ref<buffer> create(context& owner, ur_mem_flags_t flags, std::size_t size, void* host);
  /// Over the memory from `address` to the end of its allocation.
  static ref<buffer> adopt(context& owner, void* address, bool owned);
  ref<buffer> partition(ur_mem_flags_t part_flags, std::size_t origin, std::size_t part_size);

  /// The address of `count` bytes at `offset`. Throws if they are not all inside.
  std::byte* at(std::size_t offset, std::size_t count) const;
  /// Precedes each transfer. If the last was on another device, it waits for the context's queues,
  /// so that every device sees the same contents.
  buffer& used_by(const device& user);
  ur_native_handle_t native() override { return reinterpret_cast<ur_native_handle_t>(data_); }

  /// Unless `host` is the buffer's own memory, the caller copies to and from it.
  mapping map(std::size_t offset, std::size_t count, bool writes);
  mapping unmap(void* host);

  const ref<context> home;
  const ur_mem_flags_t flags;
  const std::size_t size;

private:
  buffer(context& owner, ur_mem_flags_t mem_flags, std::size_t byte_count)
      : home(&owner), flags(mem_flags), size(byte_count) {}

  std::byte* host_view();
  void destroy() noexcept override;

  std::byte* data_ = nullptr;
  /// Where mappings appear: the buffer's own memory, the user's, or a staging copy.
  std::byte* view_ = nullptr;
  bool pinned_ = false;
  ref<buffer> parent_;
  std::atomic<const device*> last_user_{nullptr};
  std::mutex mutex_;
  std::vector<void*> owned_blocks_;
  std::vector<mapping> mappings_;
};

} // namespace falx::adapter
