// What one work-item of each kind of kernel runs. See kernel_entry.
#pragma once

#include <sycl/kernel_handler.hpp>
#include <sycl/nd_item.hpp>

namespace sycl::detail {

template <class Kernel, class... Arguments>
auto probe_call(int) -> decltype(void(std::declval<const Kernel&>()(std::declval<Arguments>()...)),
                                 std::true_type{});
template <class Kernel, class... Arguments> std::false_type probe_call(...);

template <class Kernel, class... Arguments>
inline constexpr bool takes = decltype(probe_call<Kernel, Arguments...>(0))::value;

/// Asked in this order, so that a generic lambda is never instantiated with an argument too many.
template <class Kernel, class... Arguments> constexpr bool needs_kernel_handler() {
  if constexpr (takes<Kernel, Arguments...>)
    return false;
  else
    return takes<Kernel, Arguments..., kernel_handler>;
}

template <class Kernel, class... Arguments>
void call_kernel(const Kernel& kernel, Arguments&&... arguments) {
  if constexpr (needs_kernel_handler<Kernel, Arguments...>())
    kernel(static_cast<Arguments&&>(arguments)..., make_kernel_handler());
  else
    kernel(static_cast<Arguments&&>(arguments)...);
}

template <int Dimensions, class Kernel, class... Reducers> constexpr bool needs_offset_free_item() {
  if constexpr (takes<Kernel, item<Dimensions>, Reducers&...>)
    return false; // NOLINT(bugprone-branch-clone): with ||, both calls would be instantiated
  else if constexpr (takes<Kernel, item<Dimensions>, Reducers&..., kernel_handler>)
    return false;
  else
    return takes<Kernel, item<Dimensions, false>, Reducers&...> ||
           takes<Kernel, item<Dimensions, false>, Reducers&..., kernel_handler>;
}

/// The item converts to an id or a number, if that is what the kernel takes.
template <int Dimensions, class Kernel, class... Reducers>
void call_range_kernel(const Kernel& kernel, const id<Dimensions>& index,
                       const range<Dimensions>& extent, Reducers&... reducers) {
  using argument = item<Dimensions, !needs_offset_free_item<Dimensions, Kernel, Reducers...>()>;
  detail::call_kernel(kernel, builder::make<argument>(index, extent), reducers...);
}

template <class Kernel> struct single_task_closure {
  Kernel kernel;

  void operator()() const { detail::call_kernel(kernel); }
};

template <int Dimensions, class Kernel> struct range_closure {
  Kernel kernel;

  void operator()() const {
    detail::call_range_kernel(kernel, global_id<Dimensions>(), global_size<Dimensions>());
  }
};

template <int Dimensions, class Kernel> struct offset_range_closure {
  Kernel kernel;
  id<Dimensions> offset;

  void operator()() const { detail::call_kernel(kernel, this_item(offset)); }
};

template <int Dimensions, class Kernel> struct nd_range_closure {
  Kernel kernel;
  id<Dimensions> offset;

  void operator()() const { detail::call_kernel(kernel, this_nd_item(offset)); }
};

template <int Dimensions, class Kernel, bool SizeIsGiven> struct work_group_closure {
  Kernel kernel;

  void operator()() const {
    __falx_run_as_group();
    detail::call_kernel(kernel, this_group(id<Dimensions>(), SizeIsGiven));
  }
};

} // namespace sycl::detail
