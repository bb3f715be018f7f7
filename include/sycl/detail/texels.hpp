// How kernels read, write and sample images. Every device runs this code, but where texture units
// do the work. Once a format and a sampler are steady, the JIT leaves only their cases.
#pragma once

#include <sycl/detail/image_layout.hpp>
#include <sycl/detail/texture_units.hpp>
#include <sycl/vec.hpp>

#include <cstdint>
#include <limits>

namespace sycl {

enum class image_channel_type : int {
  snorm_int8,
  snorm_int16,
  unorm_int8,
  unorm_int16,
  unorm_short_565,
  unorm_short_555,
  unorm_int_101010,
  signed_int8,
  signed_int16,
  signed_int32,
  unsigned_int8,
  unsigned_int16,
  unsigned_int32,
  fp16,
  fp32
};

namespace detail {

/// Halves are converted as bits, so that a kernel that reads floats needs no aspect::fp16.
struct half_bits {
  static float to_float(std::uint32_t bits) noexcept {
    const std::uint32_t size = (bits & 0x7fff) << 13;
    const float value = size >= 0x0f80'0000 ? __builtin_bit_cast(float, size | 0x7f80'0000)
                        : size >= 0x80'0000 ? __builtin_bit_cast(float, size + 0x3800'0000)
                                            : static_cast<float>(size >> 13) * 0x1p-24F;
    return (bits & 0x8000) != 0 ? -value : value;
  }

  static std::uint16_t from_float(float value) noexcept {
    const std::uint32_t bits = __builtin_bit_cast(std::uint32_t, value), size = bits & 0x7fff'ffff;
    const std::uint32_t rounded =
        size > 0x7f80'0000    ? 0x7e00
        : size >= 0x4780'0000 ? 0x7c00
        : size >= 0x3880'0000
            ? (size - 0x3800'0000 + 0xfff + (size >> 13 & 1)) >> 13
            : static_cast<std::uint32_t>(__builtin_rintf(__builtin_fabsf(value) * 0x1p24F));
    return static_cast<std::uint16_t>(rounded | (bits >> 16 & 0x8000));
  }
};

/// 0 for the packed types, which only SYCL 1.2.1's images have.
constexpr std::size_t channel_bytes(image_channel_type type) noexcept {
  constexpr unsigned char in_order_of_types[] = {1, 2, 1, 2, 0, 0, 0, 1, 2, 4, 1, 2, 4, 2, 4};
  return in_order_of_types[static_cast<int>(type)];
}

/// A sampler, with an addressing mode for each dimension.
struct sampling {
  sampling() = default;
  sampling(const addressing_mode (&modes)[3], coordinate_normalization_mode coordinates,
           filtering_mode filter) noexcept
      : addressing{modes[0], modes[1], modes[2]},
        is_normalised(coordinates == coordinate_normalization_mode::normalized),
        is_linear(filter == filtering_mode::linear) {}
  sampling(const image_sampler& same) noexcept
      : sampling({same.addressing, same.addressing, same.addressing}, same.coordinate,
                 same.filtering) {}

