#include "runtime/images/textures.hpp"

#include "runtime/usm/allocate.hpp"
#include "support/log.hpp"
#include "support/settings.hpp"

namespace falx::runtime {
namespace {

using sycl::addressing_mode;

bool has_units_for(const device_impl& device, const image_request& request) {
  static const bool is_allowed = settings::flag("FALX_TEXTURES").value_or(true);
  return is_allowed && request.grid.channels != 3 &&
         device.optional_info<ur_bool_t>(UR_DEVICE_INFO_BINDLESS_IMAGES_SUPPORT_EXP);
}

ur_image_format_t format_of(const image_request& request) {
  const int channels = request.grid.channels;
  // The channel types are in the same order on both sides.
  return {channels == 1   ? UR_IMAGE_CHANNEL_ORDER_R
          : channels == 2 ? UR_IMAGE_CHANNEL_ORDER_RG
                          : UR_IMAGE_CHANNEL_ORDER_RGBA,
          static_cast<ur_image_channel_type_t>(request.grid.type)};
}

ur_image_desc_t shape_of(const image_request& request, std::size_t row_pitch = 0) {
  constexpr ur_mem_type_t types[] = {UR_MEM_TYPE_IMAGE1D, UR_MEM_TYPE_IMAGE2D, UR_MEM_TYPE_IMAGE3D};
  const auto side = [&](int axis) -> std::size_t {
    return axis < request.dimensions ? request.grid.size[axis] : 0;
  };
  return {UR_STRUCTURE_TYPE_IMAGE_DESC,
          nullptr,
          types[request.dimensions - 1],
          side(0),
          side(1),
          side(2),
          0,
          row_pitch};
}

/// False if `step` has failed.
template <class Step> bool hardware_takes(const Step& step) try {
  step();
  return true;
} catch (const sycl::exception& refusal) {
  log::note(log::topic::runtime, "an image gets no texture units: ", refusal.what());
  return false;
}

texture_handles texture_in(context_impl& context, device_impl& device, std::uintptr_t memory,
                           const image_request& request, std::size_t row_pitch) {
  // In the order of sycl::addressing_mode.
  constexpr ur_sampler_addressing_mode_t modes[] = {
      UR_SAMPLER_ADDRESSING_MODE_MIRRORED_REPEAT, UR_SAMPLER_ADDRESSING_MODE_REPEAT,
      UR_SAMPLER_ADDRESSING_MODE_CLAMP_TO_EDGE, UR_SAMPLER_ADDRESSING_MODE_CLAMP,
      UR_SAMPLER_ADDRESSING_MODE_NONE};
  const sycl::detail::sampling& how = request.how;
  ur_exp_sampler_addr_modes_t by_axis{UR_STRUCTURE_TYPE_EXP_SAMPLER_ADDR_MODES};
  for (int axis = 0; axis < request.dimensions; ++axis) {
    const addressing_mode mode = how.addressing[axis];
    // The hardware would clamp instead.
    if (!how.is_normalised &&
        (mode == addressing_mode::repeat || mode == addressing_mode::mirrored_repeat))
      return {};
    by_axis.addrModes[axis] = modes[static_cast<int>(mode)];
  }
  const ur_sampler_desc_t sampler{
      UR_STRUCTURE_TYPE_SAMPLER_DESC, &by_axis, how.is_normalised, by_axis.addrModes[0],
      how.is_linear ? UR_SAMPLER_FILTER_MODE_LINEAR : UR_SAMPLER_FILTER_MODE_NEAREST};
  const ur_image_format_t format = format_of(request);
  const ur_image_desc_t shape = shape_of(request, row_pitch);
  ur_exp_image_native_handle_t texture = 0;
  if (!hardware_takes([&] {
        FALX_UR(device, urBindlessImagesSampledImageCreateExp, context.handle(), device.handle(),
                memory, &format, &shape, &sampler, &texture);
      }))
    return {};
  using kind = sycl::image_channel_type;
  const bool is_real =
      request.grid.type < kind::signed_int8 || request.grid.type > kind::unsigned_int32;
  return {.texture = texture, .form = texture_handles::form_of(request.dimensions, is_real)};
}

} // namespace

ref<opaque_image> opaque_image::allocate(context_impl& context, device_impl& device,
                                         const image_request& request) {
  if (!has_units_for(device, request)) return nullptr;
  const ref<opaque_image> made = new opaque_image(context, device, request);
  const ur_image_format_t format = format_of(request);
  const ur_image_desc_t shape = shape_of(request);
  const bool is_made = hardware_takes([&] {
    FALX_UR(device, urBindlessImagesImageAllocateExp, context.handle(), device.handle(), &format,
            &shape, &made->memory_);
    ur_exp_image_native_handle_t surface = 0;
    FALX_UR(device, urBindlessImagesUnsampledImageCreateExp, context.handle(), device.handle(),
            made->memory_, &format, &shape, &surface);
    made->surface_ = surface;
  });
  return is_made ? made : nullptr;
}

opaque_image::~opaque_image() {
  send_held_launches();
  if (surface_)
    urBindlessImagesUnsampledImageHandleDestroyExp(context_->handle(), device_->handle(),
                                                   *surface_);
  if (memory_ != 0) urBindlessImagesImageFreeExp(context_->handle(), device_->handle(), memory_);
}

texture_handles opaque_image::handles(const sycl::detail::sampling* how) const {
  texture_handles found{};
  if (how)
    found = texture_in(*context_, *device_, memory_, {request_.grid, request_.dimensions, *how}, 0);
  found.surface = surface_.value_or(0);
  found.is_opaque = 1;
  return found;
}

class opaque_image::copy_command final : public ur_command {
public:
  copy_command(side from, side to, std::array<std::size_t, 3> extent)
      : from_(std::move(from)), to_(std::move(to)), extent_(extent) {}

