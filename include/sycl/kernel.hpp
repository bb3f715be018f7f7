#pragma once

#include <sycl/info/kernel.hpp>
#include <sycl/kernel_bundle.hpp>

namespace sycl {

/// One kernel of an executable bundle.
class FALX_API kernel {
public:
  kernel() = delete;
  /// Throws errc::invalid if the bundle lacks the kernel.
  kernel(detail::from_impl_t, detail::executable_bundle bundle, kernel_id id);

  backend get_backend() const noexcept { return bundle_.get_backend(); }
  context get_context() const { return bundle_.get_context(); }
  kernel_bundle<bundle_state::executable> get_kernel_bundle() const { return bundle_; }

  template <class Param> FALX_RELEASED typename Param::return_type get_info() const {
    return answer<Param>();
  }
  /// The library defines this for each descriptor in info::kernel_device_specific.
  template <class Param> typename Param::return_type get_info(const device& target) const;
  /// DPC++'s form for max_sub_group_size, which no size of group changes.
  template <class Param>
  typename Param::return_type get_info(const device& target, const range<3>&) const {
    return get_info<Param>(target);
  }
  template <class Param> FALX_USES_STD typename Param::return_type get_backend_info() const {
    return get_info<Param>();
  }
  /// For max_num_work_groups. The size of a group is a range or a number.
  template <class Param, class Queue, class Size>
  typename Param::return_type ext_oneapi_get_info(const Queue& target, const Size& group_size,
                                                  std::size_t local_bytes) const {
    if constexpr (std::is_integral_v<Size>)
      return most_cooperative_groups(target.get_device(), group_size, local_bytes);
    else
      return most_cooperative_groups(target.get_device(), group_size.size(), local_bytes);
  }

  friend bool operator==(const kernel& a, const kernel& b) {
    return a.id_ == b.id_ && a.bundle_ == b.bundle_;
  }
  friend bool operator!=(const kernel& a, const kernel& b) { return !(a == b); }

  /// How the runtime learns which kernel this is. Call it unqualified.
  friend const kernel_id& id_of(const kernel& object) noexcept { return object.id_; }

private:
  /// The library defines this for each descriptor in info::kernel.
  template <class Param> detail::answer_to<Param> answer() const;
  std::size_t most_cooperative_groups(const device& target, std::size_t group_size,
                                      std::size_t local_bytes) const;

  detail::executable_bundle bundle_;
  kernel_id id_;
};

} // namespace sycl

template <> struct std::hash<sycl::kernel> {
  std::size_t operator()(const sycl::kernel& object) const noexcept {
    return impl_of(id_of(object)).hash();
  }
};
