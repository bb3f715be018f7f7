// Where the running work-item stands, in SYCL's order of dimensions. Only for kernels.
#pragma once

#include <sycl/detail/builtins.hpp>
#include <sycl/id.hpp>

namespace sycl::detail {

/// The axes are spelled out, so that each built-in has a constant argument at any -O.
#define FALX_PER_AXIS(type, name)                                                                  \
  template <int Dimensions> type<Dimensions> name() noexcept {                                     \
    if constexpr (Dimensions == 1)                                                                 \
      return {__falx_##name(0)};                                                                   \
    else if constexpr (Dimensions == 2)                                                            \
      return {__falx_##name(1), __falx_##name(0)};                                                 \
    else                                                                                           \
      return {__falx_##name(2), __falx_##name(1), __falx_##name(0)};                               \
  }

FALX_PER_AXIS(id, global_id)
FALX_PER_AXIS(range, global_size)
FALX_PER_AXIS(id, local_id)
FALX_PER_AXIS(range, local_size)
FALX_PER_AXIS(id, group_id)
FALX_PER_AXIS(range, group_count)

#undef FALX_PER_AXIS

inline std::uint32_t local_linear_size() noexcept {
  return static_cast<std::uint32_t>(__falx_local_size(0) * __falx_local_size(1) *
                                    __falx_local_size(2));
}

inline std::uint32_t local_linear_id() noexcept {
  return static_cast<std::uint32_t>(
      (__falx_local_id(2) * __falx_local_size(1) + __falx_local_id(1)) * __falx_local_size(0) +
      __falx_local_id(0));
}

inline std::uint32_t sub_group_count() noexcept {
  return (local_linear_size() + __falx_sub_group_max_size() - 1) / __falx_sub_group_max_size();
}

/// A constant wherever the JIT knows that every sub-group is full.
inline std::uint32_t sub_group_size() noexcept {
  const std::uint32_t full = __falx_sub_group_max_size();
  const std::uint32_t rest = local_linear_size() % full;
  return rest != 0 && __falx_sub_group_id() + 1 == sub_group_count() ? rest : full;
}

/// Uninitialised local memory for `Count` objects, distinct for each place that reaches this call.
template <class T, std::size_t Count = 1> T* local_objects() noexcept {
  return static_cast<T*>(__falx_local_allocate(sizeof(T) * Count, alignof(T)));
}

} // namespace sycl::detail
