// The enumerations and tags that describe how memory is accessed, and the accessors' declarations.
#pragma once

#include <type_traits>

namespace sycl {

enum class access_mode : unsigned {
  read,
  write,
  read_write,
  discard_write,
  discard_read_write,
  atomic
};

enum class target : unsigned {
  device,
  host_task,
  constant_buffer,
  local,
  host_buffer,
  // SYCL 1.2.1's, which programs still name. No accessor has image_array.
  image,
  host_image,
  image_array,
  global_buffer = device
};

enum class image_target : unsigned { device, host_task };

namespace access {

using mode = access_mode;
using sycl::target;

enum class placeholder { false_t, true_t };

enum class address_space : int {
  global_space,
  local_space,
  constant_space,
  private_space,
  generic_space
};

enum class decorated : int { no, yes, legacy };

enum class fence_space : char { local_space, global_space, global_and_local };

} // namespace access

template <access_mode Mode> struct mode_tag_t {
  explicit mode_tag_t() = default;
};

template <access_mode Mode, target Target> struct mode_target_tag_t {
  explicit mode_target_tag_t() = default;
};

inline constexpr mode_tag_t<access_mode::read> read_only{};
inline constexpr mode_tag_t<access_mode::write> write_only{};
inline constexpr mode_tag_t<access_mode::read_write> read_write{};
inline constexpr mode_target_tag_t<access_mode::read, target::host_task> read_only_host_task{};
inline constexpr mode_target_tag_t<access_mode::write, target::host_task> write_only_host_task{};
inline constexpr mode_target_tag_t<access_mode::read_write, target::host_task>
    read_write_host_task{};
/// DPC++ has kept this from the provisional SYCL 2020.
inline constexpr mode_target_tag_t<access_mode::read, target::constant_buffer> read_constant{};

namespace detail {

template <class DataT>
inline constexpr access_mode default_access_mode =
    std::is_const_v<DataT> ? access_mode::read : access_mode::read_write;

} // namespace detail

class handler;

template <class DataT, int Dimensions = 1,
          access_mode AccessMode = detail::default_access_mode<DataT>,
          target AccessTarget = target::device,
          access::placeholder IsPlaceholder = access::placeholder::false_t>
class accessor;

template <class DataT, int Dimensions = 1,
          access_mode AccessMode = detail::default_access_mode<DataT>>
class host_accessor;

template <class DataT, int Dimensions = 1> class local_accessor;

} // namespace sycl
