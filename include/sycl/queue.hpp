#pragma once

#include <sycl/context.hpp>
#include <sycl/device.hpp>
#include <sycl/device_selector.hpp>
#include <sycl/handler.hpp>
#include <sycl/info/queue.hpp>
#include <sycl/queue_properties.hpp>

#include <optional>

namespace falx::runtime {
class queue_impl;
} // namespace falx::runtime

namespace sycl {

class FALX_API queue : public detail::handle<queue, falx::runtime::queue_impl> {
public:
  using handle::handle;

  explicit queue(const property_list& properties = {});
  explicit queue(const device& target, const property_list& properties = {});
  explicit queue(const context& owner, const device& target, const property_list& properties = {});

  FALX_RELEASED_OVERLOAD
  explicit queue(const async_handler& on_error, const property_list& properties = {})
      : queue(device(), on_error, properties) {}
  FALX_RELEASED_OVERLOAD
  explicit queue(const device& target, const async_handler& on_error,
                 const property_list& properties = {})
      : queue(make(nullptr, target, detail::sink_of(on_error), properties)) {}
  FALX_RELEASED_OVERLOAD
  explicit queue(const context& owner, const device& target, const async_handler& on_error,
                 const property_list& properties = {})
      : queue(make(&owner, target, detail::sink_of(on_error), properties)) {}

  /// SYCL 1.2.1's selectors convert to a queue, as they do under DPC++.
  queue(const device_selector& selector) : queue(device(selector)) {}
  template <class Selector, class = detail::if_selector<Selector>>
  explicit queue(const Selector& selector, const property_list& properties = {})
      : queue(device(selector), properties) {}
  template <class Selector, class = detail::if_selector<Selector>>
  explicit queue(const Selector& selector, const async_handler& on_error,
                 const property_list& properties = {})
      : queue(device(selector), on_error, properties) {}
  template <class Selector, class = detail::if_selector<Selector>>
  explicit queue(const context& owner, const Selector& selector,
                 const property_list& properties = {})
      : queue(owner, select(owner, detail::selector_ref(__builtin_addressof(selector))),
              properties) {}
  template <class Selector, class = detail::if_selector<Selector>>
  explicit queue(const context& owner, const Selector& selector, const async_handler& on_error,
                 const property_list& properties = {})
      : queue(owner, select(owner, detail::selector_ref(__builtin_addressof(selector))), on_error,
              properties) {}

  backend get_backend() const noexcept;
  context get_context() const;
  device get_device() const;
  bool is_in_order() const;

  /// The library defines this for each descriptor in info::queue.
  template <class Param> typename Param::return_type get_info() const;
  template <class Param> typename Param::return_type get_backend_info() const {
    return get_info<Param>();
  }

  template <class Property> bool has_property() const noexcept {
    return properties().has_property<Property>();
  }
  template <class Property> Property get_property() const {
    return properties().get_property<Property>();
  }

  template <class Function> event submit(Function function) {
    return submit_group(detail::group_function(function));
  }
  template <class Function> event submit(Function function, const queue& fallback) {
    return submit_group(detail::group_function(function), fallback);
  }

  void wait() const;
  void wait_and_throw() const;
  void throw_asynchronous() const;

  /// Whether all that was submitted has finished.
  bool ext_oneapi_empty() const;
  bool khr_empty() const { return ext_oneapi_empty(); }
  /// Sends launches on that are waiting to be joined with the next.
  void khr_flush() const noexcept;
  void ext_oneapi_prod() const noexcept { khr_flush(); }
  /// These two throw errc::invalid unless the queue is in order. The event is a barrier's, and
  /// there is none before the first command.
  template <class Event = event>
  FALX_USES_STD std::optional<Event> ext_oneapi_get_last_event() const {
    if (!in_order_has_commands()) return std::nullopt;
    return queue(*this).ext_oneapi_submit_barrier();
  }
  void ext_oneapi_set_external_event(const event& earlier);
  ext::oneapi::experimental::queue_state ext_oneapi_get_state() const;
  ext::oneapi::experimental::command_graph<> ext_oneapi_get_graph() const;
  event ext_oneapi_submit_barrier();
  FALX_RELEASED_OVERLOAD event ext_oneapi_submit_barrier(const std::vector<event>& earlier) {
    return submit([&](handler& group) { group.ext_oneapi_barrier(earlier); });
  }

#define FALX_LIST(...) __VA_ARGS__
#define FALX_SUBMIT(...) return submit([&](handler& group) { __VA_ARGS__; })

