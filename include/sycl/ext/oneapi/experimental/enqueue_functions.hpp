// sycl_ext_oneapi_enqueue_functions: submission through free functions, which return no event.
#pragma once

#include <sycl/ext/oneapi/experimental/properties.hpp>
#include <sycl/queue.hpp>

#define SYCL_EXT_ONEAPI_ENQUEUE_FUNCTIONS 1

namespace sycl::ext::oneapi::experimental {

template <class Range, class Properties = empty_properties_t> class launch_config {
public:
  launch_config(Range items, Properties = {}) : items_(items) {}

  friend Range items_of(const launch_config& config) { return config.items_; }

private:
  Range items_;
};

template <class Function> event submit_with_event(queue target, Function&& function) {
  return target.submit([&](handler& group) { function(group); });
}
template <class... Values, class Function>
event submit_with_event(const queue& target, properties<Values...>, Function&& function) {
  return submit_with_event(target, function);
}
template <class... Arguments> void submit(const queue& target, Arguments&&... arguments) {
  submit_with_event(target, arguments...);
}

#define FALX_LIST(...) __VA_ARGS__
// Each function takes a handler or a queue.
#define FALX_ENQUEUE(head, parameters, ...)                                                        \
  FALX_LIST head(handler& group FALX_LIST parameters) { __VA_ARGS__; }                             \
  FALX_LIST head(queue target FALX_LIST parameters) {                                              \
    target.submit([&](handler& group) { __VA_ARGS__; });                                           \
  }
// A function object comes before its reductions here, and a sycl::kernel before its arguments.
#define FALX_LAUNCH(name, space, taken, ...)                                                       \
  FALX_ENQUEUE((template <class Name = sycl::detail::unnamed_kernel, __VA_ARGS__, class Kernel,    \
                          class... Rest>                                                           \
                void name),                                                                        \
               (, FALX_LIST space items, const Kernel& code, const Rest&... rest),                 \
               if constexpr (std::is_same_v<Kernel, kernel>) {                                     \
                 group.set_args(rest...);                                                          \
                 group.parallel_for(taken, code);                                                  \
               } else group.parallel_for<Name>(taken, rest..., code))

FALX_ENQUEUE((template <class Name = sycl::detail::unnamed_kernel, class Kernel> void single_task),
             (, const Kernel& code), group.single_task<Name>(code))
FALX_ENQUEUE((template <class... Arguments> void single_task),
             (, const kernel& code, const Arguments&... arguments), group.set_args(arguments...),
             group.single_task(code))
FALX_LAUNCH(parallel_for, (range<Dimensions>), items, int Dimensions)
FALX_LAUNCH(parallel_for, (launch_config<range<Dimensions>, Properties>), items_of(items),
            int Dimensions, class Properties)
FALX_LAUNCH(nd_launch, (nd_range<Dimensions>), items, int Dimensions)
FALX_LAUNCH(nd_launch, (launch_config<nd_range<Dimensions>, Properties>), items_of(items),
            int Dimensions, class Properties)

FALX_ENQUEUE((template <class = void> void memcpy),
             (, void* to, const void* from, std::size_t bytes), group.memcpy(to, from, bytes))
FALX_ENQUEUE((template <class T> void copy), (, const T* from, T* to, std::size_t count),
             group.copy(from, to, count))
FALX_ENQUEUE((template <class = void> void memset), (, void* to, int value, std::size_t bytes),
             group.memset(to, value, bytes))
FALX_ENQUEUE((template <class T> void fill), (, T* to, const T& pattern, std::size_t count),
             group.fill(to, pattern, count))
FALX_ENQUEUE((template <class = void> void prefetch), (, void* address, std::size_t bytes),
             group.prefetch(address, bytes))
FALX_ENQUEUE((template <class = void> void mem_advise),
             (, void* address, std::size_t bytes, int advice),
             group.mem_advise(address, bytes, advice))
FALX_ENQUEUE((template <class = void> void barrier), (), group.ext_oneapi_barrier())
FALX_ENQUEUE((template <class = void> void partial_barrier), (, const std::vector<event>& earlier),
             group.ext_oneapi_barrier(earlier))
FALX_ENQUEUE((template <class = void> void execute_graph),
             (, const sycl::detail::executable_graph& graph), group.ext_oneapi_graph(graph))

#undef FALX_LAUNCH
#undef FALX_ENQUEUE
#undef FALX_LIST

} // namespace sycl::ext::oneapi::experimental
