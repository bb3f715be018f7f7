// sycl_ext_oneapi_enqueue_functions: submission through free functions, which return no event.
// Each takes a handler or a queue first.
#pragma once

#include <sycl/queue.hpp>

namespace sycl::ext::oneapi::experimental {

template <class Range, class Properties = empty_properties_t> class launch_config {
public:
  launch_config(Range items, Properties = {}) : items_(items) {}

  friend Range items_of(const launch_config& config) { return config.items_; }

private:
  Range items_;
};

} // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

/// Where a command goes: into a command group, or into a new one on a queue.
class command_place {
public:
  command_place(handler& group) : group_(&group) {}
  command_place(const queue& target) : queue_(&target) {}

  template <class Function> void add(const Function& command) const {
    if (group_)
      command(*group_);
    else
      queue(*queue_).submit(command);
  }

  /// A function object comes before its reductions here, and a sycl::kernel before its arguments.
  template <class Name, class Space, class Kernel, class... Rest>
  void launch(const Space& items, const Kernel& code, const Rest&... rest) const {
    add([&](handler& group) {
      if constexpr (std::is_same_v<Kernel, kernel>) {
        group.set_args(rest...);
        group.parallel_for(items, code);
      } else {
        group.parallel_for<Name>(items, rest..., code);
      }
    });
  }

private:
  handler* group_ = nullptr;
  const queue* queue_ = nullptr;
};

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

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

template <class Name = sycl::detail::unnamed_kernel, class Kernel>
void single_task(sycl::detail::command_place place, const Kernel& code) {
  place.add([&](handler& group) { group.single_task<Name>(code); });
}
template <class... Arguments>
void single_task(sycl::detail::command_place place, const kernel& code,
                 const Arguments&... arguments) {
  place.add([&](handler& group) {
    group.set_args(arguments...);
    group.single_task(code);
  });
}

template <class Name = sycl::detail::unnamed_kernel, int Dimensions, class... Rest>
void parallel_for(sycl::detail::command_place place, range<Dimensions> items, const Rest&... rest) {
  place.launch<Name>(items, rest...);
}
template <class Name = sycl::detail::unnamed_kernel, int Dimensions, class Properties,
          class... Rest>
void parallel_for(sycl::detail::command_place place,
                  launch_config<range<Dimensions>, Properties> config, const Rest&... rest) {
  place.launch<sycl::detail::name_with_properties<Name, Properties>>(items_of(config), rest...);
}
template <class Name = sycl::detail::unnamed_kernel, int Dimensions, class... Rest>
void nd_launch(sycl::detail::command_place place, nd_range<Dimensions> items, const Rest&... rest) {
  place.launch<Name>(items, rest...);
}
template <class Name = sycl::detail::unnamed_kernel, int Dimensions, class Properties,
          class... Rest>
void nd_launch(sycl::detail::command_place place,
               launch_config<nd_range<Dimensions>, Properties> config, const Rest&... rest) {
  place.launch<sycl::detail::name_with_properties<Name, Properties>>(items_of(config), rest...);
}

// Each is a template, to be compiled only if it is called.

template <class = void>
void memcpy(sycl::detail::command_place place, void* to, const void* from, std::size_t bytes) {
  place.add([&](handler& group) { group.memcpy(to, from, bytes); });
}
template <class T>
void copy(sycl::detail::command_place place, const T* from, T* to, std::size_t count) {
  place.add([&](handler& group) { group.copy(from, to, count); });
}
template <class = void>
void memset(sycl::detail::command_place place, void* to, int value, std::size_t bytes) {
  place.add([&](handler& group) { group.memset(to, value, bytes); });
}
template <class T>
void fill(sycl::detail::command_place place, T* to, const T& pattern, std::size_t count) {
  place.add([&](handler& group) { group.fill(to, pattern, count); });
}
template <class = void>
void prefetch(sycl::detail::command_place place, void* address, std::size_t bytes) {
  place.add([&](handler& group) { group.prefetch(address, bytes); });
}
template <class = void>
void mem_advise(sycl::detail::command_place place, void* address, std::size_t bytes, int advice) {
  place.add([&](handler& group) { group.mem_advise(address, bytes, advice); });
}
template <class = void> void barrier(sycl::detail::command_place place) {
  place.add([](handler& group) { group.ext_oneapi_barrier(); });
}
template <class = void>
void partial_barrier(sycl::detail::command_place place, const std::vector<event>& earlier) {
  place.add([&](handler& group) { group.ext_oneapi_barrier(earlier); });
}
template <class = void>
void execute_graph(sycl::detail::command_place place, const sycl::detail::executable_graph& graph) {
  place.add([&](handler& group) { group.ext_oneapi_graph(graph); });
}

} // namespace sycl::ext::oneapi::experimental
