// The core of sycl_ext_oneapi_bindless_images: images of one level, which kernels name by a handle.
#pragma once

#include <sycl/detail/image_memory.hpp>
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
  sycl::detail::texture_handles units{};
  sycl::detail::texel_grid<3> grid{};
};

struct sampled_image_handle {
  using raw_image_handle_type = std::uint64_t;

  raw_image_handle_type raw_handle = 0;
  const unsigned char* texels = nullptr;
  sycl::detail::texture_handles units{};
  sycl::detail::texel_grid<3> grid{};
  sycl::detail::sampling how{};
};

} // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

using ext::oneapi::experimental::image_descriptor;
using ext::oneapi::experimental::image_mem_handle;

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

inline image_request request_for(const image_descriptor& image, const sampling& how = {},
                                 std::size_t pitch = 0) {
  image.verify();
  range<3> sides = sides_of(image);
  const std::size_t packed = image.width * texel_bytes(image);
  if (pitch == 0 || image.height == 0) pitch = packed;
  if (pitch < packed) throw_exception(errc::invalid, "the image's pitch is shorter than its rows");
  check_texels(&sides[0], image.channel_type, pitch, 0);
  const auto side = [&](int d) { return static_cast<int>(sides[d]); };
  const texel_grid<3> grid{{side(0), side(1), side(2)},
                           static_cast<int>(image.num_channels),
                           image.channel_type,
                           false,
                           pitch,
                           bytes_of_rows(sides[1], pitch)};
  return {grid, image.depth != 0 ? 3 : image.height != 0 ? 2 : 1, how};
}

/// A handle's grid, for a kernel that gives `Coordinates`.
template <class Coordinates> auto grid_for(const texel_grid<3>& whole) noexcept {
  constexpr int lanes = lane_count<Coordinates>;
  auto grid = with_dimensions<lanes == 0 ? 1 : lanes == 2 ? 2 : 3>(whole);
  grid.is_bgra = false;
  return grid;
}

template <class T>
inline constexpr bool is_color =
    lane_count<T> != 0 || std::is_arithmetic_v<T> || is_narrow_float<T>;

/// `Data` is read as a `Hint` of the same size, unless it is a number or a vec.
template <class Data, class Hint> using color_for = std::conditional_t<is_color<Data>, Data, Hint>;

template <class Data, class Hint, class T> Data as_data(const vec<T, 4>& color) noexcept {
  return __builtin_bit_cast(Data, first_of<color_for<Data, Hint>>(color));
}

inline image_memory* memory_of(image_mem_handle memory) {
  return reinterpret_cast<image_memory*>(memory.raw_handle);
}

/// The forms of handler::ext_oneapi_copy. `From` and `To` are addresses or image_mem_handles.
class image_copies {
public:
  template <class From, class To>
  static void run(handler& group, From from, To to, const image_descriptor& image,
                  std::size_t device_pitch = 0) {
    const range<3> whole = sides_of(image), start(0, 0, 0);
    copy(group, side(from, whole, start, device_pitch), side(to, whole, start, device_pitch), image,
         whole);
  }
  static void run(handler& group, image_mem_handle from, const image_descriptor& image,
                  image_mem_handle to, const image_descriptor& other) {
    if (sides_of(image) != sides_of(other) || texel_bytes(image) != texel_bytes(other))
      throw_exception(errc::invalid, "the two images differ in size");
    run(group, from, to, image);
  }
  static void run(handler& group, const void* from, range<3> from_offset, range<3> from_whole,
                  image_mem_handle to, range<3> to_offset, const image_descriptor& image,
                  range<3> extent) {
    copy(group, side(from, from_whole, from_offset), side(to, sides_of(image), to_offset), image,
         extent);
  }
  static void run(handler& group, image_mem_handle from, range<3> from_offset,
                  const image_descriptor& image, void* to, range<3> to_offset, range<3> to_whole,
                  range<3> extent) {
    copy(group, side(from, sides_of(image), from_offset), side(to, to_whole, to_offset), image,
         extent);
  }

private:
  static image_side side(const void* address, range<3> whole, range<3> offset,
                         std::size_t device_pitch = 0) {
    whole = sides_of(whole);
    return {nullptr,
            address,
            {whole[0], whole[1], whole[2]},
            {offset[0], offset[1], offset[2]},
            device_pitch};
  }
  static image_side side(image_mem_handle memory, range<3> whole, range<3> offset,
                         std::size_t = 0) {
    image_side found = side(nullptr, whole, offset);
    found.memory = memory_of(memory);
    return found;
  }

