// Branches of a kernel that depend on the device's architecture. The JIT keeps only the one taken,
// so no target need be named when the program is built.
#pragma once

#include <sycl/detail/builtins.hpp>
#include <sycl/ext/oneapi/experimental/architecture.hpp>

namespace sycl::detail {

/// A chain of tests. It is open until one has held.
class architecture_branches {
  using architecture = ext::oneapi::experimental::architecture;
  using arch_category = ext::oneapi::experimental::arch_category;

public:
  template <architecture... Any, class Function>
  architecture_branches else_if_architecture_is(Function function) {
    return take(((running() == Any) || ...), function);
  }
  template <arch_category... Any, class Function>
  architecture_branches else_if_architecture_is(Function function) {
    return take(((category_of(running()) == Any) || ...), function);
  }

#define FALX_COMPARISON(name, op)                                                                  \
  template <architecture Bound, class Function>                                                    \
  architecture_branches else_if_architecture_is_##name(Function function) {                        \
    return take(category_of(running()) == category_of(Bound) && running() op Bound, function);     \
  }
  FALX_COMPARISON(lt, <)
  FALX_COMPARISON(le, <=)
  FALX_COMPARISON(gt, >)
  FALX_COMPARISON(ge, >=)
#undef FALX_COMPARISON

  template <architecture Least, architecture Greatest, class Function>
  architecture_branches else_if_architecture_is_between(Function function) {
    static_assert(category_of(Least) == category_of(Greatest), "the bounds need one category");
    return take(running() >= Least && running() <= Greatest, function);
  }

  template <class Function> void otherwise(Function function) { take(true, function); }

private:
  static architecture running() noexcept { return architecture(__falx_architecture()); }

  template <class Function> architecture_branches take(bool holds, Function& function) {
    if (is_open_ && holds) {
      function();
      is_open_ = false;
    }
    return *this;
  }

  bool is_open_ = true;
};

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

#define FALX_FIRST_BRANCH(name)                                                                    \
  template <auto... Values, class Function> auto name(Function function) {                         \
    return sycl::detail::architecture_branches().else_##name<Values...>(function);                 \
  }
FALX_FIRST_BRANCH(if_architecture_is)
FALX_FIRST_BRANCH(if_architecture_is_lt)
FALX_FIRST_BRANCH(if_architecture_is_le)
FALX_FIRST_BRANCH(if_architecture_is_gt)
FALX_FIRST_BRANCH(if_architecture_is_ge)
FALX_FIRST_BRANCH(if_architecture_is_between)
#undef FALX_FIRST_BRANCH

} // namespace sycl::ext::oneapi::experimental
