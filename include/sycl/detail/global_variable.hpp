// What queue and handler need to know of sycl_ext_oneapi_device_global.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sycl::ext::oneapi::experimental {
template <class T, class Properties> class device_global;
} // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

/// The plugin knows this name: in a kernel, a variable that begins with one is replaced by a
/// pointer to the device's copy of that variable.
struct device_global_slot {
  /// Set by the runtime. Unlike the address, it differs once a library has been loaded anew.
  mutable std::uint64_t serial = 0;
};

/// A device_global on the host.
struct global_variable {
  /// The start of the object. Null for a constant, which has no copy on a device.
  const device_global_slot* slot;
  std::size_t object_bytes;
  const void* value;
  std::size_t value_bytes;
};

} // namespace sycl::detail
