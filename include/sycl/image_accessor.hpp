// Access to an image from a kernel, a host task or the host.
#pragma once

#include <sycl/accessor.hpp>
#include <sycl/detail/image_memory.hpp>

namespace sycl {

using image_allocator = buffer_allocator<unsigned char>;

template <int Dimensions = 1, class AllocatorT = image_allocator> class unsampled_image;
template <int Dimensions = 1, class AllocatorT = image_allocator> class sampled_image;

namespace detail {

/// `Color` is a vec of four. Coordinates are a number, or a vec of two or four.
template <class Color, int Dimensions, access_mode Mode, target Target> class texel_access {
public:
  using value_type = accessed_type<Color, Mode>;
  using reference = value_type&;
  using const_reference = const Color&;

  std::size_t size() const noexcept { return layout_.texels(); }

  template <class Property> bool has_property() const noexcept {
    return bytes_.template has_property<Property>();
  }
  template <class Property> Property get_property() const {
    return bytes_.template get_property<Property>();
  }

  friend bool operator==(const texel_access& a, const texel_access& b) {
    return a.bytes_ == b.bytes_;
  }
  friend bool operator!=(const texel_access& a, const texel_access& b) { return !(a == b); }
  friend std::size_t hash_of(const texel_access& access) {
    return buffer_view_hash()(access.bytes_);
  }

  template <class Coordinates>
  std::remove_const_t<Color> read(const Coordinates& where) const noexcept {
    static_assert(Mode != access_mode::write, "this image accessor can only write");
    if (__falx_is_device()) return first_of<std::remove_const_t<Color>>(read_on_device(where));
    const texel at = numbers_of(where);
    const texel found = sampled_ ? layout_.sample(bytes_.begin(), sampler_, at.channels)
                                 : layout_.read(bytes_.begin(), at.channels);
    std::remove_const_t<Color> color;
    for (int i = 0; i < 4; ++i)
      color[i] = static_cast<typename Color::element_type>(found.channels[i]);
    return color;
  }

  template <class Coordinates> void write(const Coordinates& where, const Color& color) const {
    static_assert(Mode != access_mode::read, "this image accessor can only read");
    if (__falx_is_device())
      grid_.write(bytes_.begin(), &four_of<int>(where)[0], four_of<channel>(color));
    else
      layout_.write(bytes_.begin(), numbers_of(where).channels, numbers_of(color));
  }

protected:
  /// `rest` is the handler, if any, and the properties.
  template <class Image, class... Rest>
  explicit texel_access(Image& image, Rest&... rest)
      : bytes_(image.bytes_, rest...), layout_(image.layout_), grid_(grid_of(layout_)),
        sampler_(image.sampler_), sampled_(image.sampled_) {}

  template <class Image> void use_texture_of(const Image& image, handler& group) {
    const image_request request{with_dimensions<3>(grid_), Dimensions, sampler_};
    if (Target == target::device) units_ = texture_of(image.bytes_, sized(request), group);
  }

private:
  using channel = channel_of<typename Color::element_type>;

  static texel_grid<Dimensions> grid_of(const image_layout& layout) {
    using kind = image_channel_type;
    constexpr kind in_order_of_formats[] = {
        kind::unorm_int8,   kind::unorm_int16,   kind::signed_int8,    kind::signed_int16,
        kind::signed_int32, kind::unsigned_int8, kind::unsigned_int16, kind::unsigned_int32,
        kind::fp16,         kind::fp32,          kind::unorm_int8};
    const kind type = in_order_of_formats[static_cast<int>(layout.format)];
    if (Target == target::device)
      check_texels(layout.size, type, layout.stride[1], layout.stride[2]);
    const auto side = [&](int d) { return static_cast<int>(layout.size[d]); };
    return {{side(0), side(1), side(2)},
            4,
            type,
            layout.format == image_format::b8g8r8a8_unorm,
            layout.stride[1],
            layout.stride[2]};
  }

  template <class Coordinates> auto read_on_device(const Coordinates& where) const noexcept {
    if constexpr (std::is_integral_v<number_of<Coordinates>>) {
      return grid_.template read<channel>(bytes_.begin(), &four_of<int>(where)[0]);
    } else {
      sampling how = sampler_;
      how.is_normalised &= sampled_;
      return grid_.template sample<channel>(bytes_.begin(), &four_of<float>(where)[0], how, units_);
    }
  }

  template <class Numbers> static texel numbers_of(const Numbers& numbers) {
    texel all{};
    if constexpr (std::is_arithmetic_v<Numbers>)
      all.channels[0] = numbers;
    else
      for (int i = 0; i < static_cast<int>(Numbers::size()); ++i)
        all.channels[i] = static_cast<double>(numbers[i]);
    return all;
  }

  accessor<accessed_type<unsigned char, Mode>, 1, Mode, Target> bytes_;
  image_layout layout_;
  texel_grid<Dimensions> grid_;
  texture_handles units_{};
  image_sampler sampler_;
  bool sampled_;
};

constexpr target buffer_target(image_target where) {
  return where == image_target::device ? target::device : target::host_task;
}

struct image_hash {
  template <class Access> std::size_t operator()(const Access& access) const {
    return hash_of(access);
  }
};

} // namespace detail

template <class DataT, int Dimensions, access_mode AccessMode,
          image_target AccessTarget = image_target::device>
class unsampled_image_accessor : public detail::texel_access<DataT, Dimensions, AccessMode,
                                                             detail::buffer_target(AccessTarget)> {
public:
  template <class AllocatorT>
  unsampled_image_accessor(unsampled_image<Dimensions, AllocatorT>& image, handler& group,
                           const property_list& properties = {})
      : unsampled_image_accessor::texel_access(image, group, properties) {}
};

template <class DataT, int Dimensions = 1,
          access_mode AccessMode = detail::default_access_mode<DataT>>
class host_unsampled_image_accessor
    : public detail::texel_access<DataT, Dimensions, AccessMode, target::host_buffer> {
public:
  template <class AllocatorT>
  host_unsampled_image_accessor(unsampled_image<Dimensions, AllocatorT>& image,
                                const property_list& properties = {})
      : host_unsampled_image_accessor::texel_access(image, properties) {}
};

template <class DataT, int Dimensions, image_target AccessTarget = image_target::device>
class sampled_image_accessor : public detail::texel_access<DataT, Dimensions, access_mode::read,
                                                           detail::buffer_target(AccessTarget)> {
public:
  template <class AllocatorT>
  sampled_image_accessor(sampled_image<Dimensions, AllocatorT>& image, handler& group,
                         const property_list& properties = {})
      : sampled_image_accessor::texel_access(image, group, properties) {
    this->use_texture_of(image, group);
  }
};

template <class DataT, int Dimensions>
class host_sampled_image_accessor
    : public detail::texel_access<DataT, Dimensions, access_mode::read, target::host_buffer> {
public:
  template <class AllocatorT>
  host_sampled_image_accessor(sampled_image<Dimensions, AllocatorT>& image,
                              const property_list& properties = {})
      : host_sampled_image_accessor::texel_access(image, properties) {}
};

template <class T, int Dimensions, access_mode Mode, image_target Target>
struct is_property_of<property::no_init, unsampled_image_accessor<T, Dimensions, Mode, Target>>
    : std::true_type {};
template <class T, int Dimensions, access_mode Mode>
struct is_property_of<property::no_init, host_unsampled_image_accessor<T, Dimensions, Mode>>
    : std::true_type {};

} // namespace sycl

template <class T, int Dimensions, sycl::access_mode Mode, sycl::image_target Target>
struct std::hash<sycl::unsampled_image_accessor<T, Dimensions, Mode, Target>>
    : sycl::detail::image_hash {};
template <class T, int Dimensions, sycl::access_mode Mode>
struct std::hash<sycl::host_unsampled_image_accessor<T, Dimensions, Mode>>
    : sycl::detail::image_hash {};
template <class T, int Dimensions, sycl::image_target Target>
struct std::hash<sycl::sampled_image_accessor<T, Dimensions, Target>> : sycl::detail::image_hash {};
template <class T, int Dimensions>
struct std::hash<sycl::host_sampled_image_accessor<T, Dimensions>> : sycl::detail::image_hash {};