  // A shortcut comes alone, after one event and after several. The events go between the
  // parameters `before` and `after`. Each is a template, to be compiled only if it is called.
#define FALX_FORM(head, parameters, ...)                                                           \
  FALX_LIST head parameters { FALX_SUBMIT(__VA_ARGS__); }
#define FALX_SHORTCUT(head, before, after, call)                                                   \
  FALX_FORM(head, (FALX_LIST before FALX_LIST after), group.call)                                  \
  FALX_FORM(head, (FALX_LIST before, event earlier FALX_LIST after), group.depends_on(earlier),    \
            group.call)                                                                            \
  FALX_FORM(head, (FALX_LIST before, const std::vector<event>& earlier FALX_LIST after),           \
            group.depends_on(earlier), group.call)
#define FALX_PARALLEL_FOR(space, ...)                                                              \
  FALX_SHORTCUT((template <class Name = detail::unnamed_kernel, __VA_ARGS__> event parallel_for),  \
                (space items), (, const Rest&... rest), parallel_for<Name>(items, rest...))

  FALX_PARALLEL_FOR(range<1>, class... Rest)
  FALX_PARALLEL_FOR(range<2>, class... Rest)
  FALX_PARALLEL_FOR(range<3>, class... Rest)
  FALX_PARALLEL_FOR(detail::given<range<Dimensions>>, int Dimensions, class... Rest)
  FALX_PARALLEL_FOR(nd_range<Dimensions>, int Dimensions, class... Rest)
  FALX_SHORTCUT((template <class = void> event ext_oneapi_graph),
                (const detail::executable_graph& graph), (), ext_oneapi_graph(graph))
  FALX_SHORTCUT((template <class = void> event memcpy),
                (void* to, const void* from, std::size_t bytes), (), memcpy(to, from, bytes))
  FALX_SHORTCUT((template <class T> event copy), (const T* from, T* to, std::size_t count), (),
                copy(from, to, count))
  FALX_SHORTCUT((template <class = void> event memset), (void* to, int value, std::size_t bytes),
                (), memset(to, value, bytes))
  FALX_SHORTCUT((template <class T> event fill), (void* to, const T& pattern, std::size_t count),
                (), fill(to, pattern, count))
  FALX_SHORTCUT((template <class = void> event prefetch), (const void* address, std::size_t bytes),
                (), prefetch(address, bytes))
  FALX_SHORTCUT((template <class = void> event mem_advise),
                (const void* address, std::size_t bytes, int advice), (),
                mem_advise(address, bytes, advice))

  FALX_SHORTCUT((template <class From, class To> event ext_oneapi_copy),
                (From from, To to, const ext::oneapi::experimental::image_descriptor& image), (),
                ext_oneapi_copy(from, to, image))
  FALX_SHORTCUT((template <class From> event ext_oneapi_copy),
                (From * from, void* to, const ext::oneapi::experimental::image_descriptor& image,
                 std::size_t device_pitch),
                (), ext_oneapi_copy(from, to, image, device_pitch))
  FALX_SHORTCUT((template <class Memory> event ext_oneapi_copy),
                (Memory from, const ext::oneapi::experimental::image_descriptor& image, Memory to,
                 const ext::oneapi::experimental::image_descriptor& other),
                (), ext_oneapi_copy(from, image, to, other))
  FALX_SHORTCUT((template <class To> event ext_oneapi_copy),
                (const void* from, range<3> from_offset, range<3> from_whole, To to,
                 range<3> to_offset, const ext::oneapi::experimental::image_descriptor& image,
                 range<3> extent),
                (), ext_oneapi_copy(from, from_offset, from_whole, to, to_offset, image, extent))
  FALX_SHORTCUT((template <class From, class To> event ext_oneapi_copy),
                (From from, range<3> from_offset,
                 const ext::oneapi::experimental::image_descriptor& image, To* to,
                 range<3> to_offset, range<3> to_whole, range<3> extent),
                (), ext_oneapi_copy(from, from_offset, image, to, to_offset, to_whole, extent))
  FALX_SHORTCUT((template <class = void> event ext_oneapi_memcpy2d),
                (void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                 std::size_t width, std::size_t height),
                (), ext_oneapi_memcpy2d(to, to_pitch, from, from_pitch, width, height))
  FALX_SHORTCUT((template <class T> event ext_oneapi_copy2d),
                (const T* from, std::size_t from_pitch, T* to, std::size_t to_pitch,
                 std::size_t width, std::size_t height),
                (), ext_oneapi_copy2d(from, from_pitch, to, to_pitch, width, height))
  FALX_SHORTCUT((template <class = void> event ext_oneapi_memset2d),
                (void* to, std::size_t pitch, int value, std::size_t width, std::size_t height), (),
                ext_oneapi_memset2d(to, pitch, value, width, height))
  FALX_SHORTCUT((template <class T> event ext_oneapi_fill2d),
                (void* to, std::size_t pitch, const T& pattern, std::size_t width,
                 std::size_t height),
                (), ext_oneapi_fill2d(to, pitch, pattern, width, height))