  void enqueue(stream& on, std::span<const ur_event_handle_t> waits,
               ur_event_handle_t* done) override {
    const ur_image_format_t format = format_of(either());
    const ur_image_desc_t from = described(from_), to = described(to_);
    ur_exp_image_copy_region_t region{UR_STRUCTURE_TYPE_EXP_IMAGE_COPY_REGION,
                                      nullptr,
                                      {from_.place[0], from_.place[1], from_.place[2]},
                                      {to_.place[0], to_.place[1], to_.place[2]},
                                      {extent_[0], extent_[1], extent_[2]}};
    const auto direction = !from_.image ? UR_EXP_IMAGE_COPY_FLAG_HOST_TO_DEVICE
                           : !to_.image ? UR_EXP_IMAGE_COPY_FLAG_DEVICE_TO_HOST
                                        : UR_EXP_IMAGE_COPY_FLAG_DEVICE_TO_DEVICE;
    FALX_UR(on.device(), urBindlessImagesImageCopyExp, on.handle(), memory_of(from_),
            memory_of(to_), &from, &to, &format, &format, &region, direction, waits.size(),
            waits.empty() ? nullptr : waits.data(), done);
  }

private:
  const image_request& either() const { return (from_.image ? from_ : to_).image->request_; }

  ur_image_desc_t described(const side& each) const {
    if (each.image) return shape_of(each.image->request_);
    ur_image_desc_t shape = shape_of(either(), each.row_pitch);
    shape.height = each.rows;
    return shape;
  }

  static void* memory_of(const side& each) {
    return each.image ? reinterpret_cast<void*>(each.image->memory_)
                      : const_cast<void*>(each.address);
  }

  const side from_;
  const side to_;
  const std::array<std::size_t, 3> extent_;
};

ref<ur_command> opaque_image::copy(side from, side to, std::array<std::size_t, 3> extent) {
  return new copy_command(std::move(from), std::move(to), extent);
}

texture_handles make_texture(context_impl& context, device_impl& device, const void* texels,
                             const image_request& request) {
  if (!has_units_for(device, request)) return {};
  // One row has no pitch, but the hardware wants one that is aligned.
  constexpr std::size_t any_line = 512;
  const std::size_t pitch = request.dimensions == 1
                                ? __builtin_align_up(request.grid.row_pitch, any_line)
                                : request.grid.row_pitch;
  return texture_in(context, device, reinterpret_cast<std::uintptr_t>(texels), request, pitch);
}

void destroy_texture(context_impl& context, device_impl& device, std::uint64_t texture) {
  send_held_launches();
  urBindlessImagesSampledImageHandleDestroyExp(context.handle(), device.handle(), texture);
}

} // namespace falx::runtime
