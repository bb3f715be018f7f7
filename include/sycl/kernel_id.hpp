// The identity of a kernel that the program defines.
#pragma once

#include <sycl/detail/boundary.hpp>
#include <sycl/detail/kernel_entry.hpp>

#include <functional>
#include <vector>

namespace falx::runtime {
class kernel_id_impl;
} // namespace falx::runtime

namespace sycl {

class FALX_API kernel_id : public detail::handle<kernel_id, falx::runtime::kernel_id_impl> {
public:
  using handle::handle;
  kernel_id() = delete;

  /// The kernel's name class, or else its file and line.
  const char* get_name() const noexcept;
};

namespace detail {

/// `name` comes from kernel_id_name. Throws errc::runtime if no loaded kernel has it.
FALX_API kernel_id find_kernel_id(const char* name);
FALX_API owned_list<kernel_id> kernel_ids();

} // namespace detail

template <class KernelName> kernel_id get_kernel_id() {
  return detail::find_kernel_id(detail::kernel_id_name<KernelName>());
}

FALX_RELEASED std::vector<kernel_id> get_kernel_ids() { return detail::kernel_ids(); }

} // namespace sycl

template <> struct std::hash<sycl::kernel_id> : sycl::detail::handle_hash<sycl::kernel_id> {};
