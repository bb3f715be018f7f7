// The core of sycl_ext_oneapi_bindless_images: images of one level, which kernels name by a handle.
#pragma once

#include <sycl/detail/texels.hpp>
#include <sycl/queue.hpp>
#include <sycl/usm.hpp>

#include <memory>

namespace sycl::ext::oneapi::experimental {

enum class image_type : unsigned { standard };

struct image_descriptor {
  image_descriptor() = default;
  image_descriptor(range<1> extent, unsigned channels, image_channel_type kind,
                   image_type = image_type::standard)
      : width(extent[0]), num_channels(channels), channel_type(kind) {}
  image_descriptor(range<2> extent, unsigned channels, image_channel_type kind,
                   image_type = image_type::standard)
      : width(extent[0]), height(extent[1]), num_channels(channels), channel_type(kind) {}
  image_descriptor(range<3> extent, unsigned channels, image_channel_type kind,
                   image_type = image_type::standard)
      : width(extent[0]), height(extent[1]), depth(extent[2]), num_channels(channels),
        channel_type(kind) {}

  void verify() const {
    if (width == 0 || num_channels == 0 || num_channels > 4)
      sycl::detail::throw_exception(errc::invalid, "an image needs a width, and 1 to 4 channels");
    const std::size_t sides[] = {width, height, depth};
    sycl::detail::check_texels(sides, channel_type, 0, 0);
  }

  /// The sides that the image lacks are 0.
  std::size_t width = 0;
  std::size_t height = 0;
  std::size_t depth = 0;
  unsigned num_channels = 4;
  image_channel_type channel_type = image_channel_type::fp32;
  image_type type = image_type::standard;
};

struct bindless_image_sampler {
  bindless_image_sampler() = default;
  bindless_image_sampler(const addressing_mode modes[3], coordinate_normalization_mode coordinates,
                         filtering_mode filter)
      : addressing{modes[0], modes[1], modes[2]}, coordinate(coordinates), filtering(filter) {}
  bindless_image_sampler(addressing_mode mode, coordinate_normalization_mode coordinates,
                         filtering_mode filter)
      : addressing{mode, mode, mode}, coordinate(coordinates), filtering(filter) {}

  addressing_mode addressing[3] = {addressing_mode::none, addressing_mode::none,
                                   addressing_mode::none};
  coordinate_normalization_mode coordinate = coordinate_normalization_mode::unnormalized;
  filtering_mode filtering = filtering_mode::nearest;
};

/// Device memory, with rows and slices end to end.
struct image_mem_handle {
  using raw_handle_type = std::uintptr_t;
  raw_handle_type raw_handle = 0;
};

/// A handle holds its image's whole description, so that the JIT can compile that in.
struct unsampled_image_handle {
  using raw_image_handle_type = std::uint64_t;

  /// Tells handles apart, and no more.
  raw_image_handle_type raw_handle = 0;
  unsigned char* texels = nullptr;
  sycl::detail::texel_grid<3> grid{};
};

struct sampled_image_handle {
  using raw_image_handle_type = std::uint64_t;

  raw_image_handle_type raw_handle = 0;
  const unsigned char* texels = nullptr;
  sycl::detail::texel_grid<3> grid{};
  bindless_image_sampler sampler;
};

} // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

using ext::oneapi::experimental::image_descriptor;
using ext::oneapi::experimental::image_mem_handle;

/// Never 0.
FALX_API std::uint64_t new_image_serial() noexcept;

inline std::size_t texel_bytes(const image_descriptor& image) {
  return image.num_channels * channel_bytes(image.channel_type);
}

/// Sides of 0 count as 1.
inline range<3> sides_of(range<3> extent) {
  for (int d = 0; d < 3; ++d) extent[d] += extent[d] == 0;
  return extent;
}
inline range<3> sides_of(const image_descriptor& image) {
  return sides_of(range<3>(image.width, image.height, image.depth));
}

inline texel_grid<3> grid_of(const image_descriptor& image, std::size_t pitch = 0) {
  image.verify();
  range<3> sides = sides_of(image);
  const std::size_t packed = image.width * texel_bytes(image);
  if (pitch == 0 || image.height == 0) pitch = packed;
  if (pitch < packed) throw_exception(errc::invalid, "the image's pitch is shorter than its rows");
  check_texels(&sides[0], image.channel_type, pitch, 0);
  const auto side = [&](int d) { return static_cast<int>(sides[d]); };
  return {{side(0), side(1), side(2)},
          static_cast<int>(image.num_channels),
          image.channel_type,
          false,
          pitch,
          bytes_of_rows(sides[1], pitch)};
}

