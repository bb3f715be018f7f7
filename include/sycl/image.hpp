// Images: buffers of bytes with a texel format.
#pragma once

#include <sycl/image_accessor.hpp>

namespace sycl {

namespace property::image {
struct use_host_ptr : detail::property_base<detail::property_key::image_use_host_ptr> {};
struct use_mutex : detail::mutex_property<detail::property_key::image_use_mutex> {
  using mutex_property::mutex_property;
};
struct context_bound : detail::context_property<detail::property_key::image_context_bound> {
  using context_property::context_property;
};
} // namespace property::image

namespace detail {

/// `Byte` is const if the program's memory is only read.
template <int Dimensions, class AllocatorT, class Byte> class image_base {
  using byte_allocator =
      typename std::allocator_traits<AllocatorT>::template rebind_alloc<unsigned char>;

public:
  /// A row's bytes, then a slice's.
  using pitch_type =
      std::conditional_t<Dimensions == 1, unavailable<>, range<Dimensions == 3 ? 2 : 1>>;

  range<Dimensions> get_range() const {
    range<Dimensions> extent;
    for (int d = 0; d < Dimensions; ++d) extent[d] = layout_.size[d];
    return extent;
  }
  pitch_type get_pitch() const {
    pitch_type pitch;
    for (int d = 1; d < Dimensions; ++d) pitch[d - 1] = layout_.stride[d];
    return pitch;
  }
  std::size_t size() const noexcept { return layout_.texels(); }
  std::size_t byte_size() const noexcept { return bytes_.size(); }
  AllocatorT get_allocator() const { return AllocatorT(bytes_.get_allocator()); }

  template <class Property> bool has_property() const noexcept {
    return properties_.has_property<Property>();
  }
  template <class Property> Property get_property() const {
    return properties_.get_property<Property>();
  }

  friend bool operator==(const image_base& a, const image_base& b) { return a.bytes_ == b.bytes_; }
  friend bool operator!=(const image_base& a, const image_base& b) { return !(a == b); }
  friend const buffer_base& bytes_of_image(const image_base& image) { return image.bytes_; }
  friend std::size_t hash_of(const image_base& image) { return impl_of(image.bytes_).hash(); }

protected:
  /// `sampler` is null for an unsampled image.
  image_base(const std::shared_ptr<Byte>& host, const image_layout& layout,
             const image_sampler* sampler, const AllocatorT& allocator,
             const property_list& properties)
      : bytes_(host, layout.stride[3], byte_allocator(allocator), for_buffer(properties)),
        layout_(layout), sampler_(sampler ? *sampler : image_sampler{}),
        sampled_(sampler != nullptr), properties_(properties) {}

  template <class Void> static std::shared_ptr<Byte> bytes_of(const std::shared_ptr<Void>& host) {
    return std::static_pointer_cast<Byte>(host);
  }
  template <class Void> static std::shared_ptr<Byte> bytes_of(Void* host) {
    return {std::shared_ptr<Byte>(), static_cast<Byte*>(host)};
  }

  static image_layout layout_of(image_format format, range<Dimensions> extent) {
    return {format, Dimensions, &extent[0], nullptr};
  }
  static image_layout layout_of(image_format format, range<Dimensions> extent, pitch_type pitch) {
    return {format, Dimensions, &extent[0], &pitch[0]};
  }

  buffer<Byte, 1, byte_allocator> bytes_;

private:
  template <class, int, access_mode, target> friend class texel_access;

  static property_list for_buffer(const property_list& properties) {
    using property::image::use_mutex;
    if (!properties.has_property<use_mutex>()) return {};
    return property::buffer::use_mutex(*properties.get_property<use_mutex>().get_mutex_ptr());
  }

  image_layout layout_;
  image_sampler sampler_;
  bool sampled_;
  property_list properties_;
};

} // namespace detail

// Four constructors: with and without a pitch and an allocator, after the `parameters`.
#define FALX_IMAGE_FORM(name, parameters, host, sampler, ...)                                      \
  name(FALX_EXPAND parameters, const property_list& properties = {})                               \
      : base(base::bytes_of(host), base::layout_of(__VA_ARGS__), sampler, AllocatorT(),            \
             properties) {}                                                                        \
  name(FALX_EXPAND parameters, AllocatorT allocator, const property_list& properties = {})         \
      : base(base::bytes_of(host), base::layout_of(__VA_ARGS__), sampler, allocator, properties) { \
  }
#define FALX_IMAGE_FORMS(name, parameters, host, sampler)                                          \
  FALX_IMAGE_FORM(name, (FALX_EXPAND parameters, const range<Dimensions>& extent), host, sampler,  \
                  format, extent)                                                                  \
  FALX_IMAGE_FORM(name,                                                                            \
                  (FALX_EXPAND parameters, const range<Dimensions>& extent,                        \
                   const typename base::pitch_type& pitch),                                        \
                  host, sampler, format, extent, pitch)

template <int Dimensions, class AllocatorT>
class unsampled_image : public detail::image_base<Dimensions, AllocatorT, unsigned char> {
  using base = typename unsampled_image::image_base;

public:
  FALX_IMAGE_FORMS(unsampled_image, (image_format format), std::shared_ptr<void>(), nullptr)
  FALX_IMAGE_FORMS(unsampled_image, (void* host, image_format format), host, nullptr)
  FALX_IMAGE_FORMS(unsampled_image, (const std::shared_ptr<void>& host, image_format format), host,
                   nullptr)

