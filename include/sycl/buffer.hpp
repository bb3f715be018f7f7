#pragma once

#include <sycl/detail/buffer_base.hpp>
#include <sycl/detail/builder.hpp>
#include <sycl/detail/iterator_tags.hpp>

#include <memory>

namespace sycl {

template <class T> class buffer_allocator {
public:
  using value_type = T;

  buffer_allocator() = default;
  template <class Other> constexpr buffer_allocator(const buffer_allocator<Other>&) noexcept {}

  T* allocate(std::size_t count) { return std::allocator<T>().allocate(count); }
  void deallocate(T* memory, std::size_t count) { std::allocator<T>().deallocate(memory, count); }

  friend constexpr bool operator==(buffer_allocator, buffer_allocator) noexcept { return true; }
  friend constexpr bool operator!=(buffer_allocator, buffer_allocator) noexcept { return false; }
};

namespace detail {

template <class Allocator> class allocation_from final : public host_allocation {
public:
  allocation_from(const Allocator& allocator, std::size_t bytes)
      : allocator_(allocator), count_((bytes + sizeof(element) - 1) / sizeof(element)) {}
  ~allocation_from() override {
    if (memory_) allocator_.deallocate(memory_, count_);
  }
  void* allocate() override { return memory_ = allocator_.allocate(count_); }

private:
  using element = typename Allocator::value_type;

  Allocator allocator_;
  std::size_t count_;
  element* memory_ = nullptr;
};

template <class T, class Destination> struct final_data_at final : final_data {
  explicit final_data_at(const Destination& to) : destination(to) {}

  void write(const void* contents, std::size_t bytes) override {
    write_to(destination, static_cast<const T*>(contents), bytes / sizeof(T));
  }
  template <class Iterator> static void write_to(Iterator to, const T* from, std::size_t count) {
    if constexpr (std::is_pointer_v<Iterator>)
      if (!to) return;
    if constexpr (std::is_same_v<Iterator, void*> || std::is_same_v<Iterator, T*>)
      __builtin_memmove(static_cast<void*>(to), from, count * sizeof(T));
    else
      for (std::size_t i = 0; i < count; ++i, ++to) *to = from[i];
  }
  template <class U>
  static void write_to(const std::weak_ptr<U>& to, const T* from, std::size_t count) {
    write_to(to.lock().get(), from, count);
  }

  Destination destination;
};

template <class T> struct weak_form {
  using type = T;
};
template <class T> struct weak_form<std::shared_ptr<T>> {
  using type = std::weak_ptr<T>;
};

template <class Iterator>
using iterator_category = typename std::iterator_traits<Iterator>::iterator_category;

template <class Container, class T>
using if_container_of =
    std::enable_if_t<std::is_convertible_v<std::remove_pointer_t<decltype(std::data(
                                               std::declval<Container&>()))> (*)[],
                                           const T (*)[]>,
                     decltype(std::size(std::declval<Container&>()))>;

} // namespace detail

template <class T, int Dimensions = 1, class AllocatorT = buffer_allocator<std::remove_const_t<T>>>
class buffer : public detail::buffer_base {
  using element = std::remove_const_t<T>;
  template <class U, int D>
  using rebound = buffer<
      U, D,
      typename std::allocator_traits<AllocatorT>::template rebind_alloc<std::remove_const_t<U>>>;

public:
  using value_type = T;
  using reference = value_type&;
  using const_reference = const value_type&;
  using allocator_type = AllocatorT;

  buffer(const range<Dimensions>& extent, AllocatorT allocator,
         const property_list& properties = {})
      : buffer(source{}, extent, allocator, properties) {}
  buffer(const range<Dimensions>& extent, const property_list& properties = {})
      : buffer(source{}, extent, AllocatorT(), properties) {}

#define FALX_FROM_HOST_DATA(type)                                                                  \
  buffer(type host_data, const range<Dimensions>& extent, AllocatorT allocator,                    \
         const property_list& properties = {})                                                     \
      : buffer(source_of(host_data), extent, allocator, properties) {}                             \
  buffer(type host_data, const range<Dimensions>& extent, const property_list& properties = {})    \
      : buffer(source_of(host_data), extent, AllocatorT(), properties) {}
  FALX_FROM_HOST_DATA(std::nullptr_t)
  FALX_FROM_HOST_DATA(element*)
  FALX_FROM_HOST_DATA(const element*)
  FALX_FROM_HOST_DATA(const std::shared_ptr<T>&)
  FALX_FROM_HOST_DATA(const std::shared_ptr<T[]>&)
#undef FALX_FROM_HOST_DATA

