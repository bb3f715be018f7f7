// images_sycl SIDE, where the side is a multiple of 16. It times each of the two interfaces.
#include "problem.hpp"

#include <sycl/sycl.hpp>

#include <string>

namespace bindless = sycl::ext::oneapi::experimental;

template <class Sample> void launch(sycl::handler& group, float* out, int side, Sample sample) {
  group.parallel_for(sycl::nd_range<2>(sycl::range<2>(side, side), {16, 16}),
                     [=](sycl::nd_item<2> item) {
                       const int x = int(item.get_global_id(1)), y = int(item.get_global_id(0));
                       out[y * side + x] = filtered(x, y, side, [&](float u, float v) {
                         const sycl::float4 color = sample(sycl::float2(u, v));
                         return brightness(color.x(), color.y(), color.z());
                       });
                     });
}

int main(int count, char** words) try {
  const int side = count > 1 ? std::stoi(words[1]) : 1024;
  const std::vector<std::uint32_t> texels = make_texels(side);
  sycl::queue queue(sycl::property::queue::in_order{});
  float* out = sycl::malloc_device<float>(texels.size(), queue);
  const auto measure = [&](const char* name, const auto& submit) {
    queue.fill(out, 0.F, texels.size());
    return report(
        name, texels, side,
        [&] {
          for (int round = 0; round < launches; ++round) queue.submit(submit);
          queue.wait();
        },
        [&](std::size_t index) {
          float value = 0;
          queue.copy(out + index, &value, 1).wait();
          return value;
        });
  };

  const sycl::image_sampler modes{sycl::addressing_mode::clamp_to_edge,
                                  sycl::coordinate_normalization_mode::unnormalized,
                                  sycl::filtering_mode::linear};
  const sycl::range<2> extent(side, side);
  sycl::sampled_image<2> image(texels.data(), sycl::image_format::r8g8b8a8_unorm, modes, extent);
  const bindless::image_descriptor shape(extent, 4, sycl::image_channel_type::unorm_int8);
  const bindless::image_mem memory(shape, queue);
  queue.ext_oneapi_copy(texels.data(), memory.get_handle(), shape);
  const auto handle = bindless::create_image(
      memory, bindless::bindless_image_sampler(modes.addressing, modes.coordinate, modes.filtering),
      shape, queue);

  const int status = measure("sampled_image", [&](sycl::handler& group) {
    launch(group, out, side, [source = image.get_access<sycl::float4>(group)](sycl::float2 at) {
      return source.read(at);
    });
  });
  return status | measure("bindless", [&](sycl::handler& group) {
           launch(group, out, side, [handle](sycl::float2 at) {
             return bindless::sample_image<sycl::float4>(handle, at);
           });
         });
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
