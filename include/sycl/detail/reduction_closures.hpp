// Kernels with reductions, in one launch. Each work-item keeps partial sums of its own, each
// work-group writes their sum to scratch memory, and the last group to finish combines those. The
// order of combination depends only on the launch's geometry, so a result is repeatable.
#pragma once

#include <sycl/detail/atomic_operations.hpp>
#include <sycl/detail/closures.hpp>
#include <sycl/detail/collectives.hpp>
#include <sycl/detail/pack.hpp>
#include <sycl/reducer.hpp>

namespace sycl::detail {

/// What sycl::reduction returns. `Target` is a pointer or an accessor to `Count` variables.
template <class T, class Operation, bool HasIdentity, int Dimensions, std::size_t Count,
          class Target>
struct reduction_variable {
  using combiner_type = combiner<T, Operation, HasIdentity>;
  using partial = typename combiner_type::partial;

  /// A partial sum for each variable.
  union sums {
    sums() noexcept {}
    partial of[Count == 0 ? 1 : Count];
  };

  void start(sums& own) const {
    for (std::size_t i = 0; i != Count; ++i) own.of[i] = combine.start();
  }

  auto reducer_of(sums& own) const {
    return builder::make<reducer<T, Operation, Dimensions, HasIdentity>>(&combine, &own.of[0]);
  }

  void publish(const sums& own, sums& of_group) const {
    for (std::size_t i = 0; i != Count; ++i) {
      const partial sum = detail::sum_work_group(own.of[i], combine);
      if (local_linear_id() == 0) of_group.of[i] = sum;
    }
  }

  template <std::size_t Index, class Record>
  void conclude(const Record* records, std::size_t groups) const {
    for (std::size_t i = 0; i != Count; ++i) {
      partial sum = combine.start();
      for (std::size_t group = local_linear_id(); group < groups; group += local_linear_size())
        sum = combine(sum, detail::element<Index>(records[group]).of[i]);
      sum = detail::sum_work_group(sum, combine);
      if (local_linear_id() != 0) continue;
      T& variable = first_variable()[i];
      variable = combiner_type::value_of(discards_old_value ? sum : combine(variable, sum));
    }
  }

  T* first_variable() const {
    if constexpr (std::is_pointer_v<Target>)
      return target;
    else
      return __builtin_addressof(target[id<decltype(target.get_range())::dimensions>()]);
  }

  Target target;
  combiner_type combine;
  bool discards_old_value;
};

template <class T> inline constexpr bool is_reduction = false;
template <class T, class Operation, bool HasIdentity, int Dimensions, std::size_t Count,
          class Target>
inline constexpr bool
    is_reduction<reduction_variable<T, Operation, HasIdentity, Dimensions, Count, Target>> = true;

/// All the reductions of one kernel.
template <class... Reductions> struct reduction_set {
  using record = pack<typename Reductions::sums...>;
  static constexpr std::size_t scratch_header_bytes = 128;
  /// Scratch memory is aligned as its header is. A record that needs more is moved up, into spare
  /// bytes.
  static constexpr std::size_t spare_bytes = alignof(record) > scratch_header_bytes
                                                 ? alignof(record) - scratch_header_bytes
                                                 : 0;
  static constexpr std::size_t scratch_bytes_per_group = sizeof(record) + spare_bytes;

  /// Calls `work` with a reducer for each reduction. Every work-item of the launch must call this.
  template <class Work> void run(const Work& work) const {
    run(work, std::index_sequence_for<Reductions...>{});
  }

  template <class Work, std::size_t... Index>
  void run(const Work& work, std::index_sequence<Index...>) const {
    record own;
    (detail::element<Index>(all).start(detail::element<Index>(own)), ...);
    work(detail::element<Index>(all).reducer_of(detail::element<Index>(own))...);

    void* const scratch = __falx_scratch();
    char* first = static_cast<char*>(scratch) + scratch_header_bytes;
    if constexpr (spare_bytes != 0)
      first += -reinterpret_cast<std::uintptr_t>(first) % alignof(record);
    auto* const records = reinterpret_cast<record*>(first);
    const range<3> groups = group_count<3>();
    record& of_group = records[linear_index(group_id<3>(), groups)];
    (detail::element<Index>(all).publish(detail::element<Index>(own),
                                         detail::element<Index>(of_group)),
     ...);
    if (finishes_last(static_cast<std::uint32_t*>(scratch), groups.size()))
      (detail::element<Index>(all).template conclude<Index>(records, groups.size()), ...);
  }

  /// The last group sees what the first work-items of all the others wrote.
  static bool finishes_last(std::uint32_t* finished, std::size_t groups) {
    const bool leads = local_linear_id() == 0;
    bool last = false;
    if (leads) {
      const atomic_object<std::uint32_t> count(finished);
      last = count.update<atomic_op::add>(1, memory_order::acq_rel, memory_scope::device) ==
             groups - 1;
      if (last) count.store(0, memory_order::relaxed, memory_scope::device);
    }
    return share_with_work_group(last, leads);
  }

  pack<Reductions...> all;
};

/// The tiles that one group of a looped kernel takes: first, first + step and so on, below end.
struct tile_share {
  explicit tile_share(std::size_t tiles) noexcept
      : first(__falx_group_id(0)), step(__falx_group_count(0)), end(tiles) {
    if (!__falx_groups_prefer_contiguous()) return;
    const std::size_t each = tiles / step;
    const std::size_t spare = tiles % step;
    const std::size_t group = first;
    first = group * each + (group < spare ? group : spare);
    end = first + each + (group < spare ? 1 : 0);
    step = 1;
  }

