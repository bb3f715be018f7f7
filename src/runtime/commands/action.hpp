// What a command does, on plain addresses. A copy of an action owns all that it needs.
#pragma once

#include "runtime/kernels/launch.hpp"
#include "runtime/streams/stream.hpp"

#include <sycl/detail/command_group.hpp>

#include <map>
#include <memory_resource>
#include <variant>

namespace falx::runtime {

using byte_vector = std::pmr::vector<std::byte>;

struct constant_value {
  const void* id;
  std::vector<std::byte> bytes;
};

struct kernel_action {
  /// Its `closure` is not used.
  sycl::detail::kernel_launch launch;
  /// Unlike `launch.image`, it outlives the library that the kernel came from.
  const image::contents* contents;
  byte_vector closure;
  std::size_t local_bytes = 0;
  std::size_t local_alignment = 0;
  std::vector<constant_value> constants{};
  prepared_launch prepared{};

  /// Overwrites a capture. Throws errc::kernel_argument unless it has that many bytes.
  void set_argument(int index, std::span<const std::byte> value);
  /// To be called after any change to the members above.
  void prepare(context_impl& context, device_impl& device);
  /// See runtime::take_best_code.
  bool take_best_code(std::uint64_t runs) {
    launch.closure = closure.data();
    return runtime::take_best_code(prepared, launch, local_bytes, local_alignment, runs);
  }
};

/// `height` rows of `width` bytes, a pitch apart. It is never empty. A fill has no source.
struct rows {
  std::byte* to;
  const std::byte* from;
  std::size_t width;
  std::size_t height = 1;
  std::size_t to_pitch = 0;
  std::size_t from_pitch = 0;
};

std::size_t bytes_of(std::span<const rows> pieces);

struct copy_action {
  std::pmr::vector<rows> pieces;
};

struct fill_action {
  std::pmr::vector<rows> pieces;
  byte_vector pattern;
  bool is_memset = false;
};

struct hint_action {
  const void* address;
  std::size_t bytes;
  bool is_prefetch;
  int advice = 0;

  /// Advice is a set of UR's flags. Any other number means nothing.
  bool has_effect() const {
    return bytes != 0 &&
           (is_prefetch ||
            (advice > 0 && advice < 2 * UR_USM_ADVICE_FLAG_CLEAR_NON_COHERENT_MEMORY));
  }
};

/// A command that is one call of UR, for which graphs and windows have no form.
struct ur_command : shared_object {
  /// Throws as FALX_UR does.
  virtual void enqueue(stream& on, std::span<const ur_event_handle_t> waits,
                       ur_event_handle_t* done) = 0;
};

/// A function of the program's, and what its interop_handle may answer.
struct host_call : shared_object {
  ref<sycl::detail::host_function> function;
  /// In a native_action, it may take the function's place.
  ref<ur_command> command;
  /// If not empty, it lasts as long as the process.
  std::string_view name;

  struct buffer_memory {
    /// Keeps the key from being reused.
    ref<shared_object> accessor;
    void* data;
    std::size_t bytes;
    /// The back end's object for it, once that has been asked for.
    mutable ref<shared_object> native{};
  };
  /// By accessor.
  std::map<const void*, buffer_memory> memory;

  void run(stream& on) const;
};

/// Runs on the host, once all that it depends on has finished.
struct host_action {
  ref<host_call> call;
};

/// Runs on the host when its turn on the stream comes, and adds work to the native queue.
struct native_action {
  ref<host_call> call;
};

struct replayable : shared_object {
  /// Enqueues whatever must come first.
  virtual ur_exp_command_buffer_handle_t prepare(stream::turn& turn) = 0;
  /// The same for what must follow.
  virtual void conclude(stream::turn&) {}
};

struct replay_action {
  ref<replayable> commands;
};

struct no_action {};

using action = std::variant<no_action, kernel_action, copy_action, fill_action, hint_action,
                            host_action, native_action, replay_action>;

/// Null unless it is a host task or a native command.
host_call* call_in(const action& what);

/// A copy that lasts as long as the process.
std::string_view lasting_name(std::string_view name);

/// For people to read. It lasts as long as the process.
std::string_view name_of(const action& what);

} // namespace falx::runtime