  template <class Container, int D = Dimensions, detail::only_if<D == 1> = 0,
            class = detail::if_container_of<Container, T>>
  buffer(Container& elements, AllocatorT allocator, const property_list& properties = {})
      : buffer(source_of(std::data(elements)), std::size(elements), allocator, properties) {}
  template <class Container, int D = Dimensions, detail::only_if<D == 1> = 0,
            class = detail::if_container_of<Container, T>>
  buffer(Container& elements, const property_list& properties = {})
      : buffer(elements, AllocatorT(), properties) {}

  template <class Iterator, int D = Dimensions, detail::only_if<D == 1> = 0,
            class = detail::iterator_category<Iterator>>
  buffer(Iterator first, Iterator last, AllocatorT allocator, const property_list& properties = {})
      : buffer(copy_of(first, last, allocator, properties)) {}
  template <class Iterator, int D = Dimensions, detail::only_if<D == 1> = 0,
            class = detail::iterator_category<Iterator>>
  buffer(Iterator first, Iterator last, const property_list& properties = {})
      : buffer(first, last, AllocatorT(), properties) {}

  buffer(buffer& parent, const id<Dimensions>& offset, const range<Dimensions>& extent)
      : buffer_base(parent, sizeof(T), parent.range_, extent, offset), range_(extent),
        allocator_(parent.allocator_) {}

  range<Dimensions> get_range() const { return range_; }
  std::size_t size() const noexcept { return range_.size(); }
  std::size_t get_count() const noexcept { return size(); }
  AllocatorT get_allocator() const { return allocator_; }

  template <access_mode Mode = detail::default_access_mode<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler& group) {
    return {*this, group};
  }
  template <access_mode Mode = detail::default_access_mode<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler& group, range<Dimensions> extent,
                                                   id<Dimensions> offset = {}) {
    return {*this, group, extent, offset};
  }
  template <access_mode Mode> accessor<T, Dimensions, Mode, target::host_buffer> get_access() {
    return {*this};
  }
  template <access_mode Mode>
  accessor<T, Dimensions, Mode, target::host_buffer> get_access(range<Dimensions> extent,
                                                                id<Dimensions> offset = {}) {
    return {*this, extent, offset};
  }
  // A call that spells the arguments' types out passes them by value, and cannot fill `Deduced`.
  template <int&... Deduced, class... Arguments> auto get_access(Arguments&&... arguments) {
    return accessor(*this, arguments...);
  }
  template <class First, class... Rest> auto get_access(detail::given<First> first, Rest... rest) {
    return accessor(*this, first, rest...);
  }
  template <int&... Deduced, class... Arguments> auto get_host_access(Arguments&&... arguments) {
    return host_accessor(*this, arguments...);
  }
  template <class First, class... Rest>
  auto get_host_access(detail::given<First> first, Rest... rest) {
    return host_accessor(*this, first, rest...);
  }

  template <class Destination = std::nullptr_t>
  void set_final_data(Destination destination = nullptr) {
    if constexpr (std::is_null_pointer_v<Destination>)
      send_final_data(nullptr);
    else
      send_final_data(
          new detail::final_data_at<element, typename detail::weak_form<Destination>::type>(
              destination));
  }

  template <class U, int D> rebound<U, D> reinterpret(range<D> extent) const {
    if constexpr (alignof(U) > alignof(T) && alignof(U) > usual_alignment) align_to(alignof(U));
    return {reinterpreted(extent.size() * sizeof(U)), extent,
            typename rebound<U, D>::allocator_type(allocator_)};
  }
  template <class U, int D = Dimensions> rebound<U, D> reinterpret() const {
    static_assert(D == 1 || (D == Dimensions && sizeof(U) == sizeof(T)),
                  "this reinterpretation needs a range");
    if constexpr (D == 1)
      return reinterpret<U, 1>(range<1>(byte_size() / sizeof(U)));
    else
      return reinterpret<U, D>(range_);
  }

