// Where the headers hand a kernel to the plugin, and then to the runtime. The plugin knows the
// names in this file.
#pragma once

#include <cstddef>
#include <type_traits>

namespace falx::image {
struct descriptor;
} // namespace falx::image

/// The plugin replaces a call with the address of the descriptor of `entry`, a kernel_entry.
extern "C" falx::image::descriptor* __falx_describe_kernel(void (*entry)(const void*)) noexcept;

/// The plugin replaces a call with the kernel name that `tag`, a kernel_name_tag, stands for.
extern "C" const char* __falx_kernel_name(void (*tag)()) noexcept;

/// Only in kernels: where the `size` bytes of a specialization constant's value lie. `id` is the
/// address of a specialization_id, as a constant. They are aligned to 128.
extern "C" const void* __falx_specialization_value(const void* id, std::size_t size) noexcept;

/// Lets kernels in other files call a function.
#define SYCL_EXTERNAL __attribute__((annotate("falx.external")))

namespace sycl::detail {

enum class kernel_kind : int {
  single_task,
  range,
  nd_range,
  /// A one-dimensional nd_range whose sizes the runtime picks. Its work-items share the work out
  /// among themselves, as those of a reduction over a range do.
  looped
};

/// The name of a kernel that the user did not name.
struct unnamed_kernel;

/// One work-item of a kernel. `Closure` wraps the user's function object, of type `Kernel`, as its
/// member `kernel`; calling it builds the arguments from the built-ins and calls that.
template <kernel_kind Kind, int Dimensions, class Name, class Kernel, class Closure>
void kernel_entry(const void* closure) {
  (*static_cast<const Closure*>(closure))();
}

template <kernel_kind Kind, int Dimensions, class Name, class Kernel, class Closure>
falx::image::descriptor* describe_kernel() {
  return __falx_describe_kernel(&kernel_entry<Kind, Dimensions, Name, Kernel, Closure>);
}

template <class Name> void kernel_name_tag() {}

/// The `id_name` in the images of the kernel called `Name`.
template <class Name> const char* kernel_id_name() {
  return __falx_kernel_name(&kernel_name_tag<Name>);
}

/// The arguments of a SYCL attribute, as the plugin restates them: their count, then each.
template <std::size_t Count> struct attribute_list {
  std::size_t words[Count + 1];
};

/// A negative size becomes zero, which the plugin refuses.
template <class... Values>
constexpr attribute_list<sizeof...(Values)> attribute_values(Values... values) {
  return {
      {sizeof...(Values),
       (std::is_signed_v<Values> && values < Values{} ? 0 : static_cast<std::size_t>(values))...}};
}

/// As each local size of an nd_range, it leaves the choice to the runtime.
inline constexpr std::size_t automatic_size = ~std::size_t{0};

/// All that the runtime needs to launch a kernel. It copies the closure's bytes.
struct kernel_launch {
  falx::image::descriptor* image;
  const void* closure;
  /// Axis 0 first, and 1 on unused axes. For a looped kernel, axis 0 holds the amount of work; such
  /// a kernel runs even if that is zero.
  std::size_t global_size[3];
  /// Only for an nd_range kernel.
  std::size_t local_size[3];
  /// If not zero, __falx_scratch() gives 128 zeroed bytes, which the kernel must leave zero,
  /// followed by this many uninitialised bytes for each work-group.
  std::size_t scratch_bytes_per_group;
  /// If not zero, all its work-groups must run at the same time, and it gets the scratch header.
  std::size_t is_cooperative;
};

class accessor_state;

/// The part of a buffer accessor that the runtime patches in its copy of a closure: it sets `data`
/// to the start of the buffer's memory on the device and clears `state`.
struct buffer_slot {
  void* data;
  accessor_state* state;
};

/// Where a local accessor's memory lies, counted from __falx_local_base().
struct local_slot {
  std::size_t offset;
};

} // namespace sycl::detail
