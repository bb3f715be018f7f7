#pragma once

#include <sycl/backend.hpp>
#include <sycl/detail/boundary.hpp>
#include <sycl/detail/graph_declarations.hpp>
#include <sycl/info/event.hpp>

#include <functional>
#include <vector>

namespace falx::runtime {
class event_impl;
} // namespace falx::runtime

namespace sycl {

class FALX_API event : public detail::handle<event, falx::runtime::event_impl> {
public:
  using handle::handle;

  /// An event that is complete already.
  event();

  backend get_backend() const noexcept;
  FALX_RELEASED std::vector<event> get_wait_list() const { return wait_list(); }

  void wait() const;
  void wait_and_throw() const;
  FALX_RELEASED_OVERLOAD static void wait(const std::vector<event>& events) {
    for (const event& each : events) each.wait();
  }
  FALX_RELEASED_OVERLOAD static void wait_and_throw(const std::vector<event>& events) {
    wait(events);
    for (const event& each : events) each.wait_and_throw();
  }

  /// The library defines these for each descriptor in info::event and info::event_profiling.
  template <class Param> typename Param::return_type get_info() const;
  template <class Param> typename Param::return_type get_profiling_info() const;
  template <class Param> typename Param::return_type get_backend_info() const {
    return get_info<Param>();
  }

  /// The time of one node in this submission of a graph. It waits until that is known.
  template <class Param>
  typename Param::return_type
  ext_oneapi_get_profiling_info(const ext::oneapi::experimental::node& which) const;

private:
  detail::owned_list<event> wait_list() const;
};

} // namespace sycl

template <> struct std::hash<sycl::event> : sycl::detail::handle_hash<sycl::event> {};
