#pragma once

#include <sycl/access.hpp>
#include <sycl/detail/command_group.hpp>
#include <sycl/detail/global_variable.hpp>
#include <sycl/detail/invoke.hpp>
#include <sycl/event.hpp>
#include <sycl/kernel.hpp>
#include <sycl/nd_range.hpp>

#include <memory>

namespace falx::runtime {
class command_group;
} // namespace falx::runtime

// The template parameters of an accessor, and its type.
#define FALX_ACCESSOR_PARAMETERS(n)                                                                \
  class T##n, int Dimensions##n, access_mode Mode##n, target Target##n,                            \
      access::placeholder IsPlaceholder##n
#define FALX_ACCESSOR(n) accessor<T##n, Dimensions##n, Mode##n, Target##n, IsPlaceholder##n>
// Likewise for a device_global, and one of its elements.
#define FALX_GLOBAL_PARAMETERS class T, class Properties
#define FALX_GLOBAL ext::oneapi::experimental::device_global<T, Properties>
#define FALX_ELEMENT std::remove_cv_t<std::remove_all_extents_t<T>>

namespace sycl {

namespace ext::oneapi::experimental {
struct image_descriptor;
} // namespace ext::oneapi::experimental

namespace detail {
class image_copies;
} // namespace detail

class FALX_API handler {
public:
  handler(detail::from_impl_t, falx::runtime::command_group& group) : group_(group) {}
  handler(const handler&) = delete;
  handler& operator=(const handler&) = delete;

  friend falx::runtime::command_group& impl_of(const handler& object) { return object.group_; }

  template <FALX_ACCESSOR_PARAMETERS(1)> void require(const FALX_ACCESSOR(1) & used) {
    require_state(state_of(used));
  }
  template <FALX_ACCESSOR_PARAMETERS(1)>
  void require(const ext::oneapi::experimental::dynamic_parameter<FALX_ACCESSOR(1)>& used) {
    require_parameter(used);
  }
  void depends_on(const event& earlier);
  FALX_RELEASED_OVERLOAD void depends_on(const std::vector<event>& earlier) {
    depend_on_all(earlier);
  }

  /// A kernel's arguments are its captures, or its function object's members, in order.
  template <class T> void set_arg(int index, const T& value) {
    if constexpr (std::is_base_of_v<detail::parameter_base, T>)
      set_parameter(index, value);
    else
      set_argument(index, detail::sized(detail::argument(value)));
  }
  template <class... Values> void set_args(const Values&... values) {
    [[maybe_unused]] int index = 0;
    (set_arg(index++, values), ...);
  }

  template <class Name = detail::unnamed_kernel, class Kernel>
  void single_task(const Kernel& kernel) {
    detail::launch_single_task<Name>(detail::kernel_sink{*this}, kernel);
  }

  template <class Name = detail::unnamed_kernel, class... Values, class Kernel>
  void single_task(ext::oneapi::experimental::properties<Values...> given, const Kernel& kernel) {
    single_task<detail::name_with_properties<Name, decltype(given)>>(kernel);
  }

  // `rest` is any properties and reductions, then the kernel. The fixed dimensions let a number or
  // a braced list stand for a range.
#define FALX_PARALLEL_FOR(dimensions)                                                              \
  template <class Name = detail::unnamed_kernel, class... Rest>                                    \
  void parallel_for(range<dimensions> items, const Rest&... rest) {                                \
    detail::launch_range<Name>(detail::kernel_sink{*this}, items, rest...);                        \
  }                                                                                                \
  void parallel_for(range<dimensions> items, const kernel& object) {                               \
    launch_object(object, detail::kernel_kind::range, dimensions, &items[0], nullptr);             \
  }                                                                                                \
  template <class Name = detail::unnamed_kernel, class Kernel>                                     \
  void parallel_for(range<dimensions> items, id<dimensions> offset, const Kernel& kernel) {        \
    detail::launch_offset_range<Name>(detail::kernel_sink{*this}, items, offset, kernel);          \
  }
  FALX_PARALLEL_FOR(1)
  FALX_PARALLEL_FOR(2)
  FALX_PARALLEL_FOR(3)
#undef FALX_PARALLEL_FOR

  // For calls that spell the dimensions out.
  template <class Name, int Dimensions, class... Rest>
  void parallel_for(detail::given<range<Dimensions>> items, const Rest&... rest) {
    parallel_for<Name>(items, rest...);
  }
  template <class Name, class Kernel, int Dimensions>
  void parallel_for(detail::given<range<Dimensions>> items, detail::given<id<Dimensions>> offset,
                    const Kernel& kernel) {
    parallel_for<Name>(items, offset, kernel);
  }
  template <int Dimensions>
  void parallel_for(detail::given<range<Dimensions>> items, const kernel& object) {
    parallel_for(items, object);
  }

  template <class Name = detail::unnamed_kernel, int Dimensions, class... Rest>
  void parallel_for(nd_range<Dimensions> items, const Rest&... rest) {
    detail::launch_nd_range<Name>(detail::kernel_sink{*this}, items, rest...);
  }

