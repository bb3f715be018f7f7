// Text output from kernels, in the manner of std::cout.
#pragma once

#include <sycl/detail/lanes.hpp>
#include <sycl/detail/stream_pieces.hpp>
#include <sycl/functional.hpp>
#include <sycl/nd_item.hpp>
#include <sycl/property_list.hpp>

namespace sycl {

#define FALX_MANIPULATOR(name) inline constexpr stream_manipulator name = stream_manipulator::name;
FALX_MANIPULATOR(flush)
FALX_MANIPULATOR(dec)
FALX_MANIPULATOR(hex)
FALX_MANIPULATOR(oct)
FALX_MANIPULATOR(noshowbase)
FALX_MANIPULATOR(showbase)
FALX_MANIPULATOR(noshowpos)
FALX_MANIPULATOR(showpos)
FALX_MANIPULATOR(endl)
FALX_MANIPULATOR(fixed)
FALX_MANIPULATOR(scientific)
FALX_MANIPULATOR(hexfloat)
FALX_MANIPULATOR(defaultfloat)
#undef FALX_MANIPULATOR

namespace detail {

struct stream_setting {
  stream_piece piece;
  int value;
};

FALX_API std::uint64_t new_stream_serial() noexcept;
/// No property changes what a stream does, and it stays plain data, so the library keeps any that
/// it was given.
FALX_API void keep_stream_properties(std::uint64_t serial, const property_list& properties);
FALX_API const property_list& stream_properties(std::uint64_t serial) noexcept;

} // namespace detail

constexpr detail::stream_setting setprecision(int precision) noexcept {
  return {detail::stream_piece::precision, precision};
}
constexpr detail::stream_setting setw(int width) noexcept {
  return {detail::stream_piece::width, width};
}

/// Output beyond the two sizes is printed too, as far as the device's print buffer holds it.
class stream {
  using piece = detail::stream_piece;

  /// A temporary of this type stands in for the stream in `stream << manipulator`. It lasts until
  /// the end of the statement, and so does the manipulator.
  struct statement {
    statement(const stream& target) noexcept : out(target) {}
    statement(const statement&) = delete;
    ~statement() {
      if (has_settings) out.send(piece::end_of_statement, 0);
    }

    const stream& out;
    bool has_settings = true;
  };

public:
  stream(std::size_t total_buffer_size, std::size_t work_item_buffer_size, handler&,
         const property_list& properties = {})
      : serial_(detail::new_stream_serial()), size_(total_buffer_size),
        work_item_size_(work_item_buffer_size) {
    if (!holds_nothing(properties)) detail::keep_stream_properties(serial_, properties);
  }

  std::size_t size() const noexcept { return size_; }
  std::size_t get_size() const noexcept { return size_; }
  std::size_t get_work_item_buffer_size() const noexcept { return work_item_size_; }
  std::size_t get_max_statement_size() const noexcept { return work_item_size_; }

  template <class Property> bool has_property() const noexcept {
    return !__falx_is_device() && detail::stream_properties(serial_).has_property<Property>();
  }
  template <class Property> Property get_property() const {
    return detail::stream_properties(serial_).get_property<Property>();
  }

  friend bool operator==(const stream& a, const stream& b) noexcept {
    return a.serial_ == b.serial_;
  }
  friend bool operator!=(const stream& a, const stream& b) noexcept { return !(a == b); }

  friend const stream& operator<<(statement&& current, stream_manipulator manipulator) noexcept {
    current.has_settings = manipulator != endl && manipulator != flush;
    return current.out.send(piece::manipulator, static_cast<std::uint64_t>(manipulator));
  }
  friend const stream& operator<<(statement&& current, detail::stream_setting setting) noexcept {
    return current.out.send(setting.piece, static_cast<std::uint64_t>(setting.value));
  }

  friend const stream& operator<<(const stream& out, const char* text) noexcept {
    return out.send(piece::text, 0, text);
  }
  friend const stream& operator<<(const stream& out, const volatile void* pointer) noexcept {
    return out.send(piece::pointer, reinterpret_cast<std::uintptr_t>(pointer));
  }

