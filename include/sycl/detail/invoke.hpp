// From a user's kernel to a kernel_launch. Each function calls `submit(const kernel_launch&)` once,
// and the closure lives until that returns.
#pragma once

#include <sycl/detail/closures.hpp>
#include <sycl/detail/kernel_properties.hpp>
#include <sycl/detail/reduction_closures.hpp>

namespace sycl::detail {

/// `bytes` holds a `Closure`. One whose only member is the kernel need not be built: the kernel
/// has the same bytes, and copying it would count its accessors' references for nothing.
template <kernel_kind Kind, class Name, class Closure, int Dimensions>
kernel_launch launch_of(const void* bytes, const range<Dimensions>& global,
                        const range<Dimensions>& local = {}) {
  kernel_launch launch{nullptr, bytes, {1, 1, 1}, {1, 1, 1}, 0, 0};
  for (int d = 0; d < Dimensions; ++d) {
    launch.global_size[Dimensions - 1 - d] = global[d];
    if constexpr (Kind == kernel_kind::nd_range) launch.local_size[Dimensions - 1 - d] = local[d];
  }
  detail::describe_launch<Kind, Dimensions, Name, decltype(Closure::kernel), Closure>(launch);
  return launch;
}

/// A product that overflows stays too large for any device, instead of wrapping to a valid size.
constexpr std::size_t saturating_product(std::size_t a, std::size_t b) noexcept {
  std::size_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? ~std::size_t{} : product;
}

template <class Name, class Submit, class Kernel>
void launch_single_task(Submit&& submit, const Kernel& kernel) {
  submit(launch_of<kernel_kind::single_task, Name, single_task_closure<Kernel>>(
      __builtin_addressof(kernel), range<1>(1)));
}

template <class Name, class Submit, int Dimensions, class Kernel>
void launch_offset_range(Submit&& submit, const range<Dimensions>& extent,
                         const id<Dimensions>& offset, const Kernel& kernel) {
  using closure_type = offset_range_closure<Dimensions, Kernel>;
  const closure_type closure{kernel, offset};
  submit(launch_of<kernel_kind::range, Name, closure_type>(&closure, extent));
}

template <class Name, class Submit, int Dimensions, class Kernel, class... Reductions>
void launch_reducing(Submit& submit, const range<Dimensions>& extent, const Kernel& kernel,
                     const Reductions&... reductions) {
  std::size_t work = 1;
  for (int d = 0; d < Dimensions; ++d) work = saturating_product(work, extent[d]);
  using closure_type = range_reduction_closure<Dimensions, Kernel, Reductions...>;
  const closure_type closure{kernel, {{{reductions}...}}, extent};
  kernel_launch launch = launch_of<kernel_kind::looped, Name, closure_type>(&closure, range{work});
  launch.scratch_bytes_per_group = closure.reductions.scratch_bytes_per_group;
  submit(launch);
}

template <class Name, class Submit, int Dimensions, class Kernel, class... Reductions>
void launch_reducing(Submit& submit, const nd_range<Dimensions>& space, const Kernel& kernel,
                     const Reductions&... reductions) {
  range<Dimensions> global = space.get_global_range();
  range<Dimensions> local = space.get_local_range();
  bool empty = false;
  for (int d = 0; d < Dimensions; ++d) empty |= global[d] == 0;
  // One idle group still runs, since a variable may have to be set to its identity.
  if (empty)
    for (int d = 0; d < Dimensions; ++d) global[d] = local[d] = local[d] == 0 ? 1 : local[d];
  using closure_type = nd_range_reduction_closure<Dimensions, Kernel, Reductions...>;
  const closure_type closure{kernel, {{{reductions}...}}, space.get_offset(), empty};
  kernel_launch launch =
      launch_of<kernel_kind::nd_range, Name, closure_type>(&closure, global, local);
  launch.scratch_bytes_per_group = closure.reductions.scratch_bytes_per_group;
  submit(launch);
}

/// Moves the kernel from behind the reductions to their front.
template <class Name, class Submit, class Space, std::size_t... Index, class... Rest>
void launch_with_reductions(Submit& submit, const Space& space, std::index_sequence<Index...>,
                            const Rest&... rest) {
  static_assert((is_reduction<__type_pack_element<Index, Rest...>> && ...),
                "only reductions may stand between the range and the kernel");
  const pack<const Rest&...> arguments{{rest}...};
  detail::launch_reducing<Name>(submit, space, detail::element<sizeof...(Index)>(arguments),
                                detail::element<Index>(arguments)...);
}

/// `rest` is any number of reductions, then the kernel. Properties may come first.
template <class Name, class Submit, int Dimensions, class... Rest>
void launch_range(Submit&& submit, const range<Dimensions>& extent, const Rest&... rest) {
  if constexpr (sizeof...(Rest) == 1)
    submit(launch_of<kernel_kind::range, Name, range_closure<Dimensions, Rest...>>(
        __builtin_addressof(rest)..., extent));
  else
    detail::launch_with_reductions<Name>(submit, extent,
                                         std::make_index_sequence<sizeof...(Rest) - 1>{}, rest...);
}

template <class Name, class Submit, int Dimensions, class... Values, class... Rest>
void launch_range(Submit&& submit, const range<Dimensions>& extent,
                  const ext::oneapi::experimental::properties<Values...>&, const Rest&... rest) {
  detail::launch_range<
      name_with_properties<Name, ext::oneapi::experimental::properties<Values...>>>(submit, extent,
                                                                                    rest...);
}

/// As for launch_range.
template <class Name, class Submit, int Dimensions, class... Rest>
void launch_nd_range(Submit&& submit, const nd_range<Dimensions>& space, const Rest&... rest) {
  if constexpr (sizeof...(Rest) == 1) {
    using closure_type = nd_range_closure<Dimensions, Rest...>;
    const closure_type closure{rest..., space.get_offset()};
    submit(launch_of<kernel_kind::nd_range, Name, closure_type>(&closure, space.get_global_range(),
                                                                space.get_local_range()));
  } else {
    detail::launch_with_reductions<Name>(submit, space,
                                         std::make_index_sequence<sizeof...(Rest) - 1>{}, rest...);
  }
}

template <class Name, class Submit, int Dimensions, class... Values, class... Rest>
void launch_nd_range(Submit&& submit, const nd_range<Dimensions>& space,
                     const ext::oneapi::experimental::properties<Values...>&, const Rest&... rest) {
  detail::launch_nd_range<
      name_with_properties<Name, ext::oneapi::experimental::properties<Values...>>>(submit, space,
                                                                                    rest...);
}

template <class Name, bool SizeIsGiven = true, class Submit, int Dimensions, class Kernel>
void launch_work_groups(Submit&& submit, const range<Dimensions>& groups,
                        const range<Dimensions>& size, const Kernel& kernel) {
  range<Dimensions> global;
  for (int d = 0; d < Dimensions; ++d) global[d] = saturating_product(groups[d], size[d]);
  submit(
      launch_of<kernel_kind::nd_range, Name, work_group_closure<Dimensions, Kernel, SizeIsGiven>>(
          __builtin_addressof(kernel), global, size));
}

template <class Name, class Submit, int Dimensions, class Kernel>
void launch_work_groups(Submit&& submit, const range<Dimensions>& groups, const Kernel& kernel) {
  // 64 work-items, in a line, a square or a cube.
  constexpr std::size_t side = Dimensions == 1 ? 64 : Dimensions == 2 ? 8 : 4;
  detail::launch_work_groups<Name, false>(submit, groups, range<Dimensions>() + side, kernel);
}

} // namespace sycl::detail
