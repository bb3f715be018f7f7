#pragma once

#include "adapters/common/queue.hpp"

namespace falx::adapter {

/// An image of one level. Its memory is opaque if `row_pitch` is 0, and otherwise an address.
struct image {
  std::uintptr_t memory;
  /// The sides that it lacks are 0.
  std::array<std::size_t, 3> size;
  unsigned channels;
  ur_image_channel_type_t type;
  std::size_t row_pitch;

  std::size_t texel_bytes() const;
};

struct image_sampler {
  std::array<ur_sampler_addressing_mode_t, 3> addressing;
  bool is_normalised;
  bool is_linear;
};

/// At least one side is opaque. Places and the extent count texels.
struct image_copy {
  image from;
  image to;
  std::array<std::size_t, 3> from_place;
  std::array<std::size_t, 3> to_place;
  std::array<std::size_t, 3> extent;
};

/// A device's hardware for images. Kernels name an image by the number of a surface, which reads
/// and writes texels as they are stored, or of a texture, which samples.
class texture_units {
public:
  /// Returns opaque memory. Throws for a format or a size that the hardware lacks.
  virtual std::uintptr_t allocate(device&, const image&) const = 0;
  virtual void free(device&, std::uintptr_t memory) const = 0;
  virtual std::uint64_t make_surface(device&, const image&) const = 0;
  virtual void destroy_surface(device&, std::uint64_t) const = 0;
  virtual std::uint64_t make_texture(device&, const image&, const image_sampler&) const = 0;
  virtual void destroy_texture(device&, std::uint64_t) const = 0;
  virtual ref<event> copy(queue&, const image_copy&, const submission&) const = 0;

protected:
  ~texture_units() = default;
};

} // namespace falx::adapter
