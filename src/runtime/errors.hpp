#pragma once

#include "support/text.hpp"

#include <sycl/exception.hpp>

namespace falx::runtime {

using sycl::errc;
using sycl::detail::error_sink;
using sycl::detail::from_impl;
using sycl::detail::list_view;
using sycl::detail::make_ref;
using sycl::detail::owned_list;
using sycl::detail::ref;
using sycl::detail::shared_object;

/// Throws sycl::exception with the parts as its message.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(errc code, const Parts&... parts) {
  throw sycl::exception(code, concat(parts...));
}

} // namespace falx::runtime
