// A buffer's bytes: where copies of them lie, which are up to date, and who uses them.
#pragma once

#include "runtime/scheduler/ordering.hpp"
#include "runtime/usm/device_memory.hpp"

#include <sycl/detail/buffer_base.hpp>

namespace falx::runtime {

/// Such a device works in a buffer's host copy.
inline bool uses_host_memory(const device_impl& device) {
  return (device.target().flags & UR_FALX_TARGET_FLAG_HOST_MEMORY) != 0;
}

/// Names one copy of a buffer.
using place = std::uint32_t;
inline constexpr place on_host = 0;

/// How a command uses part of a buffer.
struct buffer_access {
  std::size_t begin;
  std::size_t end;
  place where;
  bool writes;
  /// The old contents are not needed.
  bool discards;
};

class storage : public shared_object {
public:
  storage(std::size_t bytes, const sycl::detail::buffer_request& request,
          sycl::property_list properties);

  std::size_t bytes() const { return bytes_; }
  const sycl::property_list& properties() const { return properties_; }

  // These lock the storage themselves. Memory is allocated at the first call, and then stays put.
  std::byte* host_copy();
  std::pair<place, std::byte*> copy_on(context_impl& context, device_impl& device);
  /// What goes with the copy on that device, which `make` gives at the first call. It may be null,
  /// and lasts until the storage retires.
  ref<shared_object>
  attachment_on(context_impl& context, device_impl& device,
                const std::function<ref<shared_object>(const void* source)>& make);
  /// False if it is too late, since a copy is in use that is less aligned.
  bool align_to(std::size_t alignment);
  /// The host copy, which the caller fills before any other use.
  std::byte* initial_contents();
  /// Whether the host copy may be the program's own memory. It is too late once that copy is in
  /// use.
  void allow_work_in_place(bool allowed);
  /// The program's memory, if the final contents go there by default.
  void* writable_source() const { return writable_ ? const_cast<void*>(source_) : nullptr; }
  /// Before any other use: the contents are in the program's memory on the stream's device, once
  /// `available` has passed.
  void adopt(std::byte* data, stream& on, const fence& available);
  /// Before any other use: the host copy has the contents once `filled` has passed.
  void await_contents(const fence& filled);
  /// Where it lies on devices.
  std::vector<std::pair<const context_impl*, std::byte*>> device_copies();
  /// Schedules the copies that bring adopted memory up to date.
  void update_adopted();
  /// Whether it uses memory of the program's.
  bool has_source() const { return source_ != nullptr || adopted_; }
  bool written() const { return written_; }
  /// The ends of all commands that use it.
  fence_list users();
  /// Frees all memory, once those have finished. Any later use throws errc::invalid.
  void retire();

  // To order an access, hold the lock over these three.
  std::mutex& mutex() { return mutex_; }
  void add_conflicts(const buffer_access& access, fence_list& earlier);
  /// Schedules the copies that bring the access's place up to date. `on` is the stream of the
  /// command, and may be null for the host.
  void add_transfers(const buffer_access& access, stream* on, fence_list& earlier);
  void record(const buffer_access& access, stream* on, const fence& end);

  /// Whether destroying the buffer would copy its contents somewhere.
  std::atomic<bool> writes_back;
  /// How many commands that use it are in recordings that have not ended.
  std::atomic<std::size_t> recordings{0};

private:
  struct device_copy {
    const context_impl* context;
    const device_impl* device;
    std::byte* data;
    ref<device_memory> owner;
    /// Where it was last written, and where copies out of it go.
    ref<stream> writer;
    std::optional<ref<shared_object>> attachment{};
  };

  struct fresh_copy {
    place where;
    fence since;
  };

  /// Each part's note lists its fresh copies, and is empty while the contents are undefined.
  using part_order = access_order<fence, std::vector<fresh_copy>>;
  using part_map = part_order::part_map;

  struct aligned_delete {
    std::align_val_t alignment;
    void operator()(void* memory) const { ::operator delete(memory, alignment); }
  };

  std::byte* make_host_copy();
  buffer_access whole() const { return {0, bytes_, on_host, true, false}; }
  fence refresh(part_map::value_type& entry, place where, stream* on);
  void check_alive() const;

  const std::size_t bytes_;
  const void* const source_;
  const bool writable_;
  const sycl::property_list properties_;
  std::atomic<std::byte*> host_{nullptr};
  std::atomic<bool> written_{false};

  std::mutex mutex_;
  std::size_t alignment_;
  bool in_place_;
  /// The first device copy is the program's memory.
  bool adopted_ = false;
  bool retired_ = false;
  ref<shared_object> source_owner_;
  ref<sycl::detail::host_allocation> allocation_;
  std::unique_ptr<void, aligned_delete> own_host_memory_{nullptr, {}};
  /// Place `n` is entry `n - 1`.
  std::vector<device_copy> copies_;
  part_order order_{bytes_};
};

} // namespace falx::runtime
