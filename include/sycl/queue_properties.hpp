#pragma once

#include <sycl/property_list.hpp>

namespace sycl {

class queue;

#define FALX_QUEUE_PROPERTY(space, name)                                                           \
  namespace space {                                                                                \
  struct name : sycl::detail::property_base<sycl::detail::property_key::queue_##name> {};          \
  }                                                                                                \
  template <> struct is_property_of<space::name, queue> : std::true_type {};

FALX_QUEUE_PROPERTY(property::queue, in_order)
FALX_QUEUE_PROPERTY(property::queue, enable_profiling)
FALX_QUEUE_PROPERTY(ext::oneapi::property::queue, discard_events)
FALX_QUEUE_PROPERTY(ext::oneapi::property::queue, priority_low)
FALX_QUEUE_PROPERTY(ext::oneapi::property::queue, priority_normal)
FALX_QUEUE_PROPERTY(ext::oneapi::property::queue, priority_high)
FALX_QUEUE_PROPERTY(ext::intel::property::queue, immediate_command_list)
FALX_QUEUE_PROPERTY(ext::intel::property::queue, no_immediate_command_list)

#undef FALX_QUEUE_PROPERTY

} // namespace sycl
