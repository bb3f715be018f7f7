// The runtime's one way to the Unified Runtime, and the one place where its codes become
// exceptions.
#pragma once

#include <ur_api.h>
#include <ur_falx.h>

#include <string>
#include <utility>
#include <vector>

/// Calls a UR function on behalf of a device_impl or a platform_impl. A failure throws a
/// sycl::exception that names the call, the device and what the adapter says of it.
#define FALX_UR(subject, function, ...)                                                            \
  ::falx::runtime::ur::check(function(__VA_ARGS__), #function, subject)

namespace falx::runtime {
class device_impl;
class platform_impl;
} // namespace falx::runtime

namespace falx::runtime::ur {

std::string name_of(ur_result_t result);

[[noreturn]] void raise(ur_result_t result, const char* call, const device_impl& subject);
[[noreturn]] void raise(ur_result_t result, const char* call, const platform_impl& subject);

template <class Subject> void check(ur_result_t result, const char* call, const Subject& subject) {
  if (result != UR_RESULT_SUCCESS) [[unlikely]]
    raise(result, call, subject);
}

/// Keeps the loader and its adapters initialised. The last one to go tears them down.
class session {
public:
  session();
  session(const session&);
  session& operator=(const session&) = delete;
  ~session();
};

/// Owns one reference to a UR object. It must not outlive the context or device that it came from.
template <class Handle, ur_result_t (*Release)(Handle)> class owned {
public:
  owned() = default;
  explicit owned(Handle handle) : handle_(handle) {}
  owned(owned&& other) noexcept : handle_(other.release()) {}
  owned& operator=(owned other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~owned() {
    if (handle_) Release(handle_);
  }

  Handle get() const { return handle_; }
  explicit operator bool() const { return handle_ != nullptr; }
  Handle release() { return std::exchange(handle_, nullptr); }
  /// For a call that creates the object.
  Handle* out() {
    *this = owned();
    return &handle_;
  }

private:
  Handle handle_ = nullptr;
};

using adapter = owned<ur_adapter_handle_t, urAdapterRelease>;
using context = owned<ur_context_handle_t, urContextRelease>;
using device = owned<ur_device_handle_t, urDeviceRelease>;
using event = owned<ur_event_handle_t, urEventRelease>;
using kernel = owned<ur_kernel_handle_t, urKernelRelease>;
using program = owned<ur_program_handle_t, urProgramRelease>;
using queue = owned<ur_queue_handle_t, urQueueRelease>;

/// Reads the answer of an info query, `query(size, value, size_out)`, as a T: a fixed-size value,
/// a std::vector of such, or a std::string.
template <class T, class Query> T read_info(const Query& query) {
  T value{};
  if constexpr (requires { value.resize(0); }) {
    std::size_t bytes = 0;
    query(0, nullptr, &bytes);
    value.resize(bytes / sizeof(typename T::value_type));
    if (bytes != 0) query(bytes, value.data(), nullptr);
    if constexpr (std::is_same_v<T, std::string>) value.erase(value.find_last_not_of('\0') + 1);
  } else {
    query(sizeof value, &value, nullptr); // NOLINT(bugprone-sizeof-expression): T may be a handle
  }
  return value;
}

} // namespace falx::runtime::ur
