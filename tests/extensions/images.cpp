// Images in kernels. The host's accessors, which work in doubles, are the reference.
#include "harness/every_device.hpp"

#include <sycl/dpcpp/legacy_image.hpp>

#include <climits>
#include <cmath>
#include <numeric>
#include <random>

namespace {

namespace bindless = sycl::ext::oneapi::experimental;
using sycl::addressing_mode;
using sycl::filtering_mode;
using sycl::image_format;
using units = sycl::coordinate_normalization_mode;

FALX_DEVICE_SUITE(images);

constexpr int width = 5, height = 3, texels = width * height;

/// Writes the colours in a kernel and on the host, then reads them back in both places.
template <class Color>
void expect_as_on_host(sycl::queue& queue, image_format format, const std::vector<Color>& colors) {
  SCOPED_TRACE(static_cast<int>(format));
  const sycl::range extent(width, height);
  std::vector<Color> found(texels);
  sycl::unsampled_image<2> on_device(format, extent), on_host(format, extent);
  {
    sycl::buffer<Color> given(colors.data(), texels), results(found);
    queue.submit([&](sycl::handler& group) {
      const sycl::accessor in(given, group, sycl::read_only);
      const auto out = on_device.get_access<Color, sycl::access_mode::write>(group);
      group.parallel_for(texels,
                         [=](int i) { out.write(sycl::int2(i % width, i / width), in[i]); });
    });
    queue.submit([&](sycl::handler& group) {
      const auto in = on_device.get_access<const Color>(group);
      const sycl::accessor out(results, group, sycl::write_only);
      group.parallel_for(texels,
                         [=](int i) { out[i] = in.read(sycl::int2(i % width, i / width)); });
    });
  }
  const auto expected = on_host.get_host_access<Color>(),
             written = on_device.get_host_access<Color>();
  for (int i = 0; i < texels; ++i) {
    const sycl::int2 at(i % width, i / width);
    expected.write(at, colors[i]);
    for (int lane = 0; lane < 4; ++lane) {
      EXPECT_EQ(written.read(at)[lane], expected.read(at)[lane]) << colors[i][lane];
      EXPECT_EQ(found[i][lane], expected.read(at)[lane]) << colors[i][lane];
    }
  }
}

TEST_P(images, every_format_rounds_and_saturates_as_on_the_host) {
  std::vector<sycl::float4> reals{{0, 1, -1, 2},
                                  {65504, 65519, 65520, -1e9F},
                                  {0x1p-14F, 0x1p-24F, 0x1p-25F, 0x1.8p-24F},
                                  {1 + 0x1p-11F, 1 + 0x3p-11F, INFINITY, -0x1.ffcp-15F}};
  while (reals.size() < texels) reals.push_back(sycl::float4(1, 2, 3, 5) * (reals.size() / 64.F));
  for (const auto format : {image_format::r8g8b8a8_unorm, image_format::r16g16b16a16_unorm,
                            image_format::b8g8r8a8_unorm, image_format::r16b16g16a16_sfloat,
                            image_format::r32g32b32a32_sfloat})
    expect_as_on_host(queue, format, reals);

  std::vector<sycl::int4> signed_colors;
  std::vector<sycl::uint4> unsigned_colors;
  for (int i = 0; i < texels; ++i) {
    signed_colors.emplace_back(i, -(1 << 2 * i), (1 << 2 * i) + 1, INT_MIN + i);
    unsigned_colors.emplace_back(i, 1U << 2 * i, (1U << 2 * i) - 1, UINT_MAX - i);
  }
  for (const auto format : {image_format::r8g8b8a8_sint, image_format::r16g16b16a16_sint,
                            image_format::r32b32g32a32_sint})
    expect_as_on_host(queue, format, signed_colors);
  for (const auto format : {image_format::r8g8b8a8_uint, image_format::r16g16b16a16_uint,
                            image_format::r32b32g32a32_uint})
    expect_as_on_host(queue, format, unsigned_colors);
}

template <int Dimensions, class Place>
void expect_samples(sycl::queue& queue, sycl::range<Dimensions> extent,
                    sycl::image_sampler sampler) {
  std::mt19937 random(Dimensions);
  std::vector<float> channels(4 * extent.size());
  std::iota(channels.begin(), channels.end(), 1.F);
  // Sixteenths keep the arithmetic exact.
  std::vector<sycl::float4> places(200), found(places.size());
  const int reach = sampler.coordinate == units::normalized ? 40 : 160;
  for (sycl::float4& place : places)
    for (int d = 0; d < 4; ++d)
      place[d] = (static_cast<int>(random() % (2 * reach)) - reach) / 16.F;

  sycl::sampled_image<Dimensions> image(channels.data(), image_format::r32g32b32a32_sfloat, sampler,
                                        extent);
  {
    sycl::buffer given(places), results(found);
    queue.submit([&](sycl::handler& group) {
      const auto source = image.template get_access<sycl::float4>(group);
      const sycl::accessor in(given, group, sycl::read_only);
      const sycl::accessor out(results, group, sycl::write_only);
      group.parallel_for(places.size(), [=](sycl::id<1> i) {
        out[i] = source.read(sycl::detail::first_of<Place>(in[i]));
      });
    });
  }
  const auto expected = image.template get_host_access<sycl::float4>();
  // A texture unit keeps eight bits of each corner's weight, and three sixteenths multiply to
  // twelve.
  const bool is_rounded = Dimensions == 3 && sampler.filtering == filtering_mode::linear &&
                          queue.get_backend() == sycl::backend::cuda;
  for (std::size_t i = 0; i < places.size(); ++i)
    for (int lane = 0; lane < 4; ++lane)
      ASSERT_NEAR(found[i][lane], expected.read(sycl::detail::first_of<Place>(places[i]))[lane],
                  is_rounded ? channels.back() / 64 : 0);
}

TEST_P(images, every_sampler_gives_the_hosts_values) {
  for (const auto addressing : {addressing_mode::mirrored_repeat, addressing_mode::repeat,
                                addressing_mode::clamp_to_edge, addressing_mode::clamp})
    for (const auto coordinates : {units::normalized, units::unnormalized})
      for (const auto filtering : {filtering_mode::nearest, filtering_mode::linear}) {
        const sycl::image_sampler sampler{addressing, coordinates, filtering};
        expect_samples<1, float>(queue, 7, sampler);
        expect_samples<2, sycl::float2>(queue, {5, 3}, sampler);
        expect_samples<3, sycl::float4>(queue, {3, 4, 2}, sampler);
      }
}

TEST_P(images, a_pitch_that_splits_a_channel_is_refused_for_kernels) {
  std::array<float, 32> memory{};
  sycl::unsampled_image<2> image(memory.data(), image_format::r32g32b32a32_sfloat,
                                 sycl::range(2, 2), sycl::range(34));
  const auto use = [&](sycl::handler& group) { image.get_access<const sycl::float4>(group); };
  EXPECT_SYCL_ERROR(queue.submit(use), invalid, "multiples of 4");
}

TEST_P(images, bindless_handles_fetch_sample_and_write) {
  const bindless::image_descriptor shape({width, height}, 1, sycl::image_channel_type::fp32);
  std::vector<float> values(texels), found(4);
  std::iota(values.begin(), values.end(), 0.F);
  const bindless::image_mem source(shape, queue), target(shape, queue);
  const sycl::event copied = queue.ext_oneapi_copy(values.data(), source.get_handle(), shape);
  const auto in = bindless::create_image(
      source,
      bindless::bindless_image_sampler(addressing_mode::clamp_to_edge, units::unnormalized,
                                       filtering_mode::linear),
      shape, queue);
  const auto out = bindless::create_image(target, shape, queue);
  EXPECT_NE(in.raw_handle, out.raw_handle);

  const sycl::event written = queue.parallel_for(texels, copied, [=](int i) {
    const sycl::int2 at(i % width, i / width);
    const float right = bindless::sample_image<float>(in, sycl::float2(at.x() + 1.F, at.y() + .5F));
    bindless::write_image(out, at, 100 * bindless::fetch_image<float>(in, at) + right);
  });
  queue
      .ext_oneapi_copy(target.get_handle(), {3, 1, 0}, shape, found.data(), {0, 0, 0}, {2, 2, 0},
                       {2, 2, 0}, written)
      .wait();
  EXPECT_EQ(found, (std::vector{808.5F, 909.F, 1313.5F, 1414.F}));
  EXPECT_SYCL_ERROR(queue.ext_oneapi_copy(values.data(), {0, 0, 0}, {5, 3, 0}, target.get_handle(),
                                          {4, 0, 0}, shape, {2, 1, 0}),
                    invalid, "beyond the image");
}

/// Fills an image with `Stored`s, and has a kernel sample each texel and write it to another.
template <class Stored, class Color>
void expect_round_trip(sycl::queue& queue, sycl::image_channel_type type, sycl::range<3> extent) {
  constexpr int channels = sycl::detail::lane_count<Color>;
  SCOPED_TRACE(testing::Message() << static_cast<int>(type) << " by " << channels);
  const bindless::image_descriptor shape(extent, channels, type);
  const sycl::range<3> sides = sycl::detail::sides_of(extent);
  std::vector<Stored> given(sides.size() * channels), found(given.size());
  for (std::size_t i = 0; i < given.size(); ++i)
    given[i] = static_cast<Stored>(static_cast<int>(i * 37 % 201) - 100);
  const bindless::image_mem source(shape, queue), target(shape, queue), copy(shape, queue);
  auto in = bindless::create_image(source,
                                   bindless::bindless_image_sampler(addressing_mode::clamp,
                                                                    units::unnormalized,
                                                                    filtering_mode::nearest),
                                   shape, queue);
  const auto out = bindless::create_image(target, shape, queue);
  sycl::event last = queue.ext_oneapi_copy(given.data(), source.get_handle(), shape);
  last = queue.parallel_for(sides, last, [=, is_deep = extent[2] != 0](sycl::id<3> at) {
    const sycl::int3 whole(at[0], at[1], at[2]);
    const sycl::float3 centre = whole.convert<float>() + 0.5F;
    const bool samples = at[0] % 2 == 0;
    if (is_deep) {
      bindless::write_image(out, whole,
                            samples ? bindless::sample_image<Color>(in, centre)
                                    : bindless::fetch_image<Color>(in, whole));
    } else {
      const sycl::int2 flat(whole[0], whole[1]);
      bindless::write_image(
          out, flat,
          samples ? bindless::sample_image<Color>(in, sycl::float2(centre[0], centre[1]))
                  : bindless::fetch_image<Color>(in, flat));
    }
  });
  last = queue.ext_oneapi_copy(target.get_handle(), shape, copy.get_handle(), shape, last);
  queue.ext_oneapi_copy(copy.get_handle(), found.data(), shape, last).wait_and_throw();
  bindless::destroy_image_handle(in, queue);
  EXPECT_EQ(found, given);
}

TEST_P(images, bindless_texels_of_every_size_survive_a_kernel) {
  using kind = sycl::image_channel_type;
  for (const sycl::range<3> extent : {sycl::range<3>(5, 3, 0), sycl::range<3>(4, 3, 2)}) {
    expect_round_trip<std::uint8_t, sycl::vec<float, 1>>(queue, kind::unorm_int8, extent);
    expect_round_trip<std::int8_t, sycl::int2>(queue, kind::signed_int8, extent);
    expect_round_trip<std::int16_t, sycl::float2>(queue, kind::snorm_int16, extent);
    expect_round_trip<std::uint16_t, sycl::uint4>(queue, kind::unsigned_int16, extent);
    expect_round_trip<float, sycl::float4>(queue, kind::fp32, extent);
    // Texture units take neither three channels, nor reals from integers.
    expect_round_trip<float, sycl::float3>(queue, kind::fp32, extent);
    expect_round_trip<std::int32_t, sycl::float2>(queue, kind::signed_int32, extent);
  }
}

TEST_P(images, pitched_memory_is_sampled_as_kernels_change_it) {
  const bindless::image_descriptor shape({width, height}, 1, sycl::image_channel_type::fp32);
  std::vector<float> values(texels), back(texels);
  std::iota(values.begin(), values.end(), 0.F);
  std::size_t pitch = 0;
  auto* const rows = static_cast<float*>(bindless::pitched_alloc_device(&pitch, shape, queue));
  auto image = bindless::create_image(rows, pitch,
                                      bindless::bindless_image_sampler(addressing_mode::repeat,
                                                                       units::normalized,
                                                                       filtering_mode::linear),
                                      shape, queue);
  sycl::queue ordered(queue.get_context(), device, sycl::property::queue::in_order());
  ordered.ext_oneapi_copy(values.data(), rows, shape, pitch);
  constexpr int rounds = 50;
  auto* const found = shared<float>(rounds);
  for (int round = 0; round < rounds; ++round) {
    ordered.single_task(
        [=] { found[round] = bindless::sample_image<float>(image, sycl::float2(0, 0.5F)); });
    ordered.single_task([=] { rows[pitch / sizeof(float)] += 2; });
  }
  ordered.ext_oneapi_copy(rows, back.data(), shape, pitch).wait();
  for (int round = 0; round < rounds; ++round) EXPECT_EQ(found[round], 7 + round);
  values[width] += 2 * rounds;
  EXPECT_EQ(back, values);
  bindless::destroy_image_handle(image, queue);
  sycl::free(rows, queue);
}

TEST_P(images, those_of_sycl_1_2_1_have_opencls_other_formats) {
  using order = sycl::image_channel_order;
  using kind = sycl::image_channel_type;
  const auto expect = [&](order channels, kind type, std::uint32_t texel,
                          std::vector<float> color) {
    std::uint32_t written = 0;
    auto* const found = shared<sycl::float4>();
    {
      sycl::image<1> in(&std::as_const(texel), channels, type, sycl::range(1)),
          out(&written, channels, type, sycl::range(1));
      queue.submit([&](sycl::handler& group) {
        const auto from = in.get_access<sycl::float4, sycl::access_mode::read>(group);
        const auto to = out.get_access<sycl::float4, sycl::access_mode::write>(group);
        group.single_task([=] { to.write(0, *found = from.read(0)); });
      });
    }
    for (int lane = 0; lane < 4; ++lane) EXPECT_NEAR((*found)[lane], color[lane], 1e-4) << texel;
    EXPECT_EQ(written, texel);
  };
  expect(order::argb, kind::unorm_int8, 0xff'00'33'66, {0.2F, 0, 1, 0.4F});
  expect(order::abgr, kind::unorm_int8, 0xff'00'33'66, {1, 0, 0.2F, 0.4F});
  expect(order::ra, kind::unorm_int8, 0x33'66, {0.4F, 0, 0, 0.2F});
  expect(order::luminance, kind::unorm_int8, 0x33, {0.2F, 0.2F, 0.2F, 1});
  expect(order::rgb, kind::unorm_short_565, 31 << 11 | 21 << 5, {1, 1 / 3.F, 0, 1});
  expect(order::rgbx, kind::unorm_int_101010, 341 << 20 | 1023, {1 / 3.F, 0, 1, 1});
  expect(order::ext_oneapi_srgba, kind::unorm_int8, 0x33'ff'00'7f, {0.21223F, 0, 1, 0.2F});
}

TEST_P(images, those_of_sycl_1_2_1_take_a_sampler) {
  const std::int8_t given[] = {127, -128, 0, 64};
  std::uint8_t written[8] = {};
  {
    sycl::image<1> in(given, sycl::image_channel_order::rg, sycl::image_channel_type::snorm_int8,
                      sycl::range(2));
    sycl::image<1> out(written, sycl::image_channel_order::bgra,
                       sycl::image_channel_type::unorm_int8, sycl::range(2));
    const sycl::sampler edge(units::unnormalized, addressing_mode::clamp_to_edge,
                             filtering_mode::nearest);
    queue.submit([&](sycl::handler& group) {
      const auto from = in.get_access<sycl::float4, sycl::access_mode::read>(group);
      const auto to = out.get_access<sycl::float4, sycl::access_mode::write>(group);
      group.parallel_for(2, [=](int i) { to.write(i, from.read(9.F * i, edge)); });
    });
    EXPECT_EQ((in.get_access<sycl::float4, sycl::access_mode::read>().read(0).y()), -1);
  }
  EXPECT_EQ(std::vector<int>(written, written + 8), (std::vector{0, 0, 255, 255, 0, 129, 0, 255}));
}

} // namespace
