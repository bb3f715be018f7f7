// SYCL 1.2.1's image and sampler, which DPC++ keeps. Only -fsycl brings them, since programs that
// say "using namespace sycl" may have their own things of these names.
#pragma once

#include <sycl/buffer.hpp>
#include <sycl/image_accessor.hpp>

namespace sycl {

// clang-format off
enum class image_channel_order : int {
  a, r, rx, rg, rgx, ra, rgb, rgbx, rgba, argb, bgra, intensity, luminance, abgr
};
// clang-format on

class sampler {
public:
  sampler(coordinate_normalization_mode coordinates, addressing_mode addressing,
          filtering_mode filtering, const property_list& = {})
      : modes_{addressing, coordinates, filtering} {}

  addressing_mode get_addressing_mode() const { return modes_.addressing; }
  filtering_mode get_filtering_mode() const { return modes_.filtering; }
  coordinate_normalization_mode get_coordinate_normalization_mode() const {
    return modes_.coordinate;
  }

private:
  image_sampler modes_;
};

template <int Dimensions = 1, class AllocatorT = image_allocator> class image {
  using pitches = range<Dimensions == 3 ? 2 : 1>;

public:
  image(image_channel_order order, image_channel_type type, const range<Dimensions>& extent,
        const property_list& = {})
      : grid_(grid_of(order, type, extent, nullptr)), order_(order), bytes_(byte_count()) {}
  /// `Void` is const if the program's memory is not to be written back.
  template <class Void>
  image(Void* host, image_channel_order order, image_channel_type type,
        const range<Dimensions>& extent, const property_list& = {})
      : grid_(grid_of(order, type, extent, nullptr)), order_(order),
        bytes_(as_bytes(host), byte_count()) {}
  template <class Void>
  image(Void* host, image_channel_order order, image_channel_type type,
        const range<Dimensions>& extent, const pitches& pitch, const property_list& = {})
      : grid_(grid_of(order, type, extent, &pitch)), order_(order),
        bytes_(as_bytes(host), byte_count()) {}

  range<Dimensions> get_range() const {
    range<Dimensions> extent;
    for (int d = 0; d < Dimensions; ++d) extent[d] = grid_.size[d];
    return extent;
  }
  pitches get_pitch() const {
    pitches pitch;
    pitch[0] = grid_.row_pitch;
    if constexpr (Dimensions == 3) pitch[1] = grid_.slice_pitch;
    return pitch;
  }
  std::size_t size() const { return get_range().size(); }
  std::size_t get_count() const { return size(); }
  std::size_t get_size() const { return bytes_.size(); }
  image_channel_order getChannelOrder() const { return order_; }
  image_channel_type getChannelType() const { return grid_.type; }

  template <class DataT, access_mode Mode> auto get_access(handler& group) {
    return accessor<DataT, Dimensions, Mode, target::image>(*this, group);
  }
  template <class DataT, access_mode Mode> auto get_access() {
    return accessor<DataT, Dimensions, Mode, target::host_image>(*this);
  }

  void set_final_data(void* destination = nullptr) { bytes_.set_final_data(as_bytes(destination)); }
  void set_write_back(bool enabled = true) { bytes_.set_write_back(enabled); }

  friend bool operator==(const image& a, const image& b) { return a.bytes_ == b.bytes_; }
  friend bool operator!=(const image& a, const image& b) { return !(a == b); }

  /// What an accessor of either target is.
  template <class Color, access_mode Mode, target Target> class view {
    using channel = detail::channel_of<detail::element_t<Color>>;

  public:
    template <class Other, class... Group>
    view(image<Dimensions, Other>& source, Group&... group)
        : bytes_(source.bytes_, group...), grid_(source.grid_) {}

    std::size_t size() const { return get_range().size(); }
    std::size_t get_count() const { return size(); }
    range<Dimensions> get_range() const {
      range<Dimensions> extent;
      for (int d = 0; d < Dimensions; ++d) extent[d] = grid_.size[d];
      return extent;
    }

    template <class Coordinates> Color read(const Coordinates& where) const {
      return detail::first_of<Color>(
          grid_.template read<channel>(bytes_.begin(), &detail::four_of<int>(where)[0]));
    }
    template <class Coordinates> Color read(const Coordinates& where, const sampler& how) const {
      const addressing_mode mode = how.get_addressing_mode(), modes[] = {mode, mode, mode};
      return detail::first_of<Color>(grid_.template sample<channel>(
          bytes_.begin(), &detail::four_of<float>(where)[0], modes,
          how.get_coordinate_normalization_mode() == coordinate_normalization_mode::normalized,
          how.get_filtering_mode() == filtering_mode::linear));
    }
    template <class Coordinates> void write(const Coordinates& where, const Color& color) const {
      grid_.write(bytes_.begin(), &detail::four_of<int>(where)[0], detail::four_of<channel>(color));
    }

  private:
    accessor<unsigned char, 1, Mode, Target> bytes_;
    detail::texel_grid<Dimensions> grid_;
  };

private:
  template <int, class> friend class image;

  static unsigned char* as_bytes(void* host) { return static_cast<unsigned char*>(host); }
  static const unsigned char* as_bytes(const void* host) {
    return static_cast<const unsigned char*>(host);
  }

  static detail::texel_grid<Dimensions> grid_of(image_channel_order order, image_channel_type type,
                                                range<Dimensions> extent, const pitches* pitch) {
    using is = image_channel_order;
    const int channels = order == is::r ? 1 : order == is::rg ? 2 : 4;
    if (channels == 4 && order != is::rgba && order != is::bgra)
      detail::throw_exception(errc::feature_not_supported,
                              "Falx has only the channel orders r, rg, rgba and bgra");
    std::size_t sides[] = {1, 1, 1};
    for (int d = 0; d < Dimensions; ++d) sides[d] = extent[d];
    const std::size_t packed = sides[0] * channels * detail::channel_bytes(type);
    const std::size_t row = pitch && (*pitch)[0] != 0 ? (*pitch)[0] : packed;
    const std::size_t rows = detail::bytes_of_rows(sides[1], row);
    const std::size_t given = pitch && Dimensions == 3 ? (*pitch)[pitches::dimensions - 1] : 0;
    const std::size_t slice = given != 0 ? given : rows;
    detail::check_texels(sides, type, row, slice);
    if (row < packed || slice < rows)
      detail::throw_exception(errc::invalid, "a pitch of the image is too short");
    const auto side = [&](int d) { return static_cast<int>(sides[d]); };
    return {{side(0), side(1), side(2)}, channels, type, order == is::bgra, row, slice};
  }

  range<1> byte_count() const { return detail::bytes_of_rows(grid_.size[2], grid_.slice_pitch); }

  detail::texel_grid<Dimensions> grid_;
  image_channel_order order_;
  buffer<unsigned char> bytes_;
};

template <class DataT, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder>
class accessor<DataT, Dimensions, Mode, target::image, IsPlaceholder>
    : public image<Dimensions>::template view<DataT, Mode, target::device> {
public:
  template <class AllocatorT>
  accessor(image<Dimensions, AllocatorT>& source, handler& group) : accessor::view(source, group) {}
};

template <class DataT, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder>
class accessor<DataT, Dimensions, Mode, target::host_image, IsPlaceholder>
    : public image<Dimensions>::template view<DataT, Mode, target::host_buffer> {
public:
  template <class AllocatorT>
  accessor(image<Dimensions, AllocatorT>& source) : accessor::view(source) {}
};

} // namespace sycl
