// What the library does for images on a device: it keeps them where texture units reach them, if
// the device has any and they take the image.
#pragma once

#include <sycl/detail/buffer_base.hpp>
#include <sycl/detail/texels.hpp>

namespace sycl {
class context;
class device;
} // namespace sycl

namespace sycl::detail {

struct image_request {
  texel_grid<3> grid;
  int dimensions;
  /// Only for a texture.
  sampling how;
};

/// A bindless image's memory.
class image_memory;

/// Where a kernel finds an image's texels. `serial` tells handles apart, and is never 0.
struct image_place {
  std::uint64_t serial;
  unsigned char* texels;
  texture_handles units;
};

// Each sized_struct is an image_request.

/// Throws errc::memory_allocation.
FALX_API image_memory* allocate_image(sized_struct request, const device& on, const context& owner);
/// Waits for the commands that the device has been given.
FALX_API void free_image(image_memory* memory);
/// Throws errc::invalid unless the memory was allocated for such an image.
FALX_API image_place open_image(image_memory* memory, sized_struct request, bool is_sampled);
/// For a sampled image in USM.
FALX_API image_place open_image(const void* texels, sized_struct request, const device& on,
                                const context& owner);
FALX_API void close_texture(std::uint64_t texture, const device& on, const context& owner);

/// The texture of a sampled_image on the group's device. The first call makes it, and it lasts as
/// long as `bytes`, which never change.
FALX_API texture_handles texture_of(const buffer_base& bytes, sized_struct request, handler& group);

/// One side of a copy: an image's memory, or else an address. Sides that an image lacks are 1.
struct image_side {
  image_memory* memory;
  const void* address;
  std::size_t whole[3];
  std::size_t offset[3];
  /// The bytes from row to row where `address` is device or shared USM, or 0 if rows are packed.
  std::size_t device_pitch;
};

struct image_copy {
  image_side from;
  image_side to;
  std::size_t extent[3];
  std::size_t texel_bytes;
};

/// Makes an image_copy the group's command. Throws errc::invalid if it reaches beyond a side.
FALX_API void copy_image(handler& group, sized_struct copy);

} // namespace sycl::detail