  template <class Name = detail::unnamed_kernel, class Kernel, int Dimensions>
  void parallel_for_work_group(range<Dimensions> groups, const Kernel& kernel) {
    detail::launch_work_groups<Name>(detail::kernel_sink{*this}, groups, kernel);
  }
  template <class Name = detail::unnamed_kernel, class Kernel, int Dimensions>
  void parallel_for_work_group(range<Dimensions> groups, range<Dimensions> group_size,
                               const Kernel& kernel) {
    detail::launch_work_groups<Name>(detail::kernel_sink{*this}, groups, group_size, kernel);
  }

  template <class Function> void host_task(Function&& function) {
    using held = std::decay_t<Function>;
    auto* const task = new detail::host_function_of<held>(static_cast<Function&&>(function));
    set_host_task(task);
    if constexpr (std::is_invocable_v<held&>)
      set_host_captures(__builtin_addressof(task->function), sizeof(held));
  }
  /// The function adds work to the native queue, where it runs in order with this queue's.
  template <class Function> void ext_codeplay_enqueue_native_command(Function&& function) {
    set_native_command(detail::make_host_function(static_cast<Function&&>(function)));
  }

  void memcpy(void* to, const void* from, std::size_t bytes);
  template <class T> void copy(const T* from, T* to, std::size_t count) {
    memcpy(to, from, bytes_in(count, sizeof(T)));
  }
  void memset(void* to, int value, std::size_t bytes);
  template <class T> void fill(void* to, const T& pattern, std::size_t count) {
    fill_memory(to, __builtin_addressof(pattern), sizeof(T), count);
  }

  /// To or from a bindless image. ext/oneapi/bindless_images.hpp lists the forms.
  template <class Copies = detail::image_copies, class... Arguments>
  void ext_oneapi_copy(const Arguments&... arguments) {
    Copies::run(*this, arguments...);
  }
  void ext_oneapi_memcpy2d(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                           std::size_t width, std::size_t height);
  template <class T>
  void ext_oneapi_copy2d(const T* from, std::size_t from_pitch, T* to, std::size_t to_pitch,
                         std::size_t width, std::size_t height) {
    ext_oneapi_memcpy2d(to, bytes_in(to_pitch, sizeof(T)), from, bytes_in(from_pitch, sizeof(T)),
                        bytes_in(width, sizeof(T)), height);
  }
  template <class = void>
  void ext_oneapi_memset2d(void* to, std::size_t pitch, int value, std::size_t width,
                           std::size_t height) {
    ext_oneapi_fill2d(to, pitch, static_cast<unsigned char>(value), width, height);
  }
  template <class T>
  void ext_oneapi_fill2d(void* to, std::size_t pitch, const T& pattern, std::size_t width,
                         std::size_t height) {
    fill_rows(to, pitch, __builtin_addressof(pattern), sizeof(T), width, height);
  }

  void prefetch(const void* address, std::size_t bytes);
  void mem_advise(const void* address, std::size_t bytes, int advice);

  template <FALX_GLOBAL_PARAMETERS>
  void memcpy(FALX_GLOBAL& to, const void* from, std::size_t bytes = sizeof(T),
              std::size_t offset = 0) {
    static_assert(!std::is_const_v<T>, "the destination of a copy must be writable");
    memcpy(locate(detail::sized(variable_of(to)), bytes, offset, 1), from, bytes);
  }
  template <FALX_GLOBAL_PARAMETERS>
  void memcpy(void* to, const FALX_GLOBAL& from, std::size_t bytes = sizeof(T),
              std::size_t offset = 0) {
    memcpy(to, locate(detail::sized(variable_of(from)), bytes, offset, 1), bytes);
  }
  template <FALX_GLOBAL_PARAMETERS>
  void copy(const FALX_ELEMENT* from, FALX_GLOBAL& to,
            std::size_t count = sizeof(T) / sizeof(FALX_ELEMENT), std::size_t first = 0) {
    static_assert(!std::is_const_v<T>, "the destination of a copy must be writable");
    memcpy(locate(detail::sized(variable_of(to)), count, first, sizeof *from), from,
           count * sizeof *from);
  }
  template <FALX_GLOBAL_PARAMETERS>
  void copy(const FALX_GLOBAL& from, FALX_ELEMENT* to,
            std::size_t count = sizeof(T) / sizeof(FALX_ELEMENT), std::size_t first = 0) {
    memcpy(to, locate(detail::sized(variable_of(from)), count, first, sizeof *to),
           count * sizeof *to);
  }

