// The one boundary between UR's C functions and the adapter's classes.
//
//   void copy(queue& on, bool blocking, void* to, const void* from, size_t size, ordering order);
//   table.Enqueue.pfnUSMMemcpy = entry<copy>();
//
// Handles arrive as references, or as pointers where they may be null; the three arguments of a
// wait list arrive as one `ordering`, and those of a query as one `answer`. A function that returns
// false does not know its query. Exceptions become result codes.
#pragma once

#include "adapters/common/buffer.hpp"
#include "adapters/common/program.hpp"
#include "adapters/common/queue.hpp"

#include <concepts>

namespace falx::adapter::calls {

/// Each file of this folder enters its functions in the table.
void add_adapter_calls(ur_dditable_t& table, ur_falx_dditable_t& falx);
void add_device_calls(ur_dditable_t& table, ur_falx_dditable_t& falx);
void add_memory_calls(ur_dditable_t& table);
void add_image_calls(ur_dditable_t& table);
void add_program_calls(ur_dditable_t& table);
void add_queue_calls(ur_dditable_t& table);
void add_enqueue_calls(ur_dditable_t& table, ur_falx_dditable_t& falx);
void add_command_buffer_calls(ur_dditable_t& table, ur_falx_dditable_t& falx);

ur_adapter_handle_t adapter_handle();

/// The code of the exception being handled. Keeps its message for urAdapterGetLastError.
ur_result_t report_current_exception() noexcept;
ur_result_t report_unknown_query() noexcept;

struct ordering {
  std::span<const ur_event_handle_t> waits;
  ur_event_handle_t* signal;
};

/// The last seven arguments of a call that appends to a command buffer.
struct appending {
  std::span<const std::uint32_t> after;
  std::uint32_t* sync_point;
  ur_exp_command_buffer_command_handle_t* handle;
};

template <class Handle> struct handle_argument {
  template <std::derived_from<Handle> T> operator T*() const { return static_cast<T*>(handle); }
  template <std::derived_from<Handle> T> operator T&() const {
    if (!handle) throw failure(UR_RESULT_ERROR_INVALID_NULL_HANDLE, "a handle is null");
    return static_cast<T&>(*handle);
  }

  Handle* handle;
};

/// `Done` are the arguments that have been converted so far.
template <auto function, class... Done> struct converter {
  static ur_result_t call(Done... done) {
    if constexpr (std::is_void_v<decltype(function(done...))>)
      function(done...);
    else if (!function(done...))
      return report_unknown_query();
    return UR_RESULT_SUCCESS;
  }
  static ur_result_t call(Done... done, std::size_t capacity, void* value, std::size_t* size) {
    return converter<function, Done..., answer>::call(done..., answer(capacity, value, size));
  }
  template <class... Rest>
  static ur_result_t call(Done... done, std::uint32_t count, const ur_event_handle_t* waits,
                          ur_event_handle_t* signal, Rest... rest) {
    if (count != 0 && !waits) return UR_RESULT_ERROR_INVALID_EVENT_WAIT_LIST;
    return converter<function, Done..., ordering>::call(done..., {{waits, count}, signal}, rest...);
  }
  static ur_result_t call(Done... done, std::uint32_t count, const std::uint32_t* after,
                          std::uint32_t event_count, const ur_event_handle_t*,
                          std::uint32_t* sync_point, ur_event_handle_t* signal,
                          ur_exp_command_buffer_command_handle_t* handle) {
    if ((count != 0) != (after != nullptr))
      return UR_RESULT_ERROR_INVALID_COMMAND_BUFFER_SYNC_POINT_WAIT_LIST_EXP;
    if (event_count != 0 || signal) unsupported("events inside command buffers");
    return converter<function, Done..., appending>::call(done...,
                                                         {{after, count}, sync_point, handle});
  }
  template <class Next, class... Rest>
  static ur_result_t call(Done... done, Next next, Rest... rest) {
    using pointee = std::remove_pointer_t<Next>;
    if constexpr (std::is_convertible_v<Next, const ur::handle*>)
      return converter<function, Done..., handle_argument<pointee>>::call(done..., {next}, rest...);
    else
      return converter<function, Done..., Next>::call(done..., next, rest...);
  }
};

template <auto function> struct entry {
  template <class... Arguments> using pointer = ur_result_t (*)(Arguments...);

  template <class... Arguments> operator pointer<Arguments...>() const {
    return [](Arguments... arguments) {
      try {
        return converter<function>::call(arguments...);
      } catch (...) {
        return report_current_exception();
      }
    };
  }
};

template <class T> void retain(T& subject) { subject.retain(); }
template <class T> void release(T& subject) { subject.release(); }
template <class T> void native_handle(T& subject, ur_native_handle_t* out) {
  *out = subject.native();
}

template <class Properties> bool owns_native(const Properties* properties) {
  return properties && properties->isNativeHandleOwned;
}

std::vector<device*> devices_of(std::uint32_t count, const ur_device_handle_t* handles);
bool answer_devices(std::span<const ref<device>> devices, const answer& out);

} // namespace falx::adapter::calls