private:
  template <class, int, class> friend class buffer;
  friend struct detail::builder;

  struct source {
    const void* data = nullptr;
    bool writable = false;
    detail::ref<detail::shared_object> owner = nullptr;
  };

  static source source_of(std::nullptr_t) { return {}; }
  template <class U> static source source_of(U* data) {
    return {data, !std::is_const_v<U> && !std::is_const_v<T>};
  }
  template <class U> static source source_of(const std::shared_ptr<U>& data) {
    return {data.get(), !std::is_const_v<T>, new detail::kept<std::shared_ptr<U>>(data)};
  }

  static detail::ref<detail::host_allocation> allocation_of(const AllocatorT& allocator,
                                                            std::size_t count) {
    if constexpr (std::is_same_v<AllocatorT, buffer_allocator<element>>)
      return nullptr;
    else
      return new detail::allocation_from<AllocatorT>(allocator, count * sizeof(T));
  }

  template <class Iterator>
  static buffer copy_of(Iterator first, Iterator last, const AllocatorT& allocator,
                        const property_list& properties) {
    if constexpr (std::is_base_of_v<std::forward_iterator_tag,
                                    detail::iterator_category<Iterator>>) {
      buffer result(range<1>(std::distance(first, last)), allocator, properties);
      auto* to = static_cast<element*>(result.initial_contents());
      for (; first != last; ++first) ::new (static_cast<void*>(to++)) element(*first);
      return result;
    } else {
      const std::vector<element> all(first, last);
      return copy_of(all.begin(), all.end(), allocator, properties);
    }
  }

  buffer(const source& from, const range<Dimensions>& extent, const AllocatorT& allocator,
         const property_list& properties)
      : buffer_base(detail::sized(detail::buffer_request{
                        extent, sizeof(T), alignof(T), from.data, from.writable,
                        allocation_of(allocator, extent.size()), from.owner}),
                    properties),
        range_(extent), allocator_(allocator) {}

  buffer(const buffer_base& bytes, const range<Dimensions>& extent, const AllocatorT& allocator)
      : buffer_base(bytes), range_(extent), allocator_(allocator) {}

  range<Dimensions> range_;
  AllocatorT allocator_;
};

template <class Iterator, class AllocatorT, class = typename AllocatorT::value_type>
buffer(Iterator, Iterator, AllocatorT, const property_list& = {})
    -> buffer<typename std::iterator_traits<Iterator>::value_type, 1, AllocatorT>;
template <class Iterator>
buffer(Iterator, Iterator, const property_list& = {})
    -> buffer<typename std::iterator_traits<Iterator>::value_type, 1>;
template <class T, int Dimensions, class AllocatorT, class = typename AllocatorT::value_type>
buffer(const T*, const range<Dimensions>&, AllocatorT, const property_list& = {})
    -> buffer<T, Dimensions, AllocatorT>;
template <class T, int Dimensions>
buffer(const T*, const range<Dimensions>&, const property_list& = {}) -> buffer<T, Dimensions>;
template <class T> buffer(const T*, std::size_t, const property_list& = {}) -> buffer<T, 1>;
template <class Container, class AllocatorT, class = typename AllocatorT::value_type>
buffer(Container&, AllocatorT, const property_list& = {})
    -> buffer<typename Container::value_type, 1, AllocatorT>;
template <class Container, class = decltype(std::data(std::declval<Container&>()))>
buffer(Container&, const property_list& = {}) -> buffer<typename Container::value_type, 1>;

} // namespace sycl

template <class T, int Dimensions, class AllocatorT>
struct std::hash<sycl::buffer<T, Dimensions, AllocatorT>>
    : sycl::detail::handle_hash<sycl::buffer<T, Dimensions, AllocatorT>> {};
