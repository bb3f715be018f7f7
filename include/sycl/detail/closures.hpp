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

/// What a kernel takes after the arguments, if it takes those at all.
enum class call_form { none, plain, with_handler, with_handler_reference };

/// Asked in this order, so that a generic lambda is never instantiated with an argument too many.
template <class Kernel, class... Arguments> constexpr call_form form_of() {
  if constexpr (takes<Kernel, Arguments...>)
    return call_form::plain;
  else if constexpr (takes<Kernel, Arguments..., kernel_handler>)
    return call_form::with_handler;
  else
    return takes<Kernel, Arguments..., kernel_handler&> ? call_form::with_handler_reference
                                                        : call_form::none;
}

template <class Kernel, class... Arguments>
void call_kernel(const Kernel& kernel, Arguments&&... arguments) {
  constexpr call_form form = form_of<Kernel, Arguments...>();
  if constexpr (form == call_form::with_handler) {
    kernel(static_cast<Arguments&&>(arguments)..., make_kernel_handler());
  } else if constexpr (form == call_form::with_handler_reference) {
    kernel_handler constants = make_kernel_handler();
    kernel(static_cast<Arguments&&>(arguments)..., constants);
  } else {
    kernel(static_cast<Arguments&&>(arguments)...);
  }
}

template <class... Types> struct type_list {};
template <class T> struct chosen_type {
  using type = T;
};

/// The first candidate that the kernel takes before its reducers. If it takes none, the compiler's
/// complaint is about `Fallback`.
template <class Kernel, class Fallback, class First, class... Others, class... Reducers>
constexpr auto first_taken(type_list<Reducers...> reducers) {
  if constexpr (form_of<Kernel, First, Reducers&...>() != call_form::none)
    return chosen_type<First>();
  else if constexpr (sizeof...(Others) != 0)
    return first_taken<Kernel, Fallback, Others...>(reducers);
  else
    return chosen_type<Fallback>();
}

/// Calls a kernel with its nd_item or group: a temporary, unless it asks for `auto&` or the like.
template <class Kernel, class Item, class... Reducers>
void call_with_item(const Kernel& kernel, Item&& item, Reducers&... reducers) {
  using taken = decltype(first_taken<Kernel, Item&&, Item&&, Item&>(type_list<Reducers...>()));
  detail::call_kernel(kernel, static_cast<typename taken::type>(item), reducers...);
}

/// An item also converts to an id or a number, and may lose its offset, if the kernel asks for
/// that.
template <int Dimensions, class Kernel, class... Reducers>
void call_range_kernel(const Kernel& kernel, item<Dimensions>&& whole, Reducers&... reducers) {
  using plain = item<Dimensions>;
  using offset_free = item<Dimensions, false>;
  using taken =
      typename decltype(first_taken<Kernel, plain&&, plain&&, offset_free&&, plain&, offset_free&,
                                    id<Dimensions>&>(type_list<Reducers...>()))::type;
  if constexpr (__is_same(__decay(taken), plain)) {
    detail::call_kernel(kernel, static_cast<taken>(whole), reducers...);
  } else if constexpr (__is_same(__decay(taken), offset_free)) {
    auto part = builder::make<offset_free>(whole.get_id(), whole.get_range());
    detail::call_kernel(kernel, static_cast<taken>(part), reducers...);
  } else {
    id<Dimensions> index = whole.get_id();
    detail::call_kernel(kernel, index, reducers...);
  }
}

template <class Kernel> struct single_task_closure {
  Kernel kernel;

  void operator()() const { detail::call_kernel(kernel); }
};

template <int Dimensions, class Kernel> struct range_closure {
  Kernel kernel;

  void operator()() const {
    detail::call_range_kernel(kernel, builder::make<item<Dimensions>>(global_id<Dimensions>(),
                                                                      global_size<Dimensions>()));
  }
};

template <int Dimensions, class Kernel> struct offset_range_closure {
  Kernel kernel;
  id<Dimensions> offset;

  void operator()() const { detail::call_range_kernel(kernel, this_item(offset)); }
};

template <int Dimensions, class Kernel> struct nd_range_closure {
  Kernel kernel;
  id<Dimensions> offset;

  void operator()() const { detail::call_with_item(kernel, this_nd_item(offset)); }
};

template <int Dimensions, class Kernel, bool SizeIsGiven> struct work_group_closure {
  Kernel kernel;

  void operator()() const {
    __falx_run_as_group();
    detail::call_with_item(kernel, this_group(id<Dimensions>(), SizeIsGiven));
  }
};

} // namespace sycl::detail
