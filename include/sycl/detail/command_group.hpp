// What the headers' templates hand to the command group that a handler builds.
#pragma once

#include <sycl/detail/kernel_entry.hpp>
#include <sycl/detail/opencl_types.hpp>
#include <sycl/property_list.hpp>

namespace sycl {
class handler;
class interop_handle;
} // namespace sycl

namespace sycl::detail {

/// Makes a kernel_launch the group's command. The closure's bytes are copied before it returns.
FALX_API void set_kernel(handler& group, sized_struct request);

struct kernel_sink {
  void operator()(const kernel_launch& launch) const { set_kernel(group, sized(launch)); }
  handler& group;
};

/// Gives the group's host task or native command a name for traces. The text is copied.
FALX_API void name_host_call(handler& group, const char* name);

/// Sets local memory aside, and returns the offset for a local_slot.
FALX_API std::size_t reserve_local(handler& group, std::size_t bytes, std::size_t alignment);

/// What all copies of a buffer accessor share.
class accessor_state : public shared_object {
public:
  property_list properties;
  bool placeholder = false;
};

class parameter_base;

/// A value for one of a kernel's captures, by reference.
struct argument {
  template <class T>
  explicit argument(const T& value)
      : data(__builtin_addressof(value)), bytes(sizeof(T)), accessor(accessor_of(value, 0)),
        local_bytes(local_bytes_of(value, 0)), is_address(holds_address<T>) {
  } // NOLINT(bugprone-sizeof-expression): T may be a pointer

  template <class T>
  static auto accessor_of(const T& value, int)
      -> decltype(static_cast<accessor_state*>(state_of(value))) {
    return state_of(value);
  }
  template <class T> static accessor_state* accessor_of(const T&, long) { return nullptr; }

  template <class T>
  static auto local_bytes_of(const T& value, int) -> decltype(offset_of(value), value.byte_size()) {
    return value.empty() ? 1 : value.byte_size();
  }
  template <class T> static std::size_t local_bytes_of(const T&, long) { return 0; }

  template <class T>
  static constexpr bool holds_address =
      std::is_null_pointer_v<T> ||
      (std::is_pointer_v<T> && !std::is_same_v<T, cl_mem> && !std::is_same_v<T, cl_sampler>);

  const void* data;
  std::size_t bytes;
  /// Null unless the value is a buffer accessor.
  accessor_state* accessor;
  // Only a kernel that another compiler made needs these.
  /// 0 unless the value is a local accessor.
  std::size_t local_bytes;
  bool is_address;
};

struct host_function : shared_object {
  virtual void call(const interop_handle& interop) = 0;
};

template <class Function> struct host_function_of final : host_function {
  explicit host_function_of(Function from) : function(static_cast<Function&&>(from)) {}

  void call(const interop_handle& interop) override {
    if constexpr (std::is_invocable_v<Function&>)
      function();
    else
      call_with(interop);
  }

  // A template, since interop_handle may still be incomplete here.
  template <class Handle> void call_with(const Handle& interop) {
    Handle copy = interop;
    if constexpr (std::is_invocable_v<Function&, Handle&>)
      function(copy);
    else
      function(static_cast<Handle&&>(copy));
  }

  Function function;
};

template <class Function> ref<host_function> make_host_function(Function&& function) {
  return new host_function_of<std::decay_t<Function>>(static_cast<Function&&>(function));
}

/// A command group function, by reference.
struct group_function {
  template <class Function>
  explicit group_function(Function& function)
      : state(const_cast<void*>(static_cast<const void*>(__builtin_addressof(function)))),
        call([](void* state, handler& group) { (*static_cast<Function*>(state))(group); }) {}

  void* state;
  void (*call)(void* state, handler& group);
};

} // namespace sycl::detail