/// The same for a kernel that gives `Coordinates`.
template <class Coordinates> auto grid_for(const texel_grid<3>& whole) noexcept {
  constexpr int dimensions = lane_count<Coordinates> == 0   ? 1
                             : lane_count<Coordinates> == 2 ? 2
                                                            : 3;
  return texel_grid<dimensions>{{whole.size[0], whole.size[1], whole.size[2]},
                                whole.channels,
                                whole.type,
                                false,
                                whole.row_pitch,
                                whole.slice_pitch};
}

template <class T>
inline constexpr bool is_color =
    lane_count<T> != 0 || std::is_arithmetic_v<T> || is_narrow_float<T>;

/// `Data` is read as a `Hint` of the same size, unless it is a number or a vec.
template <class Data, class Hint> using color_for = std::conditional_t<is_color<Data>, Data, Hint>;

template <class Data, class Hint, class T> Data as_data(const vec<T, 4>& color) noexcept {
  return __builtin_bit_cast(Data, first_of<color_for<Data, Hint>>(color));
}

/// One side of a copy.
struct image_region {
  unsigned char* start;
  std::size_t row_pitch;
  std::size_t slice_pitch;

  image_region(const void* memory, const image_descriptor& image, range<3> whole, range<3> offset,
               range<3> extent, std::size_t pitch = 0)
      : start(static_cast<unsigned char*>(const_cast<void*>(memory))),
        row_pitch(pitch != 0 ? pitch : whole[0] * texel_bytes(image)),
        slice_pitch(row_pitch * sides_of(whole)[1]) {
    for (int d = 0; d < 3; ++d)
      if (offset[d] + sides_of(extent)[d] > sides_of(whole)[d])
        throw_exception(errc::invalid, "the region to copy reaches beyond the image");
    start += offset[0] * texel_bytes(image) + offset[1] * row_pitch + offset[2] * slice_pitch;
  }
};

inline void copy_region(handler& group, const image_region& from, const image_region& to,
                        const image_descriptor& image, range<3> extent) {
  extent = sides_of(extent);
  for (const image_region& side : {from, to})
    if (extent[2] > 1 && side.slice_pitch != extent[1] * side.row_pitch)
      throw_exception(errc::feature_not_supported,
                      "a copy of several slices must take all of their rows; copy each in turn");
  group.ext_oneapi_memcpy2d(to.start, to.row_pitch, from.start, from.row_pitch,
                            extent[0] * texel_bytes(image), extent[1] * extent[2]);
}

inline void* memory_of(image_mem_handle memory) {
  return reinterpret_cast<void*>(memory.raw_handle);
}

/// The forms of handler::ext_oneapi_copy.
struct image_copies {
  static void run(handler& group, const void* from, image_mem_handle to,
                  const image_descriptor& image) {
    group.memcpy(memory_of(to), from, sides_of(image).size() * texel_bytes(image));
  }
  static void run(handler& group, image_mem_handle from, void* to, const image_descriptor& image) {
    group.memcpy(to, memory_of(from), sides_of(image).size() * texel_bytes(image));
  }
  static void run(handler& group, image_mem_handle from, const image_descriptor& image,
                  image_mem_handle to, const image_descriptor& other) {
    if (sides_of(image) != sides_of(other) || texel_bytes(image) != texel_bytes(other))
      throw_exception(errc::invalid, "the two images differ in size");
    run(group, from, memory_of(to), image);
  }
  static void run(handler& group, const void* from, range<3> from_offset, range<3> from_whole,
                  image_mem_handle to, range<3> to_offset, const image_descriptor& image,
                  range<3> extent) {
    copy_region(group, {from, image, from_whole, from_offset, extent},
                {memory_of(to), image, sides_of(image), to_offset, extent}, image, extent);
  }
  static void run(handler& group, image_mem_handle from, range<3> from_offset,
                  const image_descriptor& image, void* to, range<3> to_offset, range<3> to_whole,
                  range<3> extent) {
    copy_region(group, {memory_of(from), image, sides_of(image), from_offset, extent},
                {to, image, to_whole, to_offset, extent}, image, extent);
  }
};

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

// Each function takes a queue, or a device and a context, as `where`.

template <class... Where>
image_mem_handle alloc_image_mem(const image_descriptor& image, const Where&... where) {
  const auto grid = sycl::detail::grid_of(image);
  void* memory =
      malloc_device(sycl::detail::bytes_of_rows(grid.size[2], grid.slice_pitch), where...);
  if (!memory)
    sycl::detail::throw_exception(errc::memory_allocation, "there is no room for the image");
  return {reinterpret_cast<std::uintptr_t>(memory)};
}

inline void free_image_mem(image_mem_handle memory, image_type, const device&,
                           const context& owner) {
  sycl::free(sycl::detail::memory_of(memory), owner);
}
inline void free_image_mem(image_mem_handle memory, image_type, const queue& owner) {
  sycl::free(sycl::detail::memory_of(memory), owner);
}

