// The core of the bindless images.
#include "adapters/common/calls/boundary.hpp"
#include "adapters/common/texture_units.hpp"

namespace falx::adapter {

std::size_t image::texel_bytes() const {
  constexpr std::array<std::size_t, 15> in_order_of_types{1, 2, 1, 2, 0, 0, 0, 1,
                                                          2, 4, 1, 2, 4, 2, 4};
  return channels * in_order_of_types.at(type);
}

namespace calls {
namespace {

const texture_units& units_of(device& target) {
  const texture_units* const units = target.textures();
  if (!units) unsupported("bindless images");
  return *units;
}

image image_of(std::uintptr_t memory, const ur_image_format_t& format,
               const ur_image_desc_t& shape) {
  if (shape.arraySize > 1 || shape.numMipLevel > 1) unsupported("arrays of images, or mipmaps");
  const unsigned channels = format.channelOrder == UR_IMAGE_CHANNEL_ORDER_R      ? 1
                            : format.channelOrder == UR_IMAGE_CHANNEL_ORDER_RG   ? 2
                            : format.channelOrder == UR_IMAGE_CHANNEL_ORDER_RGBA ? 4
                                                                                 : 0;
  const image found{memory,
                    {shape.width, shape.height, shape.depth},
                    channels,
                    format.channelType,
                    shape.rowPitch};
  if (found.texel_bytes() == 0)
    throw failure(UR_RESULT_ERROR_UNSUPPORTED_IMAGE_FORMAT,
                  "an image has the order R, RG or RGBA, and no packed channels");
  return found;
}

void allocate_image(context&, device& target, const ur_image_format_t* format,
                    const ur_image_desc_t* shape, std::uintptr_t* out) {
  *out = units_of(target).allocate(target, image_of(0, *format, *shape));
}

/// Each waits, since the hardware keeps nothing for the commands in flight.
template <auto destroy>
void destroy_after_work(context& owner, device& target, std::uintptr_t handle) {
  const texture_units& units = units_of(target);
  owner.finish();
  (units.*destroy)(target, handle);
}

void make_surface(context&, device& target, std::uintptr_t memory, const ur_image_format_t* format,
                  const ur_image_desc_t* shape, std::uintptr_t* out) {
  if (shape->rowPitch != 0) unsupported("unsampled images in USM");
  *out = units_of(target).make_surface(target, image_of(memory, *format, *shape));
}

void make_texture(context&, device& target, std::uintptr_t memory, const ur_image_format_t* format,
                  const ur_image_desc_t* shape, const ur_sampler_desc_t* given,
                  std::uintptr_t* out) {
  image_sampler sampler{
      {}, given->normalizedCoords, given->filterMode == UR_SAMPLER_FILTER_MODE_LINEAR};
  sampler.addressing.fill(given->addressingMode);
  for (const auto* next = static_cast<const ur_base_desc_t*>(given->pNext); next;
       next = static_cast<const ur_base_desc_t*>(next->pNext))
    if (next->stype == UR_STRUCTURE_TYPE_EXP_SAMPLER_ADDR_MODES)
      sampler.addressing =
          std::to_array(reinterpret_cast<const ur_exp_sampler_addr_modes_t*>(next)->addrModes);
  *out = units_of(target).make_texture(target, image_of(memory, *format, *shape), sampler);
}

void copy_image(queue& on, const void* from, void* to, const ur_image_desc_t* from_shape,
                const ur_image_desc_t* to_shape, const ur_image_format_t* from_format,
                const ur_image_format_t* to_format, const ur_exp_image_copy_region_t* region,
                ur_exp_image_copy_flags_t direction, ordering order) {
  const auto side = [&](const void* memory, const ur_image_format_t* format,
                        const ur_image_desc_t* shape, ur_exp_image_copy_flags_t if_on_host) {
    image found = image_of(reinterpret_cast<std::uintptr_t>(memory), *format, *shape);
    if (found.row_pitch == 0 &&
        (direction & (if_on_host | UR_EXP_IMAGE_COPY_FLAG_HOST_TO_HOST)) != 0)
      found.row_pitch = found.size[0] * found.texel_bytes();
    return found;
  };
  const auto& [width, height, depth] = region->copyExtent;
  const image_copy copy{side(from, from_format, from_shape, UR_EXP_IMAGE_COPY_FLAG_HOST_TO_DEVICE),
                        side(to, to_format, to_shape, UR_EXP_IMAGE_COPY_FLAG_DEVICE_TO_HOST),
                        {region->srcOffset.x, region->srcOffset.y, region->srcOffset.z},
                        {region->dstOffset.x, region->dstOffset.y, region->dstOffset.z},
                        {width, std::max<std::size_t>(height, 1), std::max<std::size_t>(depth, 1)}};
  if (copy.from.row_pitch != 0 && copy.to.row_pitch != 0)
    unsupported("copies between images that are both in plain memory");
  ref<event> done = on.give_work([&] {
    return units_of(*on.target)
        .copy(on, copy, {UR_COMMAND_MEM_IMAGE_COPY, order.waits, order.signal != nullptr});
  });
  if (order.signal) *order.signal = done.detach();
}

} // namespace

void add_image_calls(ur_dditable_t& table) {
  auto& images = table.BindlessImagesExp;
  images.pfnImageAllocateExp = entry<allocate_image>();
  images.pfnImageFreeExp = entry<destroy_after_work<&texture_units::free>>();
  images.pfnUnsampledImageCreateExp = entry<make_surface>();
  images.pfnUnsampledImageHandleDestroyExp =
      entry<destroy_after_work<&texture_units::destroy_surface>>();
  images.pfnSampledImageCreateExp = entry<make_texture>();
  images.pfnSampledImageHandleDestroyExp =
      entry<destroy_after_work<&texture_units::destroy_texture>>();
  images.pfnImageCopyExp = entry<copy_image>();
}

} // namespace calls
} // namespace falx::adapter
