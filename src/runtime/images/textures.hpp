// Images in a device's texture units. Whatever those refuse stays in plain memory, so each function
// that makes something gives nothing in place of an error.
#pragma once

#include "runtime/commands/action.hpp"

#include <sycl/detail/image_memory.hpp>

namespace falx::runtime {

using sycl::detail::image_request;
using sycl::detail::texture_handles;

/// An image in memory that has no address.
class opaque_image : public shared_object {
public:
  static ref<opaque_image> allocate(context_impl& context, device_impl& device,
                                    const image_request& request);
  ~opaque_image() override;

  /// Its surface, and with a sampler a new texture, which the caller destroys.
  texture_handles handles(const sycl::detail::sampling* how) const;

  /// One side of a copy: an opaque image, or else rows in plain memory.
  struct side {
    ref<opaque_image> image;
    const void* address;
    std::size_t row_pitch;
    std::size_t rows;
    std::array<std::size_t, 3> place;
  };

  /// At least one side is opaque, and the other has the same texels.
  static ref<ur_command> copy(side from, side to, std::array<std::size_t, 3> extent);

private:
  class copy_command;

  opaque_image(context_impl& context, device_impl& device, const image_request& request)
      : context_(&context), device_(&device), request_(request) {}

  const ref<context_impl> context_;
  const ref<device_impl> device_;
  const image_request request_;
  ur_exp_image_mem_native_handle_t memory_ = 0;
  std::optional<ur_exp_image_native_handle_t> surface_;
};

/// A texture over rows in USM.
texture_handles make_texture(context_impl& context, device_impl& device, const void* texels,
                             const image_request& request);
void destroy_texture(context_impl& context, device_impl& device, std::uint64_t texture);

} // namespace falx::runtime