  std::size_t first;
  std::size_t step;
  std::size_t end;
};

/// Shares `extent` out among the work-items of a looped kernel, in tiles as wide as a work-group.
/// All of a group's work-items go round the loops together, and neighbours visit neighbours.
template <int Dimensions, class Visit>
void visit_share(const range<Dimensions>& extent, const Visit& visit) {
  const std::size_t width = __falx_local_size(0);
  const std::size_t lane = __falx_local_id(0);
  const std::size_t work = extent.size();
  if constexpr (Dimensions == 1) {
    // Whole tiles need no test of the bound.
    const tile_share share(work / width);
    for (std::size_t tile = share.first; tile < share.end; tile += share.step)
      visit(id<1>(tile * width + lane));
    if (__falx_group_id(0) == 0 && lane < work % width) visit(id<1>(work - work % width + lane));
  } else if (const std::size_t columns = extent[Dimensions - 1]; columns >= width) {
    // A tile within one row takes its divisions once, not once for each work-item.
    range<Dimensions> tiles = extent;
    tiles[Dimensions - 1] = (columns - 1) / width + 1;
    const tile_share share(tiles.size());
    for (std::size_t tile = share.first; tile < share.end; tile += share.step) {
      id<Dimensions> index = index_at(tile, tiles);
      index[Dimensions - 1] = index[Dimensions - 1] * width + lane;
      if (index[Dimensions - 1] < columns) visit(index);
    }
  } else {
    const tile_share share((work + width - 1) / width);
    for (std::size_t tile = share.first; tile < share.end; tile += share.step)
      if (tile * width + lane < work) visit(index_at(tile * width + lane, extent));
  }
}

template <int Dimensions, class Kernel, class... Reductions> struct range_reduction_closure {
  Kernel kernel;
  reduction_set<Reductions...> reductions;
  range<Dimensions> extent;

  void operator()() const {
    reductions.run([&](auto&&... reducers) {
      detail::visit_share(extent, [&](const id<Dimensions>& index) {
        detail::call_range_kernel(kernel, builder::make<item<Dimensions>>(index, extent),
                                  reducers...);
      });
    });
  }
};

template <int Dimensions, class Kernel, class... Reductions> struct nd_range_reduction_closure {
  Kernel kernel;
  reduction_set<Reductions...> reductions;
  id<Dimensions> offset;
  bool is_empty;

  void operator()() const {
    reductions.run([&](auto&&... reducers) {
      if (!is_empty) detail::call_with_item(kernel, this_nd_item(offset), reducers...);
    });
  }
};

} // namespace sycl::detail
