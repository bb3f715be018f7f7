#include "runtime/errors.hpp"

#include <sycl/detail/texels.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <optional>

namespace sycl::detail {

using ::falx::runtime::fail;

namespace {

/// A normalised channel maps its whole range to 0 to 1.
template <class Stored, bool Normalised = false> struct channel {
  static constexpr std::size_t bytes = sizeof(Stored);

  static double load(const std::byte* from) {
    Stored value;
    std::memcpy(&value, from, bytes);
    return Normalised ? static_cast<double>(value) /
                            static_cast<double>(std::numeric_limits<Stored>::max())
                      : value;
  }

  static void store(std::byte* to, double number) {
    if constexpr (std::is_integral_v<Stored>) {
      constexpr double most = std::numeric_limits<Stored>::max();
      constexpr double least = std::numeric_limits<Stored>::min();
      number = std::isnan(number)
                   ? 0
                   : std::clamp(std::nearbyint(Normalised ? number * most : number), least, most);
    }
    const auto value = static_cast<Stored>(number);
    std::memcpy(to, &value, bytes);
  }
};

struct codec {
  template <class Channel>
  constexpr codec(Channel) : bytes(Channel::bytes), load(Channel::load), store(Channel::store) {}

  std::size_t bytes;
  double (*load)(const std::byte*);
  void (*store)(std::byte*, double);
};

const codec& codec_of(image_format format) {
  static constexpr codec in_order_of_formats[] = {
      channel<std::uint8_t, true>(), channel<std::uint16_t, true>(),
      channel<std::int8_t>(),        channel<std::int16_t>(),
      channel<std::int32_t>(),       channel<std::uint8_t>(),
      channel<std::uint16_t>(),      channel<std::uint32_t>(),
      channel<_Float16>(),           channel<float>(),
      channel<std::uint8_t, true>()};
  return in_order_of_formats[static_cast<int>(format)];
}

std::size_t channel_offset(image_format format, int channel) {
  const bool swapped = format == image_format::b8g8r8a8_unorm && channel % 2 == 0;
  return (swapped ? 2 - channel : channel) * codec_of(format).bytes;
}

std::optional<std::size_t> texel_offset(const image_layout& layout, const double* at) {
  std::size_t offset = 0;
  for (int d = 0; d < layout.dimensions; ++d) {
    if (!(at[d] >= 0 && at[d] < layout.size[d])) return std::nullopt;
    offset += static_cast<std::size_t>(at[d]) * layout.stride[d];
  }
  return offset;
}

/// Where a whole coordinate lands in a dimension of `size`.
double addressed(double index, double size, addressing_mode mode) {
  const auto wrapped = [&](double period) { return index - std::floor(index / period) * period; };
  switch (mode) {
  case addressing_mode::repeat: return wrapped(size);
  case addressing_mode::mirrored_repeat:
    return std::min(wrapped(2 * size), 2 * size - 1 - wrapped(2 * size));
  case addressing_mode::clamp_to_edge: return std::max(0.0, std::min(index, size - 1));
  default: return index;
  }
}

} // namespace

std::size_t bytes_of_rows(std::size_t count, std::size_t pitch) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, pitch, &bytes))
    fail(errc::memory_allocation, "the size of the image overflows");
  return bytes;
}

void check_texels(const std::size_t* size, image_channel_type type, std::size_t row_pitch,
                  std::size_t slice_pitch) {
  const std::size_t bytes = channel_bytes(type);
  if (bytes == 0)
    fail(errc::feature_not_supported, "only SYCL 1.2.1's images have packed channel types");
  if (const std::size_t longest = *std::max_element(size, size + 3); longest > longest_image_side)
    fail(errc::invalid, "the image has a side of ", longest, "; the limit is ", longest_image_side);
  if (row_pitch % bytes != 0 || slice_pitch % bytes != 0)
    fail(errc::invalid, "in a kernel, this image's pitches must be multiples of ", bytes);
}

image_layout::image_layout(image_format texel_format, int dimension_count, const std::size_t* sizes,
                           const std::size_t* pitches)
    : format(texel_format), dimensions(dimension_count) {
  std::copy_n(sizes, dimensions, size);
  stride[0] = 4 * codec_of(format).bytes;
  for (int d = 0; d < 3; ++d) {
    stride[d + 1] = bytes_of_rows(size[d], stride[d]);
    if (!pitches || d + 1 >= dimensions || pitches[d] == 0) continue;
    if (pitches[d] < stride[d + 1])
      fail(errc::invalid, "the image needs a pitch of at least ", stride[d + 1], " bytes, not ",
           pitches[d]);
    stride[d + 1] = pitches[d];
  }
}

texel image_layout::read(const void* image, const double* at) const noexcept {
  texel color{};
  if (const auto offset = texel_offset(*this, at))
    for (int i = 0; i < 4; ++i)
      color.channels[i] = codec_of(format).load(static_cast<const std::byte*>(image) + *offset +
                                                channel_offset(format, i));
  return color;
}

void image_layout::write(void* image, const double* at, const texel& color) const noexcept {
  if (const auto offset = texel_offset(*this, at))
    for (int i = 0; i < 4; ++i)
      codec_of(format).store(static_cast<std::byte*>(image) + *offset + channel_offset(format, i),
                             color.channels[i]);
}

texel image_layout::sample(const void* image, const image_sampler& sampler,
                           const double* at) const noexcept {
  const bool linear = sampler.filtering == filtering_mode::linear;
  texel sum{};
  for (int corner = 0; corner < (linear ? 1 << dimensions : 1); ++corner) {
    double weight = 1;
    double index[3] = {};
    for (int d = 0; d < dimensions; ++d) {
      const double extent = size[d];
      const double place =
          at[d] * (sampler.coordinate == coordinate_normalization_mode::normalized ? extent : 1) -
          (linear ? 0.5 : 0);
      const double below = std::floor(place);
      const bool above = (corner >> d & 1) != 0;
      if (linear) weight *= above ? place - below : 1 - (place - below);
      index[d] = addressed(below + above, extent, sampler.addressing);
    }
    const texel part = read(image, index);
    for (int i = 0; i < 4 && weight != 0; ++i) sum.channels[i] += weight * part.channels[i];
  }
  return sum;
}

} // namespace sycl::detail
