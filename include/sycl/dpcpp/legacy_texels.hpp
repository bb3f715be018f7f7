// The formats that only SYCL 1.2.1's images have: other orders of channels, channels packed in one
// word, and sRGB. They are those of OpenCL.
#pragma once

#include <sycl/detail/texels.hpp>
#include <sycl/exception.hpp>

namespace sycl {

// clang-format off
enum class image_channel_order : int {
  a, r, rx, rg, rgx, ra, rgb, rgbx, rgba, argb, bgra, intensity, luminance, abgr, ext_oneapi_srgba
};
// clang-format on

namespace detail {

template <int Dimensions> class legacy_texels {
  using order_type = image_channel_order;
  using kind = image_channel_type;

public:
  /// `sides` has three sizes. A pitch of 0 leaves no gaps.
  legacy_texels(order_type channel_order, kind channel_type, const std::size_t* sides,
                std::size_t row_pitch, std::size_t slice_pitch)
      : order(channel_order), type(channel_type) {
    // For red, green, blue and alpha in turn, a digit names its channel: 4 stands for 0, and 5
    // for 1.
    constexpr int sources_by_order[] = {0x4440, 0x0445, 0x0445, 0x0145, 0x0145,
                                        0x0441, 0x0125, 0x0125, 0x0123, 0x1230,
                                        0x2103, 0x0000, 0x0005, 0x3210, 0x0123};
    constexpr int channels_by_order[] = {1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 4, 1, 1, 4, 4};
    sources_ = sources_by_order[static_cast<int>(order)];
    const int channels = channels_by_order[static_cast<int>(order)];
    if (is_packed() && channels != 3)
      throw_exception(errc::invalid, "a packed channel type needs the order rgb or rgbx");
    if (order == order_type::ext_oneapi_srgba && type != kind::unorm_int8)
      throw_exception(errc::invalid, "an sRGB image needs the channel type unorm_int8");

    const kind word = type == kind::unorm_int_101010 ? kind::unsigned_int32 : kind::unsigned_int16;
    grid.type = is_packed() ? word : type;
    grid.channels = is_packed() ? 1 : channels;
    const std::size_t row = bytes_of_rows(sides[0], grid.texel_bytes());
    grid.row_pitch = row_pitch != 0 ? row_pitch : row;
    const std::size_t slice = bytes_of_rows(sides[1], grid.row_pitch);
    grid.slice_pitch = slice_pitch != 0 ? slice_pitch : slice;
    check_texels(sides, grid.type, grid.row_pitch, grid.slice_pitch);
    if (grid.row_pitch < row || grid.slice_pitch < slice)
      throw_exception(errc::invalid, "a pitch of the image is too short");
    for (int d = 0; d < 3; ++d) grid.size[d] = static_cast<int>(sides[d]);
  }

  template <class T> vec<T, 4> read(const unsigned char* data, const int* at) const noexcept {
    vec<T, 4> stored;
    if (is_packed()) {
      const unsigned word = grid.template read<unsigned>(data, at)[0];
#pragma unroll
      for (int i = 0; i < 3; ++i)
        stored[i] =
            static_cast<T>(static_cast<float>(word >> shift_of(i) & most_of(i)) / most_of(i));
    } else {
      stored = grid.template read<T>(data, at);
    }
    vec<T, 4> color;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      color[i] = source_of(i) == 5;
#pragma unroll
      for (int channel = 0; channel < 4; ++channel)
        if (source_of(i) == channel) color[i] = stored[channel];
      if constexpr (std::is_same_v<T, float>)
        if (i < 3 && order == order_type::ext_oneapi_srgba) color[i] = from_srgb(color[i]);
    }
    const bool has_clear_border =
        order == order_type::rx || order == order_type::rgx || order == order_type::rgbx;
    if (has_clear_border && !grid.contains(at)) color[3] = 0;
    return color;
  }

  template <class T>
  void write(unsigned char* data, const int* at, vec<T, 4> color) const noexcept {
    vec<T, 4> stored(0);
    // Backwards, since it is red that an intensity or a luminance keeps.
#pragma unroll
    for (int i = 3; i >= 0; --i) {
      if constexpr (std::is_same_v<T, float>)
        if (i < 3 && order == order_type::ext_oneapi_srgba) color[i] = to_srgb(color[i]);
#pragma unroll
      for (int channel = 0; channel < 4; ++channel)
        if (source_of(i) == channel) stored[channel] = color[i];
    }
    if (!is_packed()) return grid.write(data, at, stored);
    unsigned word = 0;
#pragma unroll
    for (int i = 0; i < 3; ++i) {
      const float part = __builtin_fminf(__builtin_fmaxf(static_cast<float>(stored[i]), 0), 1);
      word |= static_cast<unsigned>(__builtin_rintf(part * most_of(i))) << shift_of(i);
    }
    grid.write(data, at, vec<unsigned, 4>(word));
  }

  /// A packed texel is one channel of this.
  texel_grid<Dimensions> grid{};
  order_type order;
  kind type;

private:
  bool is_packed() const noexcept {
    return type == kind::unorm_short_565 || type == kind::unorm_short_555 ||
           type == kind::unorm_int_101010;
  }
  int source_of(int lane) const noexcept { return sources_ >> 4 * (3 - lane) & 7; }

  // Of a packed channel. Blue has the lowest bits.
  int bits_of(int lane) const noexcept {
    return type == kind::unorm_int_101010 ? 10 : type == kind::unorm_short_565 && lane == 1 ? 6 : 5;
  }
  int shift_of(int lane) const noexcept {
    return (lane < 2) * bits_of(2) + (lane < 1) * bits_of(1);
  }
  unsigned most_of(int lane) const noexcept { return (1U << bits_of(lane)) - 1; }

  static float from_srgb(float value) noexcept {
    return value <= 0.04045F ? value / 12.92F : __builtin_powf((value + 0.055F) / 1.055F, 2.4F);
  }
  static float to_srgb(float value) noexcept {
    return value < 0.0031308F ? value * 12.92F : 1.055F * __builtin_powf(value, 1 / 2.4F) - 0.055F;
  }

  int sources_;
};

} // namespace detail
} // namespace sycl