  // Copies to and from a device_global, whose last two parameters have defaults.
#define FALX_GLOBAL_COPY(name, left, right, unit)                                                  \
  FALX_FORM((template <FALX_GLOBAL_PARAMETERS> event name),                                        \
            (left a, right b, std::size_t count = sizeof(T) / sizeof(unit), std::size_t first = 0, \
             const std::vector<event>& earlier = {}),                                              \
            group.depends_on(earlier), group.name(a, b, count, first))                             \
  FALX_FORM((template <FALX_GLOBAL_PARAMETERS> event name),                                        \
            (left a, right b, std::size_t count, std::size_t first, event earlier),                \
            group.depends_on(earlier), group.name(a, b, count, first))
  FALX_GLOBAL_COPY(memcpy, FALX_GLOBAL&, const void*, char)
  FALX_GLOBAL_COPY(memcpy, void*, const FALX_GLOBAL&, char)
  // NOLINTBEGIN(bugprone-sizeof-expression): a variable that is no array is its one element
  FALX_GLOBAL_COPY(copy, const FALX_ELEMENT*, FALX_GLOBAL&, FALX_ELEMENT)
  FALX_GLOBAL_COPY(copy, const FALX_GLOBAL&, FALX_ELEMENT*, FALX_ELEMENT)
  // NOLINTEND(bugprone-sizeof-expression)

#define FALX_SINGLE_TASK(before, ...)                                                              \
  FALX_FORM((template <class Name = detail::unnamed_kernel, class Kernel> event single_task),      \
            (FALX_LIST before const Kernel& kernel), __VA_ARGS__ group.single_task<Name>(kernel))  \
  FALX_FORM((template <class Name = detail::unnamed_kernel, class... Values, class Kernel>         \
             event single_task),                                                                   \
            (FALX_LIST before ext::oneapi::experimental::properties<Values...> given,              \
             const Kernel& kernel),                                                                \
            __VA_ARGS__ group.single_task<Name>(given, kernel))
  FALX_SINGLE_TASK((), )
  FALX_SINGLE_TASK((event earlier, ), group.depends_on(earlier), )
  FALX_SINGLE_TASK((const std::vector<event>& earlier, ), group.depends_on(earlier), )
#undef FALX_SINGLE_TASK

  template <FALX_ACCESSOR_PARAMETERS(1), class To>
  event copy(const FALX_ACCESSOR(1) & from, To* to) {
    FALX_SUBMIT(group.copy(from, to));
  }
  template <FALX_ACCESSOR_PARAMETERS(1), class To>
  event copy(const FALX_ACCESSOR(1) & from, const std::shared_ptr<To>& to) {
    FALX_SUBMIT(group.copy(from, to));
  }
  template <class From, FALX_ACCESSOR_PARAMETERS(1)>
  event copy(const From* from, const FALX_ACCESSOR(1) & to) {
    FALX_SUBMIT(group.copy(from, to));
  }
  template <class From, FALX_ACCESSOR_PARAMETERS(1)>
  event copy(const std::shared_ptr<From>& from, const FALX_ACCESSOR(1) & to) {
    FALX_SUBMIT(group.copy(from, to));
  }
  template <FALX_ACCESSOR_PARAMETERS(1), FALX_ACCESSOR_PARAMETERS(2)>
  event copy(const FALX_ACCESSOR(1) & from, const FALX_ACCESSOR(2) & to) {
    FALX_SUBMIT(group.copy(from, to));
  }
  template <FALX_ACCESSOR_PARAMETERS(1)>
  event fill(const FALX_ACCESSOR(1) & to, const std::remove_cv_t<T1>& value) {
    FALX_SUBMIT(group.fill(to, value));
  }
  template <FALX_ACCESSOR_PARAMETERS(1)> event update_host(const FALX_ACCESSOR(1) & which) {
    FALX_SUBMIT(group.update_host(which));
  }

#undef FALX_GLOBAL_COPY
#undef FALX_PARALLEL_FOR
#undef FALX_SHORTCUT
#undef FALX_FORM
#undef FALX_SUBMIT
#undef FALX_LIST

private:
  /// With no `owner`, the queue is in the device's default context.
  static queue make(const context* owner, const device& target,
                    const detail::ref<detail::error_sink>& on_error,
                    const property_list& properties);
  static device select(const context& owner, detail::selector_ref selector);
  const property_list& properties() const noexcept;
  bool in_order_has_commands() const;
  event submit_group(detail::group_function function);
  event submit_group(detail::group_function function, const queue& fallback);

  /// oneDPL overlays two words on a queue.
  [[maybe_unused]] void* spare_ = nullptr;
};

} // namespace sycl

template <> struct std::hash<sycl::queue> : sycl::detail::handle_hash<sycl::queue> {};