template <class... Where>
void* pitched_alloc_device(std::size_t* pitch, std::size_t row_bytes, std::size_t height, unsigned,
                           const Where&... where) {
  constexpr std::size_t line = 128;
  *pitch = (row_bytes + line - 1) / line * line;
  void* memory = malloc_device(sycl::detail::bytes_of_rows(height, *pitch), where...);
  if (!memory)
    sycl::detail::throw_exception(errc::memory_allocation, "there is no room for the image");
  return memory;
}
template <class... Where>
void* pitched_alloc_device(std::size_t* pitch, const image_descriptor& image,
                           const Where&... where) {
  const range<3> sides = sycl::detail::sides_of(image);
  return pitched_alloc_device(pitch, image.width * sycl::detail::texel_bytes(image),
                              sides[1] * sides[2], 0U, where...);
}

/// Owns an image's memory, with its copies.
class image_mem {
public:
  image_mem() = default;
  image_mem(const image_descriptor& image, const device& on, const context& owner)
      : state_(new state{image, on, owner, alloc_image_mem(image, on, owner)}) {}
  image_mem(const image_descriptor& image, const queue& on)
      : image_mem(image, on.get_device(), on.get_context()) {}

  image_mem_handle get_handle() const { return state_->memory; }
  const image_descriptor& get_descriptor() const { return state_->image; }
  device get_device() const { return state_->on; }
  context get_context() const { return state_->owner; }
  range<3> get_range() const {
    return {state_->image.width, state_->image.height, state_->image.depth};
  }
  image_channel_type get_channel_type() const { return state_->image.channel_type; }
  unsigned get_num_channels() const { return state_->image.num_channels; }
  image_type get_type() const { return state_->image.type; }

  bool operator==(const image_mem& other) const { return state_ == other.state_; }
  bool operator!=(const image_mem& other) const { return state_ != other.state_; }

private:
  struct state {
    ~state() { free_image_mem(memory, image.type, on, owner); }

    image_descriptor image;
    device on;
    context owner;
    image_mem_handle memory;
  };

  std::shared_ptr<const state> state_;
};

template <class... Where>
unsampled_image_handle create_image(image_mem_handle memory, const image_descriptor& image,
                                    const Where&...) {
  return {sycl::detail::new_image_serial(),
          static_cast<unsigned char*>(sycl::detail::memory_of(memory)),
          sycl::detail::grid_of(image)};
}
template <class... Where>
sampled_image_handle create_image(const void* memory, std::size_t pitch,
                                  const bindless_image_sampler& sampler,
                                  const image_descriptor& image, const Where&...) {
  return {sycl::detail::new_image_serial(), static_cast<const unsigned char*>(memory),
          sycl::detail::grid_of(image, pitch), sampler};
}
template <class... Where>
sampled_image_handle create_image(image_mem_handle memory, const bindless_image_sampler& sampler,
                                  const image_descriptor& image, const Where&...) {
  return create_image(sycl::detail::memory_of(memory), 0, sampler, image);
}
template <class... Rest> auto create_image(const image_mem& memory, const Rest&... rest) {
  return create_image(memory.get_handle(), rest...);
}

/// A handle owns nothing.
template <class... Where>
void destroy_image_handle(unsampled_image_handle& image, const Where&...) {
  image = {};
}
template <class... Where> void destroy_image_handle(sampled_image_handle& image, const Where&...) {
  image = {};
}

template <class Data, class Hint = Data, class Handle, class Coordinates>
Data fetch_image(const Handle& image, const Coordinates& where) noexcept {
  using namespace sycl::detail;
  using channel = channel_of<number_of<color_for<Data, Hint>>>;
  return as_data<Data, Hint>(grid_for<Coordinates>(image.grid)
                                 .template read<channel>(image.texels, &four_of<int>(where)[0]));
}

template <class Data, class Hint = Data, class Coordinates>
Data sample_image(const sampled_image_handle& image, const Coordinates& where) noexcept {
  using namespace sycl::detail;
  using channel = channel_of<number_of<color_for<Data, Hint>>>;
  const bindless_image_sampler& sampler = image.sampler;
  return as_data<Data, Hint>(
      grid_for<Coordinates>(image.grid)
          .template sample<channel>(image.texels, &four_of<float>(where)[0], sampler.addressing,
                                    sampler.coordinate == coordinate_normalization_mode::normalized,
                                    sampler.filtering == filtering_mode::linear));
}

template <class Data, class Coordinates>
void write_image(const unsampled_image_handle& image, const Coordinates& where,
                 const Data& color) noexcept {
  using namespace sycl::detail;
  static_assert(is_color<Data>, "Falx writes only numbers and vecs to an image");
  grid_for<Coordinates>(image.grid)
      .write(image.texels, &four_of<int>(where)[0], four_of<channel_of<number_of<Data>>>(color));
}

} // namespace sycl::ext::oneapi::experimental