  template <class T, detail::only_if<std::is_arithmetic_v<T> || detail::is_narrow_float<T>> = 0>
  friend const stream& operator<<(const stream& out, T number) noexcept {
    if constexpr (std::is_same_v<T, char>)
      return out.send(piece::character, static_cast<unsigned char>(number));
    else if constexpr (!std::is_integral_v<T> && sizeof(T) <= sizeof(float))
      return out.send(piece::narrow_real,
                      __builtin_bit_cast(std::uint32_t, static_cast<float>(number)));
    else if constexpr (!std::is_integral_v<T>)
      return out.send(piece::real, __builtin_bit_cast(std::uint64_t, static_cast<double>(number)));
    else if constexpr (std::is_unsigned_v<T>)
      return out.send(piece::unsigned_integer, number);
    else
      return out.send(sizeof(T) <= 2   ? piece::signed_16
                      : sizeof(T) == 4 ? piece::signed_32
                                       : piece::signed_64,
                      static_cast<std::uint64_t>(number));
  }

private:
  friend std::hash<stream>;

  const stream& send(piece kind, std::uint64_t value, const char* text = nullptr) const noexcept {
    if (__falx_is_device()) {
      // With no loop between them, the JIT joins a statement's pieces.
      const std::size_t work_item =
          __falx_global_id(0) +
          __falx_global_size(0) *
              (__falx_global_id(1) + __falx_global_size(1) * __falx_global_id(2));
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wformat-extra-args"
      __builtin_printf(detail::stream_format, text,
                       detail::stream_address(serial_, work_item, kind), value);
#pragma clang diagnostic pop
    }
    return *this;
  }

  std::uint64_t serial_;
  std::size_t size_;
  std::size_t work_item_size_;
};

template <class T, detail::only_if<std::is_enum_v<T> && std::is_convertible_v<T, int>> = 0>
const stream& operator<<(const stream& out, T enumerator) {
  return out << +enumerator;
}

template <class T, addrspace Space, access::decorated Decoration>
const stream& operator<<(const stream& out, const multi_ptr<T, Space, Decoration>& pointer) {
  return out << static_cast<const volatile void*>(pointer.get());
}

/// A vec, a swizzle or an marray: "1, 2, 3".
template <class Lanes, detail::only_if<detail::lane_count<Lanes> != 0> = 0>
const stream& operator<<(const stream& out, const Lanes& lanes) {
#pragma nounroll
  for (std::size_t i = 0; i < detail::lane_count<Lanes>; ++i)
    out << (i == 0 ? "" : ", ") << detail::element_t<Lanes>(lanes[i]);
  return out;
}

namespace detail {

template <int Dimensions>
const stream& write_index(const stream& out, const id<Dimensions>& index) {
#pragma nounroll
  for (int d = 0; d < Dimensions; ++d) out << (d == 0 ? "{" : ", ") << index[d];
  return out << "}";
}

} // namespace detail

template <int Dimensions> const stream& operator<<(const stream& out, const id<Dimensions>& index) {
  return detail::write_index(out, index);
}

template <int Dimensions>
const stream& operator<<(const stream& out, const range<Dimensions>& extent) {
  return detail::write_index<Dimensions>(out, extent);
}

template <int Dimensions, bool WithOffset>
const stream& operator<<(const stream& out, const item<Dimensions, WithOffset>& work_item) {
  return out << "item(id: " << work_item.get_id() << ", range: " << work_item.get_range() << ")";
}

template <int Dimensions>
const stream& operator<<(const stream& out, const nd_range<Dimensions>& space) {
  return out << "nd_range(global: " << space.get_global_range()
             << ", local: " << space.get_local_range() << ", offset: " << space.get_offset() << ")";
}

template <int Dimensions>
const stream& operator<<(const stream& out, const nd_item<Dimensions>& work_item) {
  return out << "nd_item(global: " << work_item.get_global_id()
             << ", local: " << work_item.get_local_id() << ")";
}

template <int Dimensions> const stream& operator<<(const stream& out, const group<Dimensions>& g) {
  return out << "group(id: " << g.get_group_id() << ", groups: " << g.get_group_range()
             << ", local: " << g.get_local_range() << ")";
}

template <int Dimensions>
const stream& operator<<(const stream& out, const h_item<Dimensions>& work_item) {
  return out << "h_item(global: " << work_item.get_global_id()
             << ", logical: " << work_item.get_logical_local_id()
             << ", physical: " << work_item.get_physical_local_id() << ")";
}

} // namespace sycl

template <> struct std::hash<sycl::stream> {
  std::size_t operator()(const sycl::stream& out) const noexcept { return out.serial_; }
};