  addressing_mode addressing[3];
  bool is_normalised;
  bool is_linear;
};

/// An image's shape and format. Colours are vecs of four floats, or of 32-bit integers; an integer
/// gets a normalised channel's stored value.
template <int Dimensions> struct texel_grid {
  /// Outside the image, reads give zeros and writes do nothing.
  template <class T>
  vec<T, 4> read(const unsigned char* data, const int* at,
                 const texture_handles& units = {}) const noexcept {
    vec<T, 4> stored(0);
    if (contains(at)) {
      std::uint32_t words[4] = {};
      if (units.has_surface())
        __falx_read_surface(units.surface, Dimensions == 3, texel_bytes(), at[0], along<1>(at, 0),
                            along<2>(at, 0), words);
      for_type([&](auto kind, auto scale) {
        using channel = decltype(kind);
        channel texel[4] = {};
        if (units.has_surface())
          __builtin_memcpy(texel, words, sizeof texel);
        else
          load_channels(texel, data + offset_of(at));
#pragma unroll
        for (int i = 0; i < 4; ++i)
          if (i < channels) stored[i] = decode<T>(texel[i], scale);
      });
    }
    return as_rgba(stored);
  }

  template <class T>
  void write(unsigned char* data, const int* at, vec<T, 4> color,
             const texture_handles& units = {}) const noexcept {
    if (!contains(at)) return;
    if (is_bgra) color = vec<T, 4>(color[2], color[1], color[0], color[3]);
    std::uint32_t words[4] = {};
    for_type([&](auto kind, auto scale) {
      using channel = decltype(kind);
      channel texel[4];
#pragma unroll
      for (int i = 0; i < 4; ++i) texel[i] = encode<channel>(color[i], scale);
      if (units.has_surface())
        __builtin_memcpy(words, texel, sizeof texel);
      else
        copy_channels(reinterpret_cast<channel*>(data + offset_of(at)), texel);
    });
    if (units.has_surface())
      __falx_write_surface(units.surface, Dimensions == 3, texel_bytes(), at[0], along<1>(at, 0),
                           along<2>(at, 0), words);
  }

  template <class T>
  vec<T, 4> sample(const unsigned char* data, const float* at, const sampling& how,
                   const texture_handles& units) const noexcept {
    constexpr bool is_real = std::is_same_v<T, float>;
    if (!units.samples(Dimensions, is_real))
      return sample_by<T>([&](const int* index) { return read<T>(data, index, units); }, at, how);
    // An image of one dimension is a texture of one row.
    vec<T, 4> stored;
    __falx_sample_texture(units.texture, Dimensions == 3, is_real, at[0], along<1>(at, 0.5F),
                          along<2>(at, 0.F), &stored);
    return as_rgba(stored);
  }

  /// `fetch` gives the colour at whole coordinates. Integers are never filtered.
  template <class T, class Fetch>
  vec<T, 4> sample_by(const Fetch& fetch, const float* at, const sampling& how) const noexcept {
    const bool is_linear = how.is_linear && std::is_same_v<T, float>;
    int ends[2][Dimensions];
    float fraction[Dimensions];
#pragma unroll
    for (int d = 0; d < Dimensions; ++d) {
      const float place =
          at[d] * (how.is_normalised ? static_cast<float>(size[d]) : 1) - (is_linear ? 0.5F : 0);
      const float below =
          __builtin_fminf(__builtin_fmaxf(__builtin_floorf(place), -0x1p30F), 0x1p30F);
      fraction[d] = place - below;
      ends[0][d] = addressed(static_cast<int>(below), size[d], how.addressing[d]);
      ends[1][d] = addressed(static_cast<int>(below) + 1, size[d], how.addressing[d]);
    }
    if constexpr (std::is_same_v<T, float>)
      if (is_linear) return blend(fetch, ends, fraction);
    return fetch(ends[0]);
  }

  bool contains(const int* at) const noexcept {
    bool inside = true;
#pragma unroll
    for (int d = 0; d < Dimensions; ++d)
      inside &= static_cast<unsigned>(at[d]) < static_cast<unsigned>(size[d]);
    return inside;
  }

  int texel_bytes() const noexcept { return channels * static_cast<int>(channel_bytes(type)); }

  int size[3];
  int channels;
  image_channel_type type;
  bool is_bgra;
  /// In bytes.
  std::size_t row_pitch;
  std::size_t slice_pitch;

private:
  /// `Most` is the stored value that stands for 1, or 0 if the channel is not normalised.
  template <int Most> using scaled = std::integral_constant<int, Most>;
  using as_half = scaled<-1>;

  template <int D, class T> static T along(const T* at, T otherwise) noexcept {
    if constexpr (D < Dimensions) return at[D];
    return otherwise;
  }

  template <class Channel> void copy_channels(Channel* to, const Channel* from) const noexcept {
#pragma unroll
    for (int i = 0; i < 4; ++i)
      if (i < channels) to[i] = from[i];
  }

  /// Four bytes are loaded as one word, since CPUs cannot gather bytes.
  template <class Channel>
  void load_channels(Channel* to, const unsigned char* from) const noexcept {
    if (sizeof(Channel) != 1 || channels != 4)
      return copy_channels(to, reinterpret_cast<const Channel*>(from));
    std::uint32_t word = 0;
    __builtin_memcpy(&word, from, sizeof word);
#pragma unroll
    for (int i = 0; i < 4; ++i) to[i] = static_cast<Channel>(word >> 8 * i);
  }

  template <class T> vec<T, 4> as_rgba(vec<T, 4> stored) const noexcept {
    if (channels < 4) stored[3] = 1;
    return is_bgra ? vec<T, 4>(stored[2], stored[1], stored[0], stored[3]) : stored;
  }

  template <class Visit> void for_type(Visit visit) const noexcept {
    using kind = image_channel_type;
    // NOLINTBEGIN(bugprone-branch-clone): the types differ.
    switch (type) {
    case kind::snorm_int8: return visit(std::int8_t(), scaled<127>());
    case kind::snorm_int16: return visit(std::int16_t(), scaled<32767>());
    case kind::unorm_int8: return visit(std::uint8_t(), scaled<255>());
    case kind::unorm_int16: return visit(std::uint16_t(), scaled<65535>());
    case kind::signed_int8: return visit(std::int8_t(), scaled<0>());
    case kind::signed_int16: return visit(std::int16_t(), scaled<0>());
    case kind::signed_int32: return visit(std::int32_t(), scaled<0>());
    case kind::unsigned_int8: return visit(std::uint8_t(), scaled<0>());
    case kind::unsigned_int16: return visit(std::uint16_t(), scaled<0>());
    case kind::unsigned_int32: return visit(std::uint32_t(), scaled<0>());
    case kind::fp16: return visit(std::uint16_t(), as_half());
    default: return visit(0.F, scaled<0>());
    }
    // NOLINTEND(bugprone-branch-clone)
  }

  template <class T, class Stored, int Most> static T decode(Stored value, scaled<Most>) noexcept {
    if constexpr (Most == as_half::value)
      return static_cast<T>(half_bits::to_float(value));
    else if constexpr (Most != 0 && std::is_same_v<T, float>)
      return __builtin_fmaxf(static_cast<float>(value) / Most, -1);
    else
      return static_cast<T>(value);
  }

  template <class Stored, class T, int Most> static Stored encode(T value, scaled<Most>) noexcept {
    if constexpr (Most == as_half::value) {
      return half_bits::from_float(static_cast<float>(value));
    } else if constexpr (std::is_same_v<Stored, float>) {
      return static_cast<float>(value);
    } else {
      std::int64_t whole = 0;
      if constexpr (std::is_same_v<T, float>) {
        const float number = __builtin_rintf(Most != 0 ? value * Most : value);
        if (!__builtin_isnan(number))
          whole = static_cast<std::int64_t>(
              __builtin_fminf(__builtin_fmaxf(number, -0x1p33F), 0x1p33F));
      } else {
        whole = value;
      }
      constexpr std::int64_t most = (std::int64_t{1} << std::numeric_limits<Stored>::digits) - 1;
      constexpr std::int64_t least = std::is_signed_v<Stored> ? -most - 1 : 0;
      return static_cast<Stored>(whole < least ? least : whole > most ? most : whole);
    }
  }

  static int addressed(int index, int extent, addressing_mode mode) noexcept {
    if (mode == addressing_mode::clamp_to_edge)
      return index < 0 ? 0 : index < extent ? index : extent - 1;
    if (mode != addressing_mode::repeat && mode != addressing_mode::mirrored_repeat) return index;
    const int period = mode == addressing_mode::repeat ? extent : 2 * extent;
    const int rest = index % period, wrapped = rest < 0 ? rest + period : rest;
    return wrapped < extent ? wrapped : period - 1 - wrapped;
  }

  template <class Fetch>
  static vec<float, 4> blend(const Fetch& fetch, const int (&ends)[2][Dimensions],
                             const float* fraction) noexcept {
    vec<float, 4> sum(0);
#pragma unroll
    for (int corner = 0; corner < 1 << Dimensions; ++corner) {
      int index[Dimensions];
      float weight = 1;
#pragma unroll
      for (int d = 0; d < Dimensions; ++d) {
        index[d] = ends[corner >> d & 1][d];
        weight *= (corner >> d & 1) != 0 ? fraction[d] : 1 - fraction[d];
      }
      // A neighbour that does not count may be infinite.
      const vec<float, 4> part = fetch(index);
      sum += weight != 0 ? weight * part : vec<float, 4>(0);
    }
    return sum;
  }

  std::size_t offset_of(const int* at) const noexcept {
    std::size_t offset = static_cast<std::size_t>(static_cast<unsigned>(at[0])) * texel_bytes();
    if constexpr (Dimensions > 1) offset += static_cast<unsigned>(at[1]) * row_pitch;
    if constexpr (Dimensions > 2) offset += static_cast<unsigned>(at[2]) * slice_pitch;
    return offset;
  }
};

/// The same texels, for a kernel that gives another number of coordinates.
template <int To, int From> texel_grid<To> with_dimensions(const texel_grid<From>& grid) noexcept {
  return {{grid.size[0], grid.size[1], grid.size[2]},
          grid.channels,
          grid.type,
          grid.is_bgra,
          grid.row_pitch,
          grid.slice_pitch};
}

/// The longest side of an image that kernels use.
inline constexpr std::size_t longest_image_side = 1 << 27;

/// Throws errc::invalid unless kernels can reach every texel. `size` has three sides.
FALX_API void check_texels(const std::size_t* size, image_channel_type type, std::size_t row_pitch,
                           std::size_t slice_pitch);

/// The bytes of so many rows or slices. Throws errc::memory_allocation if that overflows.
FALX_API std::size_t bytes_of_rows(std::size_t count, std::size_t pitch);

/// A number's type, or that of a vec's lanes.
template <class T, bool = lane_count<T> == 0> struct lane_type {
  using type = T;
};
template <class T> struct lane_type<T, false> {
  using type = element_t<T>;
};
template <class T> using number_of = typename lane_type<T>::type;

/// The type in which a colour of `T`s is worked out.
template <class T>
using channel_of = std::conditional_t<!std::is_integral_v<T>, float,
                                      std::conditional_t<std::is_signed_v<T>, int, unsigned>>;

/// A number's or a vec's first lanes, padded with zeros.
template <class T, class Numbers> vec<T, 4> four_of(const Numbers& numbers) noexcept {
  vec<T, 4> all(0);
  if constexpr (lane_count<Numbers> == 0)
    all[0] = static_cast<T>(numbers);
  else
#pragma unroll
    for (int i = 0; i < static_cast<int>(lane_count<Numbers>); ++i)
      all[i] = static_cast<T>(numbers[i]);
  return all;
}

/// The opposite.
template <class Numbers, class T> Numbers first_of(const vec<T, 4>& all) noexcept {
  if constexpr (lane_count<Numbers> == 0) {
    return static_cast<Numbers>(all[0]);
  } else {
    Numbers numbers;
#pragma unroll
    for (int i = 0; i < static_cast<int>(lane_count<Numbers>); ++i)
      numbers[i] = static_cast<element_t<Numbers>>(all[i]);
    return numbers;
  }
}

} // namespace detail
} // namespace sycl
