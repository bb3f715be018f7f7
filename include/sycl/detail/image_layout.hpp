// How an image's texels lie in memory, and how the host reads and writes them.
#pragma once

#include <sycl/detail/export.hpp>

#include <cstddef>

namespace sycl {

enum class image_format : int {
  r8g8b8a8_unorm,
  r16g16b16a16_unorm,
  r8g8b8a8_sint,
  r16g16b16a16_sint,
  r32b32g32a32_sint,
  r8g8b8a8_uint,
  r16g16b16a16_uint,
  r32b32g32a32_uint,
  r16b16g16a16_sfloat,
  r32g32b32a32_sfloat,
  b8g8r8a8_unorm
};

enum class addressing_mode : int { mirrored_repeat, repeat, clamp_to_edge, clamp, none };
enum class filtering_mode : int { nearest, linear };
enum class coordinate_normalization_mode : int { normalized, unnormalized };

struct image_sampler {
  addressing_mode addressing;
  coordinate_normalization_mode coordinate;
  filtering_mode filtering;
};

namespace detail {

/// Red, green, blue and alpha. A double holds a channel of any format exactly.
struct texel {
  double channels[4];
};

/// Unlike a buffer's, an image's first dimension varies fastest.
struct FALX_API image_layout {
  /// Without `pitches`, which are in bytes, rows and slices lie end to end. Throws errc::invalid
  /// for a pitch that is too small.
  image_layout(image_format texel_format, int dimension_count, const std::size_t* sizes,
               const std::size_t* pitches);

  std::size_t texels() const { return size[0] * size[1] * size[2]; }

  // `at` has a coordinate for each dimension. Outside the image, reads give zeros and writes do
  // nothing.
  texel read(const void* image, const double* at) const noexcept;
  void write(void* image, const double* at, const texel& color) const noexcept;
  texel sample(const void* image, const image_sampler& sampler, const double* at) const noexcept;

  image_format format;
  int dimensions;
  std::size_t size[3] = {1, 1, 1};
  /// The bytes of a texel, a row, a slice and the whole.
  std::size_t stride[4] = {};
};

} // namespace detail
} // namespace sycl
