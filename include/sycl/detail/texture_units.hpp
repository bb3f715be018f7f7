// Images that a GPU's texture units hold.
#pragma once

#include <sycl/detail/builtins.hpp>

namespace sycl::detail {

/// What kernels know such an image by. It is all zeros for an image in plain memory. The two small
/// numbers are the same for similar images, so the JIT can compile them in while the handles
/// change.
struct texture_handles {
  /// A number for each kind of instruction that samples a texture.
  static constexpr int form_of(int dimensions, bool is_real) { return 2 * dimensions + is_real; }

  static bool has_units() noexcept { return __falx_is_device() && __falx_has_texture_units(); }

  bool has_surface() const noexcept { return has_units() && is_opaque != 0; }
  bool samples(int dimensions, bool is_real) const noexcept {
    return has_units() && form == form_of(dimensions, is_real);
  }

  std::uint64_t surface;
  std::uint64_t texture;
  /// The texels have no address, and only `surface` reaches them.
  int is_opaque;
  /// 0 if there is no texture.
  int form;
};

} // namespace sycl::detail