  template <class DataT, access_mode Mode = detail::default_access_mode<DataT>,
            image_target Target = image_target::device>
  unsampled_image_accessor<DataT, Dimensions, Mode, Target>
  get_access(handler& group, const property_list& properties = {}) {
    return {*this, group, properties};
  }
  template <class DataT, access_mode Mode = detail::default_access_mode<DataT>>
  host_unsampled_image_accessor<DataT, Dimensions, Mode>
  get_host_access(const property_list& properties = {}) {
    return {*this, properties};
  }

  /// The destination gets the image's bytes.
  template <class Destination = std::nullptr_t>
  void set_final_data(Destination destination = nullptr) {
    if constexpr (std::is_pointer_v<Destination>)
      this->bytes_.set_final_data(static_cast<void*>(destination));
    else
      this->bytes_.set_final_data(destination);
  }
  void set_write_back(bool enabled = true) { this->bytes_.set_write_back(enabled); }
};

template <int Dimensions, class AllocatorT>
class sampled_image : public detail::image_base<Dimensions, AllocatorT, const unsigned char> {
  using base = typename sampled_image::image_base;

public:
  FALX_IMAGE_FORMS(sampled_image, (const void* host, image_format format, image_sampler sampler),
                   host, &sampler)
  FALX_IMAGE_FORMS(sampled_image,
                   (const std::shared_ptr<const void>& host, image_format format,
                    image_sampler sampler),
                   host, &sampler)

  template <class DataT, image_target Target = image_target::device>
  sampled_image_accessor<DataT, Dimensions, Target>
  get_access(handler& group, const property_list& properties = {}) {
    return {*this, group, properties};
  }
  template <class DataT>
  host_sampled_image_accessor<DataT, Dimensions>
  get_host_access(const property_list& properties = {}) {
    return {*this, properties};
  }
};

#undef FALX_IMAGE_FORMS
#undef FALX_IMAGE_FORM

#define FALX_IMAGE_PROPERTY(name)                                                                  \
  template <int Dimensions, class AllocatorT>                                                      \
  struct is_property_of<property::image::name, unsampled_image<Dimensions, AllocatorT>>            \
      : std::true_type {};                                                                         \
  template <int Dimensions, class AllocatorT>                                                      \
  struct is_property_of<property::image::name, sampled_image<Dimensions, AllocatorT>>              \
      : std::true_type {};
FALX_IMAGE_PROPERTY(use_host_ptr)
FALX_IMAGE_PROPERTY(use_mutex)
FALX_IMAGE_PROPERTY(context_bound)
#undef FALX_IMAGE_PROPERTY

} // namespace sycl

template <int Dimensions, class AllocatorT>
struct std::hash<sycl::unsampled_image<Dimensions, AllocatorT>> : sycl::detail::image_hash {};
template <int Dimensions, class AllocatorT>
struct std::hash<sycl::sampled_image<Dimensions, AllocatorT>> : sycl::detail::image_hash {};
