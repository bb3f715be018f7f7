// Arrays, surfaces and textures. An array is a block of packed texels.
#include "cuda/fake/state.hpp"

namespace {

struct texel_array : counted {
  array_shape shape;
  std::size_t row_bytes;
  std::vector<std::byte> texels;
};

std::map<void*, std::unique_ptr<texel_array>> arrays;
std::map<unsigned long long, counted> image_objects;
texture_modes newest_modes;

int make_image_object(const char* name, unsigned long long* out, const image_resource& resource) {
  return call(name, [&] {
    if (resource.type == CU_RESOURCE_TYPE_ARRAY) {
      require(arrays.contains(resource.memory));
    } else {
      require(reinterpret_cast<std::uintptr_t>(resource.memory) % 512 == 0 &&
              resource.pitch % 32 == 0);
      reach(resource.memory, 1);
    }
    static unsigned long long made = 0;
    image_objects[*out = ++made];
  });
}

int destroy_image_object(const char* name, unsigned long long object) {
  return call(name, [&] { require(image_objects.erase(object) == 1); });
}

} // namespace

namespace falx::test::fake_cuda {

box_copy::side in_plain_memory(const box_copy& box, box_copy::side side) {
  if (side.memory_type == CU_MEMORYTYPE_ARRAY) {
    require(arrays.contains(side.array));
    const texel_array& array = *arrays[side.array];
    require(side.origin[0] + box.width <= array.row_bytes &&
            side.origin[1] + box.height <= array.shape.size[1]);
    side.address = array.texels.data();
    side.pitch = array.row_bytes;
    side.rows_per_slice = array.shape.size[1];
  }
  return {.address = static_cast<const std::byte*>(side.address) + side.origin[0] +
                     (side.origin[1] + side.origin[2] * side.rows_per_slice) * side.pitch,
          .pitch = side.pitch,
          .rows_per_slice = side.rows_per_slice};
}

std::array<int, 5> modes_of_newest_texture() {
  const auto& [x, y, z] = newest_modes.addressing;
  return {x, y, z, newest_modes.filter, static_cast<int>(newest_modes.flags)};
}

} // namespace falx::test::fake_cuda

int cuArray3DCreate_v2(void** out, const array_shape* shape) {
  return call(__func__, [&] {
    require(shape->channels != 3 && shape->size[0] <= 1 << 17);
    auto made = std::make_unique<texel_array>();
    made->shape = *shape;
    const std::size_t channel_bytes = shape->format == CU_AD_FORMAT_FLOAT ? 4
                                      : shape->format == CU_AD_FORMAT_HALF
                                          ? 2
                                          : 1 << (shape->format - 1) % 7;
    made->row_bytes = shape->size[0] * shape->channels * channel_bytes;
    made->texels.resize(made->row_bytes * shape->size[1] *
                        std::max<std::size_t>(shape->size[2], 1));
    *out = made.get();
    arrays[*out] = std::move(made);
  });
}

int cuArrayDestroy(void* array) {
  return call(__func__, [&] { require(arrays.erase(array) == 1); });
}

int cuSurfObjectCreate(unsigned long long* out, const image_resource* resource) {
  return make_image_object(__func__, out, *resource);
}
int cuSurfObjectDestroy(unsigned long long surface) {
  return destroy_image_object(__func__, surface);
}

int cuTexObjectCreate(unsigned long long* out, const image_resource* resource,
                      const texture_modes* modes, const texture_view*) {
  newest_modes = *modes;
  return make_image_object(__func__, out, *resource);
}
int cuTexObjectDestroy(unsigned long long texture) {
  return destroy_image_object(__func__, texture);
}
