// The memory of bindless images, their handles and their copies.
#include "runtime/images/textures.hpp"
#include "runtime/queues/command_group.hpp"
#include "runtime/received.hpp"

#include <sycl/handler.hpp>

namespace sycl::detail {

using namespace ::falx::runtime;

/// It has one of the two kinds of memory.
class image_memory {
public:
  image_request request;
  ref<opaque_image> opaque;
  /// With rows and slices end to end.
  ref<device_memory> plain;
};

namespace {

std::uint64_t new_image_serial() {
  static constinit std::atomic<std::uint64_t> next{1};
  return next.fetch_add(1, std::memory_order_relaxed);
}

bool has_sides(const image_memory& memory, const auto& sides, std::size_t texel_bytes) {
  const texel_grid<3>& grid = memory.request.grid;
  return std::ranges::equal(grid.size, sides, std::equal_to<std::size_t>()) &&
         std::cmp_equal(grid.texel_bytes(), texel_bytes);
}

opaque_image::side resolved(const image_side& given, const image_copy& copy,
                            context_impl& context) {
  for (int axis = 0; axis < 3; ++axis)
    if (copy.extent[axis] > given.whole[axis] ||
        given.offset[axis] > given.whole[axis] - copy.extent[axis])
      fail(errc::invalid, "the region to copy reaches beyond the image");
  opaque_image::side side{nullptr, given.address, bytes_of_rows(given.whole[0], copy.texel_bytes),
                          given.whole[1], std::to_array(given.offset)};
  if (given.memory) {
    if (!has_sides(*given.memory, given.whole, copy.texel_bytes))
      fail(errc::invalid, "the image's memory was allocated for another descriptor");
    side.image = given.memory->opaque;
    if (!side.image) side.address = given.memory->plain->data();
  } else if (!given.address) {
    fail(errc::invalid, "a copy cannot use a null pointer");
  } else if (const auto home = context.allocations().find(given.address);
             given.device_pitch != 0 && home && home->entry.kind != usm::alloc::host) {
    if (given.device_pitch < side.row_pitch)
      fail(errc::invalid, "the image's pitch is shorter than its rows");
    side.row_pitch = given.device_pitch;
  }
  return side;
}

box box_in(const opaque_image::side& side, const image_copy& copy) {
  const std::size_t slice_pitch = bytes_of_rows(side.rows, side.row_pitch);
  return {static_cast<std::byte*>(const_cast<void*>(side.address)) +
              side.place[0] * copy.texel_bytes + side.place[1] * side.row_pitch +
              side.place[2] * slice_pitch,
          copy.extent[0] * copy.texel_bytes,
          copy.extent[1],
          copy.extent[2],
          side.row_pitch,
          slice_pitch};
}

} // namespace

image_memory* allocate_image(sized_struct given, const device& on, const context& owner) {
  const image_request request = *received<image_request>(given);
  context_impl& home = *impl_of(owner);
  if (!home.contains(*impl_of(on)))
    fail(errc::invalid, impl_of(on)->description(), " is not in the image's context");
  if (const ref<opaque_image> opaque = opaque_image::allocate(home, *impl_of(on), request))
    return new image_memory{request, opaque, nullptr};
  return new image_memory{
      request, nullptr,
      make_ref<device_memory>(home, *impl_of(on),
                              bytes_of_rows(request.grid.size[2], request.grid.slice_pitch))};
}

void free_image(image_memory* memory) {
  send_held_launches();
  delete memory;
}

image_place open_image(image_memory* memory, sized_struct given, bool is_sampled) {
  const image_request request = *received<image_request>(given);
  if (!memory || !has_sides(*memory, request.grid.size, request.grid.texel_bytes()))
    fail(errc::invalid, "the image's memory was allocated for another descriptor");
  if (!memory->opaque)
    return {new_image_serial(), reinterpret_cast<unsigned char*>(memory->plain->data()), {}};
  // A texture decodes by the format that the memory was allocated with.
  const bool gets_texture = is_sampled && request.grid.type == memory->request.grid.type;
  return {new_image_serial(), nullptr,
          memory->opaque->handles(gets_texture ? &request.how : nullptr)};
}

image_place open_image(const void* texels, sized_struct request, const device& on,
                       const context& owner) {
  return {new_image_serial(), static_cast<unsigned char*>(const_cast<void*>(texels)),
          make_texture(*impl_of(owner), *impl_of(on), texels, *received<image_request>(request))};
}

void close_texture(std::uint64_t texture, const device& on, const context& owner) {
  destroy_texture(*impl_of(owner), *impl_of(on), texture);
}

void copy_image(handler& to, sized_struct given) {
  const image_copy copy = *received<image_copy>(given);
  command_group& group = impl_of(to);
  const opaque_image::side source = resolved(copy.from, copy, group.context),
                           target = resolved(copy.to, copy, group.context);
  if (source.image || target.image)
    group.set_command("image copy", opaque_image::copy(source, target, std::to_array(copy.extent)));
  else
    group.set_copy(box_in(target, copy), box_in(source, copy));
}

} // namespace sycl::detail
