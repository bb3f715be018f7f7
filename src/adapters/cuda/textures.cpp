// Images as CUDA's arrays, surfaces and textures. One of one dimension has a single row, so that
// kernels need no instructions of its own.
#include "adapters/common/texture_units.hpp"
#include "adapters/cuda/library.hpp"
#include "adapters/cuda_hip/platform.hpp"
#include "adapters/cuda_hip/queue.hpp"

namespace falx::adapter::cuda {
namespace {

using cuda_hip::as_gpu;

int format_of(const image& subject) {
  // In the order of ur_image_channel_type_t. The packed types never come here.
  constexpr int formats[] = {CU_AD_FORMAT_SIGNED_INT8,
                             CU_AD_FORMAT_SIGNED_INT16,
                             CU_AD_FORMAT_UNSIGNED_INT8,
                             CU_AD_FORMAT_UNSIGNED_INT16,
                             0,
                             0,
                             0,
                             CU_AD_FORMAT_SIGNED_INT8,
                             CU_AD_FORMAT_SIGNED_INT16,
                             CU_AD_FORMAT_SIGNED_INT32,
                             CU_AD_FORMAT_UNSIGNED_INT8,
                             CU_AD_FORMAT_UNSIGNED_INT16,
                             CU_AD_FORMAT_UNSIGNED_INT32,
                             CU_AD_FORMAT_HALF,
                             CU_AD_FORMAT_FLOAT};
  return formats[subject.type];
}

std::size_t rows_of(const image& subject) { return std::max<std::size_t>(subject.size[1], 1); }
void* memory_of(const image& subject) { return reinterpret_cast<void*>(subject.memory); }

image_resource resource_of(const image& subject) {
  if (subject.row_pitch == 0) return {CU_RESOURCE_TYPE_ARRAY, memory_of(subject)};
  if (subject.size[2] != 0) unsupported("textures of three dimensions in USM");
  return {CU_RESOURCE_TYPE_PITCH2D, memory_of(subject), format_of(subject), subject.channels,
          subject.size[0],          rows_of(subject),   subject.row_pitch};
}

texture_modes modes_of(const image& subject, const image_sampler& sampler) {
  // In the order of ur_sampler_addressing_mode_t.
  constexpr std::array modes{CU_TR_ADDRESS_MODE_BORDER, CU_TR_ADDRESS_MODE_CLAMP,
                             CU_TR_ADDRESS_MODE_BORDER, CU_TR_ADDRESS_MODE_WRAP,
                             CU_TR_ADDRESS_MODE_MIRROR};
  const bool is_whole = subject.type >= UR_IMAGE_CHANNEL_TYPE_SIGNED_INT8 &&
                        subject.type <= UR_IMAGE_CHANNEL_TYPE_UNSIGNED_INT32;
  texture_modes made{.filter = sampler.is_linear && !is_whole ? CU_TR_FILTER_MODE_LINEAR
                                                              : CU_TR_FILTER_MODE_POINT};
  if (is_whole) made.flags |= texture_reads_integers;
  if (sampler.is_normalised) made.flags |= texture_is_normalised;
  for (std::size_t axis = 0; axis < subject.size.size(); ++axis)
    made.addressing[axis] =
        subject.size[axis] == 0 ? CU_TR_ADDRESS_MODE_CLAMP : modes.at(sampler.addressing[axis]);
  return made;
}

box_copy::side side_of(const image& subject, const std::array<std::size_t, 3>& place) {
  box_copy::side side{.origin = {place[0] * subject.texel_bytes(), place[1], place[2]}};
  if (subject.row_pitch == 0) {
    side.memory_type = CU_MEMORYTYPE_ARRAY;
    side.array = memory_of(subject);
  } else {
    side.memory_type = CU_MEMORYTYPE_UNIFIED;
    side.address = memory_of(subject);
    side.pitch = subject.row_pitch;
    side.rows_per_slice = rows_of(subject);
  }
  return side;
}

bool is_pageable(const image& subject) {
  using namespace cuda_hip::driver;
  return subject.row_pitch != 0 && locate(memory_of(subject)).kind == memory_kind::pageable;
}

class units final : public texture_units {
public:
  std::uintptr_t allocate(device& target, const image& wanted) const override {
    const auto scope = as_gpu(target).enter();
    const array_shape shape{{wanted.size[0], rows_of(wanted), wanted.size[2]},
                            format_of(wanted),
                            wanted.channels,
                            array_has_surfaces};
    void* array = nullptr;
    cuArray3DCreate_v2(&array, &shape);
    return reinterpret_cast<std::uintptr_t>(array);
  }

  void free(device& target, std::uintptr_t memory) const override {
    const auto scope = as_gpu(target).enter();
    cuArrayDestroy(reinterpret_cast<void*>(memory));
  }

  std::uint64_t make_surface(device& target, const image& subject) const override {
    const auto scope = as_gpu(target).enter();
    const image_resource resource = resource_of(subject);
    unsigned long long surface = 0;
    cuSurfObjectCreate(&surface, &resource);
    return surface;
  }

  void destroy_surface(device& target, std::uint64_t surface) const override {
    const auto scope = as_gpu(target).enter();
    cuSurfObjectDestroy(surface);
  }

  std::uint64_t make_texture(device& target, const image& subject,
                             const image_sampler& sampler) const override {
    const auto scope = as_gpu(target).enter();
    const image_resource resource = resource_of(subject);
    const texture_modes modes = modes_of(subject, sampler);
    unsigned long long texture = 0;
    cuTexObjectCreate(&texture, &resource, &modes, nullptr);
    return texture;
  }

  void destroy_texture(device& target, std::uint64_t texture) const override {
    const auto scope = as_gpu(target).enter();
    cuTexObjectDestroy(texture);
  }

  ref<event> copy(queue& on, const image_copy& wanted, const submission& order) const override {
    const box_copy box{side_of(wanted.from, wanted.from_place), side_of(wanted.to, wanted.to_place),
                       wanted.extent[0] * wanted.from.texel_bytes(), wanted.extent[1],
                       wanted.extent[2]};
    return static_cast<cuda_hip::queue&>(on).run(order, [&](stream_handle stream) {
      // The driver may touch pageable memory at once, which earlier downloads must have reached.
      if (is_pageable(wanted.from) || is_pageable(wanted.to)) {
        cuda_hip::driver::wait(stream);
        as_gpu(*on.target).family().pageable_copies.settle_all();
      }
      cuMemcpy3DAsync_v2(&box, stream);
    });
  }
};

} // namespace
} // namespace falx::adapter::cuda

const falx::adapter::texture_units* falx::adapter::cuda_hip::driver::textures() {
  static constexpr cuda::units instance;
  return &instance;
}
