#pragma once

#include <sycl/detail/buffer_view.hpp>

namespace sycl {

/// The constructor waits until the host may use the buffer. Commands that conflict with the access
/// are held back until the last copy is destroyed. With a handler, as DPC++ allows, it is for that
/// group's host task instead.
template <class DataT, int Dimensions, access_mode AccessMode>
class host_accessor
    : public detail::element_access<detail::buffer_view<detail::at_least_one<Dimensions>>,
                                    detail::accessed_type<DataT, AccessMode>, Dimensions> {
  static_assert(!std::is_const_v<DataT> || AccessMode == access_mode::read,
                "an accessor to const elements can only read");

  using base = typename host_accessor::element_access;
  using sizes = range<detail::at_least_one<Dimensions>>;
  using assigned = detail::assigned_type<typename base::value_type, Dimensions>;

  static detail::access_request request(sizes whole, sizes extent, id<sizes::dimensions> offset) {
    return {AccessMode, target::host_buffer, sizeof(DataT), whole, extent, offset};
  }

public:
  host_accessor() = default;

  template <class T, class AllocatorT,
            detail::only_if<Dimensions == 0 && detail::holds_elements<T, DataT>> = 0>
  host_accessor(buffer<T, 1, AllocatorT>& memory, const property_list& properties = {})
      : base(memory, nullptr, request(memory.size(), memory.size() != 0, {}), properties) {}

#define FALX_FORM(...) FALX_ACCESS_CONSTRUCTORS(host_accessor, __VA_ARGS__)
  FALX_ACCESS_FORMS(FALX_FORM, (), nullptr)
  FALX_ACCESS_FORMS(FALX_FORM, (, handler& group), &group)
#undef FALX_FORM

  template <class T, access_mode Mode,
            detail::only_if<detail::access_converts<T, Mode, DataT, AccessMode>> = 0>
  host_accessor(const host_accessor<T, Dimensions, Mode>& other)
      : base(static_cast<const detail::buffer_view<sizes::dimensions>&>(other)) {}

  const host_accessor& operator=(const assigned& value) const {
    *this->elements() = value;
    return *this;
  }
  const host_accessor& operator=(assigned&& value) const {
    *this->elements() = static_cast<assigned&&>(value);
    return *this;
  }

  void swap(host_accessor& other) noexcept { this->exchange(other); }

  /// The start of the buffer, whatever the accessor's offset.
  typename base::value_type* get_pointer() const noexcept {
    return this->elements() - this->skipped();
  }
};

#define FALX_FORM(parameters, ...) FALX_ACCESS_GUIDES(host_accessor, parameters, )
FALX_ACCESS_FORMS(FALX_FORM, (), nullptr)
FALX_ACCESS_FORMS(FALX_FORM, (, handler&), nullptr)
#undef FALX_FORM

} // namespace sycl

template <class DataT, int Dimensions, sycl::access_mode Mode>
struct std::hash<sycl::host_accessor<DataT, Dimensions, Mode>> : sycl::detail::buffer_view_hash {};