  static void copy(handler& group, const image_side& from, const image_side& to,
                   const image_descriptor& image, range<3> extent) {
    extent = sides_of(extent);
    copy_image(group,
               sized(image_copy{from, to, {extent[0], extent[1], extent[2]}, texel_bytes(image)}));
  }
};

/// The last parameters of most functions: a queue, or a device and a context.
struct image_home {
  image_home(const device& target, const context& in) : on(target), owner(in) {}
  image_home(const queue& both) : on(both.get_device()), owner(both.get_context()) {}

  device on;
  context owner;
};

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

// Each `where` makes an image_home.

template <class... Where>
image_mem_handle alloc_image_mem(const image_descriptor& image, const Where&... where) {
  using namespace sycl::detail;
  const image_home home(where...);
  return {reinterpret_cast<std::uintptr_t>(
      allocate_image(sized(request_for(image)), home.on, home.owner))};
}

template <class... Where>
void free_image_mem(image_mem_handle memory, image_type, const Where&...) {
  sycl::detail::free_image(sycl::detail::memory_of(memory));
}

template <class... Where>
void* pitched_alloc_device(std::size_t* pitch, std::size_t row_bytes, std::size_t height, unsigned,
                           const Where&... where) {
  // Texture units take no less.
  constexpr std::size_t line = 128, start = 512;
  *pitch = (row_bytes + line - 1) / line * line;
  void* memory = aligned_alloc_device(start, sycl::detail::bytes_of_rows(height, *pitch), where...);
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
  using namespace sycl::detail;
  const image_request request = request_for(image);
  const image_place place = open_image(memory_of(memory), sized(request), false);
  return {place.serial, place.texels, place.units, request.grid};
}
template <class... Where>
sampled_image_handle create_image(const void* memory, std::size_t pitch,
                                  const bindless_image_sampler& sampler,
                                  const image_descriptor& image, const Where&... where) {
  using namespace sycl::detail;
  const image_home home(where...);
  const image_request request =
      request_for(image, {sampler.addressing, sampler.coordinate, sampler.filtering}, pitch);
  const image_place place = open_image(memory, sized(request), home.on, home.owner);
  return {place.serial, place.texels, place.units, request.grid, request.how};
}
template <class... Where>
sampled_image_handle create_image(image_mem_handle memory, const bindless_image_sampler& sampler,
                                  const image_descriptor& image, const Where&...) {
  using namespace sycl::detail;
  const image_request request =
      request_for(image, {sampler.addressing, sampler.coordinate, sampler.filtering});
  const image_place place = open_image(memory_of(memory), sized(request), true);
  return {place.serial, place.texels, place.units, request.grid, request.how};
}
template <class... Rest> auto create_image(const image_mem& memory, const Rest&... rest) {
  return create_image(memory.get_handle(), rest...);
}

template <class... Where>
void destroy_image_handle(unsampled_image_handle& image, const Where&...) {
  image = {};
}
template <class... Where>
void destroy_image_handle(sampled_image_handle& image, const Where&... where) {
  const sycl::detail::image_home home(where...);
  if (image.units.form != 0) sycl::detail::close_texture(image.units.texture, home.on, home.owner);
  image = {};
}

template <class Data, class Hint = Data, class Handle, class Coordinates>
Data fetch_image(const Handle& image, const Coordinates& where) noexcept {
  using namespace sycl::detail;
  using channel = channel_of<number_of<color_for<Data, Hint>>>;
  return as_data<Data, Hint>(
      grid_for<Coordinates>(image.grid)
          .template read<channel>(image.texels, &four_of<int>(where)[0], image.units));
}

template <class Data, class Hint = Data, class Coordinates>
Data sample_image(const sampled_image_handle& image, const Coordinates& where) noexcept {
  using namespace sycl::detail;
  using channel = channel_of<number_of<color_for<Data, Hint>>>;
  return as_data<Data, Hint>(grid_for<Coordinates>(image.grid)
                                 .template sample<channel>(image.texels, &four_of<float>(where)[0],
                                                           image.how, image.units));
}

template <class Data, class Coordinates>
void write_image(const unsampled_image_handle& image, const Coordinates& where,
                 const Data& color) noexcept {
  using namespace sycl::detail;
  static_assert(is_color<Data>, "Falx writes only numbers and vecs to an image");
  grid_for<Coordinates>(image.grid)
      .write(image.texels, &four_of<int>(where)[0], four_of<channel_of<number_of<Data>>>(color),
             image.units);
}

} // namespace sycl::ext::oneapi::experimental
