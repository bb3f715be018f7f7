// The texture of a sampled_image. Such an image never changes, so each device gets a copy once.
#include "runtime/images/textures.hpp"
#include "runtime/queues/queue_impl.hpp"
#include "runtime/received.hpp"

#include <sycl/handler.hpp>

namespace falx::runtime {
namespace {

class sampled_copy final : public shared_object {
public:
  sampled_copy(context_impl& context, device_impl& device, ref<opaque_image> image,
               texture_handles made)
      : handles{.texture = made.texture, .form = made.form}, context_(context), device_(device),
        image_(std::move(image)) {}
  ~sampled_copy() override { destroy_texture(context_, device_, handles.texture); }

  /// Without the surface, since accessors have the plain texels too.
  const texture_handles handles;

private:
  context_impl& context_;
  device_impl& device_;
  const ref<opaque_image> image_;
};

ref<shared_object> upload(context_impl& context, device_impl& device, const image_request& request,
                          const void* texels) {
  const sycl::detail::texel_grid<3>& grid = request.grid;
  // A copy finds slices by counting rows.
  if (!texels || grid.slice_pitch % grid.row_pitch != 0) return nullptr;
  const ref<opaque_image> image = opaque_image::allocate(context, device, request);
  const texture_handles handles = image ? image->handles(&request.how) : texture_handles{};
  if (handles.form == 0) return nullptr;
  const auto made = make_ref<sampled_copy>(context, device, image, handles);

  const auto own = make_ref<queue_impl>(&context, &device, nullptr, sycl::property_list());
  const auto side = [&](int axis) { return static_cast<std::size_t>(grid.size[axis]); };
  opaque_image::copy({nullptr, texels, grid.row_pitch, grid.slice_pitch / grid.row_pitch}, {image},
                     {side(0), side(1), side(2)})
      ->enqueue(own->first_stream(), {}, nullptr);
  FALX_UR(device, urQueueFinish, own->first_stream().handle());
  return made.get();
}

} // namespace
} // namespace falx::runtime

sycl::detail::texture_handles sycl::detail::texture_of(const buffer_base& bytes,
                                                       sized_struct request, handler& in) {
  using namespace ::falx::runtime;
  command_group& group = impl_of(in);
  const ref<shared_object> copy =
      impl_of(bytes)->memory->attachment_on(group.context, group.device, [&](const void* texels) {
        return upload(group.context, group.device, *received<image_request>(request), texels);
      });
  return copy ? static_cast<sampled_copy&>(*copy).handles : texture_handles{};
}
