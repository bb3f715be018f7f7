// What the plugin places in a user's object file. Released programs hold these layouts, so they
// change only together with format_version.
#pragma once

#include <cstddef>
#include <cstdint>

namespace falx::image {

inline constexpr std::uint32_t format_version = 1;

/// One kernel, or one SYCL_EXTERNAL function. The headers know it only by its address.
struct descriptor {
  std::uint32_t version;
  std::uint32_t symbol_count;
  const std::byte* bytes; ///< What image::decode reads.
  std::uint64_t size;
  /// Host addresses of the objects that the image lists in `symbols`, in that order.
  const void* const* symbols;
  /// Starts null. The runtime keeps its state for the image here, so a launch needs no look-up.
  void* runtime_state;
};

} // namespace falx::image

// Each object file calls these for its images, from a constructor that runs before the user's own
// and a destructor that runs after them. The same descriptor may be registered by several files.
extern "C" {
void __falx_register_images(falx::image::descriptor* const* images, std::size_t count);
void __falx_unregister_images(falx::image::descriptor* const* images, std::size_t count);
}