  template <FALX_ACCESSOR_PARAMETERS(1), class To>
  void copy(const FALX_ACCESSOR(1) & from, To* to) {
    copy_out(state_of(from), to);
  }
  template <FALX_ACCESSOR_PARAMETERS(1), class To>
  void copy(const FALX_ACCESSOR(1) & from, std::shared_ptr<To> to) {
    copy(from, to.get());
    keep(new detail::kept<std::shared_ptr<To>>(to));
  }
  template <class From, FALX_ACCESSOR_PARAMETERS(1)>
  void copy(const From* from, const FALX_ACCESSOR(1) & to) {
    static_assert(Mode1 != access_mode::read, "the destination of a copy must be writable");
    copy_in(from, state_of(to));
  }
  template <class From, FALX_ACCESSOR_PARAMETERS(1)>
  void copy(std::shared_ptr<From> from, const FALX_ACCESSOR(1) & to) {
    copy(from.get(), to);
    keep(new detail::kept<std::shared_ptr<From>>(from));
  }
  template <FALX_ACCESSOR_PARAMETERS(1), FALX_ACCESSOR_PARAMETERS(2)>
  void copy(const FALX_ACCESSOR(1) & from, const FALX_ACCESSOR(2) & to) {
    static_assert(Mode2 != access_mode::read, "the destination of a copy must be writable");
    copy_between(state_of(from), state_of(to));
  }
  template <FALX_ACCESSOR_PARAMETERS(1)>
  void fill(const FALX_ACCESSOR(1) & to, const std::remove_cv_t<T1>& value) {
    static_assert(Mode1 != access_mode::read, "the destination of a fill must be writable");
    fill_elements(state_of(to), __builtin_addressof(value));
  }
  template <FALX_ACCESSOR_PARAMETERS(1)> void update_host(const FALX_ACCESSOR(1) & which) {
    update_host_copy(state_of(which));
  }

  void ext_oneapi_graph(const detail::executable_graph& graph);

  /// The group waits for all earlier commands of the queue, and all later ones wait for it.
  void ext_oneapi_barrier();
  /// The group waits for `earlier`, and all later commands of the queue wait for it.
  FALX_RELEASED_OVERLOAD void ext_oneapi_barrier(const std::vector<event>& earlier) {
    barrier_after(earlier);
  }

  template <auto& Id>
  void
  set_specialization_constant(typename std::remove_reference_t<decltype(Id)>::value_type value) {
    set_constant(&Id, __builtin_addressof(value), sizeof value);
  }
  template <auto& Id> auto get_specialization_constant() const {
    return detail::specialization_at<Id>(find_constant(&Id));
  }

  void use_kernel_bundle(const kernel_bundle<bundle_state::executable>& bundle);

  void single_task(const kernel& object) {
    launch_object(object, detail::kernel_kind::single_task, 1, nullptr, nullptr);
  }
  template <int Dimensions> void parallel_for(nd_range<Dimensions> items, const kernel& object) {
    range<Dimensions> global = items.get_global_range();
    range<Dimensions> local = items.get_local_range();
    launch_object(object, detail::kernel_kind::nd_range, Dimensions, &global[0], &local[0]);
  }

  // SYCL 1.2.1's forms, which take the function's code from the object's bundle.
  template <class Name = detail::unnamed_kernel, class Kernel>
  void single_task(const kernel& object, const Kernel& function) {
    use_kernel_bundle(object.get_kernel_bundle());
    single_task<Name>(function);
  }
  template <class Name = detail::unnamed_kernel, class Space, class Kernel>
  void parallel_for(const kernel& object, Space items, const Kernel& function) {
    use_kernel_bundle(object.get_kernel_bundle());
    parallel_for<Name>(items, function);
  }

private:
  /// Throws errc::invalid if the product overflows.
  static std::size_t bytes_in(std::size_t count, std::size_t element_bytes);
  void require_state(detail::accessor_state* used);
  void require_parameter(const detail::parameter_base& parameter);
  void depend_on_all(detail::list_view<event> earlier);
  void barrier_after(detail::list_view<event> earlier);
  /// Takes a detail::argument.
  void set_argument(int index, detail::sized_struct value);
  void set_parameter(int index, const detail::parameter_base& parameter);
  void set_host_task(detail::ref<detail::host_function> function);
  /// Those of a host task that takes no interop_handle, and so can use only the host's memory.
  void set_host_captures(void* captures, std::size_t bytes);
  void set_native_command(detail::ref<detail::host_function> function);
  /// Element `first` of the device's copy of a detail::global_variable. Throws errc::invalid unless
  /// `count` elements fit there.
  void* locate(detail::sized_struct variable, std::size_t count, std::size_t first,
               std::size_t element_bytes);
  void fill_memory(void* to, const void* pattern, std::size_t pattern_bytes, std::size_t count);
  /// The pitch and the width count patterns.
  void fill_rows(void* to, std::size_t pitch, const void* pattern, std::size_t pattern_bytes,
                 std::size_t width, std::size_t height);
  void copy_out(detail::accessor_state* from, void* to);
  void copy_in(const void* from, detail::accessor_state* to);
  void copy_between(detail::accessor_state* from, detail::accessor_state* to);
  void fill_elements(detail::accessor_state* to, const void* value);
  void update_host_copy(detail::accessor_state* which);
  /// Holds the object until the command has finished.
  void keep(detail::ref<detail::shared_object> object);
  void launch_object(const kernel& object, detail::kernel_kind kind, int dimensions,
                     const std::size_t* global_size, const std::size_t* local_size);
  void set_constant(const void* id, const void* value, std::size_t bytes);
  const void* find_constant(const void* id) const;

  falx::runtime::command_group& group_;
};

} // namespace sycl
