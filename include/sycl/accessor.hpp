// Access to a buffer from a command, and SYCL 1.2.1's constant and host accessors.
#pragma once

#include <sycl/detail/buffer_view.hpp>

namespace sycl {

template <class DataT, int Dimensions, access_mode AccessMode, target AccessTarget,
          access::placeholder IsPlaceholder>
class accessor : public detail::element_access<
                     detail::buffer_view<detail::at_least_one<Dimensions>>,
                     detail::accessed_type<DataT, AccessMode>, Dimensions,
                     detail::accessed_reference<DataT, AccessMode, addrspace_global>> {
  static_assert(!std::is_const_v<DataT> || AccessMode == access_mode::read,
                "an accessor to const elements can only read");

  using base = typename accessor::element_access;
  using sizes = range<detail::at_least_one<Dimensions>>;
  using assigned = detail::assigned_type<typename base::value_type, Dimensions>;

  static detail::access_request request(sizes whole, sizes extent, id<sizes::dimensions> offset) {
    return {AccessMode, AccessTarget, sizeof(DataT), whole, extent, offset};
  }

public:
  using typename base::value_type;
  template <access::decorated IsDecorated>
  using accessor_ptr = multi_ptr<value_type, detail::space_of(AccessTarget), IsDecorated>;

  accessor() = default;

  template <class T, class AllocatorT,
            detail::only_if<Dimensions == 0 && detail::holds_elements<T, DataT>> = 0>
  accessor(buffer<T, 1, AllocatorT>& memory, const property_list& properties = {})
      : base(memory, nullptr, request(memory.size(), memory.size() != 0, {}), properties) {}
  template <class T, class AllocatorT,
            detail::only_if<Dimensions == 0 && detail::holds_elements<T, DataT>> = 0>
  accessor(buffer<T, 1, AllocatorT>& memory, handler& group, const property_list& properties = {})
      : base(memory, &group, request(memory.size(), memory.size() != 0, {}), properties) {}

#define FALX_FORM(...) FALX_ACCESS_CONSTRUCTORS(accessor, __VA_ARGS__)
  FALX_ACCESS_FORMS(FALX_FORM, (), nullptr)
  FALX_ACCESS_FORMS(FALX_FORM, (, handler& group), &group)
#undef FALX_FORM

  template <class T, access_mode Mode, access::placeholder Placeholder,
            detail::only_if<detail::access_converts<T, Mode, DataT, AccessMode> ||
                            (__is_same(T, DataT) && Mode == AccessMode)> = 0>
  accessor(const accessor<T, Dimensions, Mode, AccessTarget, Placeholder>& other)
      : base(static_cast<const detail::buffer_view<sizes::dimensions>&>(other)) {}

  const accessor& operator=(const assigned& value) const {
    *this->elements() = value;
    return *this;
  }
  const accessor& operator=(assigned&& value) const {
    *this->elements() = static_cast<assigned&&>(value);
    return *this;
  }

  void swap(accessor& other) noexcept { this->exchange(other); }

  /// The start of the buffer, whatever the accessor's offset.
  auto get_pointer() const noexcept {
    if constexpr (AccessTarget == target::device)
      return get_multi_ptr<access::decorated::legacy>();
    else if constexpr (AccessTarget == target::constant_buffer)
      return multi_ptr<DataT, addrspace::constant_space>(
          const_cast<DataT*>(this->elements() - this->skipped()));
    else
      return this->elements() - this->skipped();
  }
  template <access::decorated IsDecorated>
  accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return accessor_ptr<IsDecorated>(this->elements() - this->skipped());
  }
};

#define FALX_FORM(parameters, ...)                                                                 \
  FALX_ACCESS_GUIDES(accessor, parameters, , detail::tag_traits<Tag>::where)
FALX_ACCESS_FORMS(FALX_FORM, (), nullptr)
FALX_ACCESS_FORMS(FALX_FORM, (, handler&), nullptr)
#undef FALX_FORM

} // namespace sycl

template <class DataT, int Dimensions, sycl::access_mode Mode, sycl::target Target,
          sycl::access::placeholder IsPlaceholder>
struct std::hash<sycl::accessor<DataT, Dimensions, Mode, Target, IsPlaceholder>>
    : sycl::detail::buffer_view_hash {};
