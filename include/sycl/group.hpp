// A work-group, as one of its work-items sees it.
#pragma once

#include <sycl/device_event.hpp>
#include <sycl/h_item.hpp>
#include <sycl/memory_model.hpp>

namespace sycl {

template <int Dimensions = 1> class group : public detail::group_copies {
public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_group;

  group() = delete;

  id_type get_group_id() const noexcept { return index_; }
  std::size_t get_group_id(int dimension) const noexcept { return index_[dimension]; }
  std::size_t operator[](int dimension) const noexcept { return index_[dimension]; }
  id_type get_local_id() const noexcept { return local_; }
  std::size_t get_local_id(int dimension) const noexcept { return local_[dimension]; }

  range_type get_local_range() const noexcept { return size_; }
  std::size_t get_local_range(int dimension) const noexcept { return size_[dimension]; }
  range_type get_max_local_range() const noexcept { return size_; }
  range_type get_group_range() const noexcept { return count_; }
  std::size_t get_group_range(int dimension) const noexcept { return count_[dimension]; }

  std::size_t get_group_linear_id() const noexcept { return detail::linear_index(index_, count_); }
  std::size_t get_local_linear_id() const noexcept { return detail::linear_index(local_, size_); }
  std::size_t get_group_linear_range() const noexcept { return count_.size(); }
  std::size_t get_local_linear_range() const noexcept { return size_.size(); }
  bool leader() const noexcept { return get_local_linear_id() == 0; }

  // SYCL 1.2.1's names.
  id_type get_id() const noexcept { return index_; }
  std::size_t get_id(int dimension) const noexcept { return index_[dimension]; }
  std::size_t get_linear_id() const noexcept { return get_group_linear_id(); }
  range_type get_global_range() const noexcept { return count_ * size_; }
  std::size_t get_global_range(int dimension) const noexcept {
    return count_[dimension] * size_[dimension];
  }
  template <access_mode = access_mode::read_write>
  void mem_fence(access::fence_space = access::fence_space::global_and_local) const noexcept {
    __falx_fence(int(memory_order::acq_rel), int(fence_scope));
  }

  template <class Function> void parallel_for_work_item(const Function& function) const noexcept {
    __falx_enter_work_items(__builtin_addressof(function));
    call(function, work_item(detail::local_id<Dimensions>(), size_));
    __falx_leave_work_items();
  }

  template <class Function>
  void parallel_for_work_item(range_type logical_range, const Function& function) const noexcept {
    __falx_enter_work_items(__builtin_addressof(function));
    visit_logical_ids<0>(detail::local_id<Dimensions>(), logical_range, function);
    __falx_leave_work_items();
  }

  friend bool operator==(const group& lhs, const group& rhs) noexcept {
    return lhs.index_ == rhs.index_ && lhs.size_ == rhs.size_ && lhs.count_ == rhs.count_;
  }
  friend bool operator!=(const group& lhs, const group& rhs) noexcept { return !(lhs == rhs); }

private:
  friend detail::builder;

  group(const id_type& index, const id_type& local, const range_type& size, const range_type& count,
        bool size_is_given) noexcept
      : index_(index), local_(local), size_(size), count_(count), size_is_given_(size_is_given) {}

  /// The item is a temporary, unless the function asks for `auto&` or the like.
  template <class Function> static void call(const Function& function, h_item<Dimensions>&& item) {
    if constexpr (std::is_invocable_v<const Function&, h_item<Dimensions>>)
      function(static_cast<h_item<Dimensions>&&>(item));
    else
      function(item);
  }

  /// A work-item takes the logical ids that equal its own, modulo the group's size.
  template <int Dimension, class Function>
  void visit_logical_ids(id_type logical, const range_type& logical_range,
                         const Function& function) const {
    if constexpr (Dimension == Dimensions)
      call(function, work_item(logical, logical_range));
    else
      for (; logical[Dimension] < logical_range[Dimension]; logical[Dimension] += size_[Dimension])
        visit_logical_ids<Dimension + 1>(logical, logical_range, function);
  }

  h_item<Dimensions> work_item(const id_type& logical,
                               const range_type& logical_range) const noexcept {
    using detail::builder;
    using view = item<Dimensions, false>;
    const id_type physical = detail::local_id<Dimensions>();
    // A size that the program did not give must not show in its global ids.
    const range_type tile = size_is_given_ ? size_ : logical_range;
    return builder::make<h_item<Dimensions>>(
        builder::make<view>(index_ * id_type(tile) + (size_is_given_ ? physical : logical),
                            count_ * tile),
        builder::make<view>(logical, logical_range), builder::make<view>(physical, size_));
  }

  id_type index_;
  id_type local_;
  range_type size_;
  range_type count_;
  bool size_is_given_;
};

/// A variable of a hierarchical kernel of which each physical work-item has its own.
template <class T, int Dimensions = 1> class private_memory {
public:
  private_memory(const group<Dimensions>&) { __falx_keep_private(this, sizeof(T)); }

  T& operator()(const h_item<Dimensions>&) noexcept { return value_; }

private:
  T value_;
};

namespace detail {

template <int Dimensions>
group<Dimensions> this_group(const id<Dimensions>& local = local_id<Dimensions>(),
                             bool size_is_given = true) noexcept {
  return builder::make<group<Dimensions>>(group_id<Dimensions>(), local, local_size<Dimensions>(),
                                          group_count<Dimensions>(), size_is_given);
}

} // namespace detail

} // namespace sycl
