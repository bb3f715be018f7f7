// SYCL 1.2.1's image and sampler, which DPC++ keeps. Only -fsycl brings them, since programs that
// say "using namespace sycl" may have their own things of these names.
#pragma once

#include <sycl/dpcpp/legacy_texels.hpp>
#include <sycl/image.hpp>
#include <sycl/is_device_copyable.hpp>

namespace sycl {

class sampler {
public:
  sampler(coordinate_normalization_mode coordinates, addressing_mode addressing,
          filtering_mode filtering, const property_list& properties = {})
      : modes_{addressing, coordinates, filtering}, properties_(properties) {}

  addressing_mode get_addressing_mode() const { return modes_.addressing; }
  filtering_mode get_filtering_mode() const { return modes_.filtering; }
  coordinate_normalization_mode get_coordinate_normalization_mode() const {
    return modes_.coordinate;
  }

  template <class Property> bool has_property() const noexcept {
    return properties_.has_property<Property>();
  }
  template <class Property> Property get_property() const {
    return properties_.get_property<Property>();
  }

  /// Samplers are values: two with the same modes are equal.
  friend std::size_t hash_of(const sampler& each) {
    return static_cast<std::size_t>(each.modes_.addressing) << 2 |
           static_cast<std::size_t>(each.modes_.coordinate) << 1 |
           static_cast<std::size_t>(each.modes_.filtering);
  }
  friend bool operator==(const sampler& a, const sampler& b) { return hash_of(a) == hash_of(b); }
  friend bool operator!=(const sampler& a, const sampler& b) { return !(a == b); }

private:
  image_sampler modes_;
  property_list properties_;
};

template <> struct is_device_copyable<sampler> : std::true_type {};

template <int Dimensions = 1, class AllocatorT = image_allocator> class image {
  using pitches = range<Dimensions == 3 ? 2 : 1>;
  using texels = detail::legacy_texels<Dimensions>;

public:
  // After the range come any of a pitch, an allocator and properties, in that order. The allocator
  // is only kept.
  template <class... Rest>
  image(image_channel_order order, image_channel_type type, const range<Dimensions>& extent,
        const Rest&... rest)
      : image(std::shared_ptr<void>(), order, type, extent, rest...) {}
  /// `Void` is const if the program's memory is not to be written back.
  template <class Void, class... Rest>
  image(Void* host, image_channel_order order, image_channel_type type,
        const range<Dimensions>& extent, const Rest&... rest)
      : image(std::shared_ptr<Void>(std::shared_ptr<Void>(), host), order, type, extent, rest...) {}
  template <class Void, class... Rest>
  image(const std::shared_ptr<Void>& host, image_channel_order order, image_channel_type type,
        const range<Dimensions>& extent, const Rest&... rest)
      : options_(rest...), texels_(texels_of(order, type, extent, options_.pitch)),
        bytes_(bytes_at(host)) {}
  /// For properties in braces.
  template <class Host>
  image(const Host& host, image_channel_order order, image_channel_type type,
        const range<Dimensions>& extent, property_list&& properties)
      : image(host, order, type, extent, properties) {}

  range<Dimensions> get_range() const { return range_of(texels_); }
  pitches get_pitch() const {
    pitches pitch;
    pitch[0] = texels_.grid.row_pitch;
    if constexpr (Dimensions == 3) pitch[1] = texels_.grid.slice_pitch;
    return pitch;
  }
  std::size_t size() const { return get_range().size(); }
  std::size_t get_count() const { return size(); }
  std::size_t byte_size() const { return bytes_.size(); }
  std::size_t get_size() const { return byte_size(); }
  image_channel_order getChannelOrder() const { return texels_.order; }
  image_channel_type getChannelType() const { return texels_.type; }
  AllocatorT get_allocator() const { return options_.allocator; }

  template <class Property> bool has_property() const noexcept {
    return options_.properties.template has_property<Property>();
  }
  template <class Property> Property get_property() const {
    return options_.properties.template get_property<Property>();
  }

  template <class DataT, access_mode Mode> auto get_access(handler& group) {
    return accessor<DataT, Dimensions, Mode, target::image>(*this, group);
  }
  template <class DataT, access_mode Mode> auto get_access() {
    return accessor<DataT, Dimensions, Mode, target::host_image>(*this);
  }

  void set_final_data(void* destination = nullptr) {
    bytes_.set_final_data(static_cast<unsigned char*>(destination));
  }
  void set_write_back(bool enabled = true) { bytes_.set_write_back(enabled); }

  friend bool operator==(const image& a, const image& b) { return a.bytes_ == b.bytes_; }
  friend bool operator!=(const image& a, const image& b) { return !(a == b); }
  friend std::size_t hash_of(const image& each) { return impl_of(each.bytes_).hash(); }

  /// What an accessor of either target is.
  template <class Color, access_mode Mode, target Target> class view {
    using channel = detail::channel_of<detail::element_t<Color>>;

  public:
    template <class Other, class... Group>
    view(image<Dimensions, Other>& source, Group&... group)
        : bytes_(source.bytes_, group...), texels_(source.texels_) {}

    std::size_t size() const { return get_range().size(); }
    std::size_t get_count() const { return size(); }
    range<Dimensions> get_range() const { return range_of(texels_); }

    template <class Coordinates> Color read(const Coordinates& where) const {
      return detail::first_of<Color>(fetch(&detail::four_of<int>(where)[0]));
    }
    template <class Coordinates> Color read(const Coordinates& where, const sampler& how) const {
      return detail::first_of<Color>(texels_.grid.template sample_by<channel>(
          [&](const int* at) { return fetch(at); }, &detail::four_of<float>(where)[0],
          image_sampler{how.get_addressing_mode(), how.get_coordinate_normalization_mode(),
                        how.get_filtering_mode()}));
    }
    template <class Coordinates> void write(const Coordinates& where, const Color& color) const {
      texels_.write(bytes_.begin(), &detail::four_of<int>(where)[0],
                    detail::four_of<channel>(color));
    }

  private:
    vec<channel, 4> fetch(const int* at) const {
      return texels_.template read<channel>(bytes_.begin(), at);
    }

    accessor<unsigned char, 1, Mode, Target> bytes_;
    texels texels_;
  };

private:
  template <int, class> friend class image;

  struct options {
    template <class... Given> explicit options(const Given&... given) { (take(given), ...); }

    void take(const pitches& given) { pitch = given; }
    void take(const AllocatorT& given) { allocator = given; }
    void take(const property_list& given) { properties = given; }

    pitches pitch;
    AllocatorT allocator;
    property_list properties;
  };

  static range<Dimensions> range_of(const texels& all) {
    range<Dimensions> extent;
    for (int d = 0; d < Dimensions; ++d) extent[d] = all.grid.size[d];
    return extent;
  }

  static texels texels_of(image_channel_order order, image_channel_type type,
                          range<Dimensions> extent, const pitches& pitch) {
    std::size_t sides[] = {1, 1, 1};
    for (int d = 0; d < Dimensions; ++d) sides[d] = extent[d];
    return {order, type, sides, pitch[0], Dimensions == 3 ? pitch[pitches::dimensions - 1] : 0};
  }

  template <class Void> buffer<unsigned char> bytes_at(const std::shared_ptr<Void>& host) const {
    const range<1> count = detail::bytes_of_rows(texels_.grid.size[2], texels_.grid.slice_pitch);
    if constexpr (std::is_const_v<Void>)
      return {reinterpret_cast<const unsigned char*>(host.get()), count};
    else
      return {std::reinterpret_pointer_cast<unsigned char>(host), count};
  }

  options options_;
  texels texels_;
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

template <> struct std::hash<sycl::sampler> : sycl::detail::image_hash {};
template <int Dimensions, class AllocatorT>
struct std::hash<sycl::image<Dimensions, AllocatorT>> : sycl::detail::image_hash {};
