// What accessor and host_accessor share.
#pragma once

#include <sycl/buffer.hpp>
#include <sycl/detail/element_access.hpp>

namespace sycl::detail {

/// Part of a buffer. Copies on the host share a counted state; in a kernel they are plain data.
template <int Dimensions> class buffer_view {
public:
  buffer_view() = default;
  buffer_view(const buffer_base& memory, handler* group, const access_request& request,
              const property_list& properties)
      : slot_(open_accessor(memory, group, sized(request), properties)) {
    for (int d = 0; d < Dimensions; ++d) {
      whole_[d] = request.whole.values[3 - Dimensions + d];
      extent_[d] = request.extent.values[3 - Dimensions + d];
      offset_[d] = request.offset.values[3 - Dimensions + d];
    }
  }
  buffer_view(const buffer_view& other) noexcept
      : slot_(other.slot_), whole_(other.whole_), extent_(other.extent_), offset_(other.offset_) {
    retain();
  }
  buffer_view& operator=(const buffer_view& other) noexcept {
    if (this == &other) return *this;
    other.retain();
    release();
    slot_ = other.slot_;
    whole_ = other.whole_;
    extent_ = other.extent_;
    offset_ = other.offset_;
    return *this;
  }
  ~buffer_view() { release(); }

  id<Dimensions> get_offset() const { return offset_; }
  bool is_placeholder() const { return slot_.state && slot_.state->placeholder; }

  template <class Property> bool has_property() const noexcept {
    return slot_.state && slot_.state->properties.template has_property<Property>();
  }
  template <class Property> Property get_property() const {
    return (slot_.state ? slot_.state->properties : property_list())
        .template get_property<Property>();
  }

  friend bool operator==(const buffer_view& a, const buffer_view& b) noexcept {
    return a.slot_.state == b.slot_.state && a.slot_.data == b.slot_.data && a.extent_ == b.extent_;
  }
  friend bool operator!=(const buffer_view& a, const buffer_view& b) noexcept { return !(a == b); }
  friend accessor_state* state_of(const buffer_view& view) noexcept { return view.slot_.state; }

protected:
  static constexpr bool always_whole = false;

  void* first() const noexcept { return slot_.data; }
  const range<Dimensions>& extent() const noexcept { return extent_; }
  const range<Dimensions>& whole() const noexcept { return whole_; }
  /// How many elements of the buffer lie before the first accessed one.
  std::size_t skipped() const noexcept { return linear_index(offset_, whole_); }

  void exchange(buffer_view& other) noexcept {
    const buffer_view mine = *this;
    *this = other;
    other = mine;
  }

private:
  void retain() const noexcept {
    if (!__falx_is_device() && slot_.state) slot_.state->retain();
  }
  void release() const noexcept {
    if (!__falx_is_device() && slot_.state) slot_.state->release();
  }

  buffer_slot slot_{};
  range<Dimensions> whole_;
  range<Dimensions> extent_;
  id<Dimensions> offset_;
};

struct buffer_view_hash {
  template <int Dimensions>
  std::size_t operator()(const buffer_view<Dimensions>& view) const noexcept {
    return reinterpret_cast<std::size_t>(state_of(view));
  }
};

template <class Tag> struct tag_traits {};
template <access_mode Mode, target Target> struct tag_traits<mode_target_tag_t<Mode, Target>> {
  static constexpr access_mode mode = Mode;
  static constexpr target where = Target;
};
template <access_mode Mode>
struct tag_traits<mode_tag_t<Mode>> : tag_traits<mode_target_tag_t<Mode, target::device>> {};

/// Whether an accessor to `T` can be made from a buffer of `Stored`.
template <class Stored, class T>
inline constexpr bool holds_elements = __is_same(Stored, T) || __is_same(const Stored, T);

/// Whether an accessor converts to one of another type: only ever to one that reads.
template <class From, access_mode FromMode, class To, access_mode ToMode>
inline constexpr bool access_converts =
    __is_same(const From, const To) && ToMode == access_mode::read &&
    (FromMode == access_mode::read || FromMode == access_mode::read_write);

} // namespace sycl::detail

#define FALX_EXPAND(...) __VA_ARGS__

// The constructors of an accessor to a buffer `memory` of `D` dimensions. X gets the parameters
// after the buffer, and the range and offset that they stand for.
#define FALX_ACCESS_FORMS(X, parameters, group)                                                    \
  X((FALX_EXPAND parameters), group, memory.get_range(), {})                                       \
  X((FALX_EXPAND parameters, range<detail::at_least_one<Dimensions>> extent), group, extent, {})   \
  X((FALX_EXPAND parameters, range<detail::at_least_one<Dimensions>> extent,                       \
     id<detail::at_least_one<Dimensions>> offset),                                                 \
    group, extent, offset)

// One form, with and without a tag. The class defines `base` and `request`.
#define FALX_ACCESS_CONSTRUCTORS(name, parameters, group, extent, offset)                          \
  template <class T, class AllocatorT, detail::only_if<detail::holds_elements<T, DataT>> = 0>      \
  name(buffer<T, Dimensions, AllocatorT>& memory FALX_EXPAND parameters,                           \
       const property_list& properties = {})                                                       \
      : base(memory, group, request(memory.get_range(), extent, offset), properties) {}            \
  template <class T, class AllocatorT, class Tag,                                                  \
            detail::only_if<detail::holds_elements<T, DataT> &&                                    \
                            detail::tag_traits<Tag>::mode == AccessMode> = 0>                      \
  name(buffer<T, Dimensions, AllocatorT>& memory FALX_EXPAND parameters, Tag,                      \
       const property_list& properties = {})                                                       \
      : base(memory, group, request(memory.get_range(), extent, offset), properties) {}

// The deduction guides of one form. The last argument is the type's arguments after its mode.
#define FALX_ACCESS_GUIDES(name, parameters, ...)                                                  \
  template <class T, int Dimensions, class AllocatorT>                                             \
  name(buffer<T, Dimensions, AllocatorT>& FALX_EXPAND parameters, const property_list& = {})       \
      -> name<T, Dimensions>;                                                                      \
  template <class T, int Dimensions, class AllocatorT, class Tag>                                  \
  name(buffer<T, Dimensions, AllocatorT>& FALX_EXPAND parameters, Tag, const property_list& = {})  \
      -> name<T, Dimensions, detail::tag_traits<Tag>::mode __VA_ARGS__>;
