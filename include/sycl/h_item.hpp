// One work-item inside group::parallel_for_work_item.
#pragma once

#include <sycl/item.hpp>

namespace sycl {

template <int Dimensions = 1> class h_item {
  using view = item<Dimensions, false>;

public:
  static constexpr int dimensions = Dimensions;

  h_item() = delete;

  view get_global() const noexcept { return global_; }
  view get_local() const noexcept { return logical_; }
  view get_logical_local() const noexcept { return logical_; }
  view get_physical_local() const noexcept { return physical_; }

#define FALX_QUERIES(name, member)                                                                 \
  range<Dimensions> get_##name##_range() const noexcept { return member.get_range(); }             \
  std::size_t get_##name##_range(int dimension) const noexcept {                                   \
    return member.get_range(dimension);                                                            \
  }                                                                                                \
  id<Dimensions> get_##name##_id() const noexcept { return member.get_id(); }                      \
  std::size_t get_##name##_id(int dimension) const noexcept { return member.get_id(dimension); }

  FALX_QUERIES(global, global_)
  FALX_QUERIES(local, logical_)
  FALX_QUERIES(logical_local, logical_)
  FALX_QUERIES(physical_local, physical_)

#undef FALX_QUERIES

  friend bool operator==(const h_item& lhs, const h_item& rhs) noexcept {
    return lhs.global_ == rhs.global_ && lhs.logical_ == rhs.logical_ &&
           lhs.physical_ == rhs.physical_;
  }
  friend bool operator!=(const h_item& lhs, const h_item& rhs) noexcept { return !(lhs == rhs); }

private:
  friend detail::builder;

  h_item(const view& global, const view& logical, const view& physical) noexcept
      : global_(global), logical_(logical), physical_(physical) {}

  view global_;
  view logical_;
  view physical_;
};

} // namespace sycl
