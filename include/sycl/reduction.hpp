// Names the variables that a kernel reduces into.
#pragma once

#include <sycl/access.hpp>
#include <sycl/detail/reduction_closures.hpp>
#include <sycl/property_list.hpp>
#include <sycl/span.hpp>

namespace sycl {

namespace property::reduction {

struct initialize_to_identity
    : detail::property_base<detail::property_key::reduction_initialize_to_identity> {};

} // namespace property::reduction

namespace detail {

template <class T> inline constexpr bool is_combiner = !std::is_convertible_v<T, property_list>;

template <class T, int Dimensions, std::size_t Count, class Target, class Operation>
auto make_reduction(const Target& target, const Operation& operation,
                    const property_list& properties, const T& identity) {
  static_assert(Count != dynamic_extent, "a reduction needs a span whose extent is a constant");
  return reduction_variable<T, Operation, true, Dimensions, Count, Target>{
      target,
      {operation, identity},
      properties.has_property<property::reduction::initialize_to_identity>()};
}

template <class T, int Dimensions, std::size_t Count, class Target, class Operation>
auto make_reduction(const Target& target, const Operation& operation,
                    const property_list& properties) {
  static_assert(Count != dynamic_extent, "a reduction needs a span whose extent is a constant");
  if constexpr (has_known_identity_v<Operation, T>) {
    return detail::make_reduction<T, Dimensions, Count>(target, operation, properties,
                                                        T(known_identity<Operation, T>::value));
  } else {
    if (properties.has_property<property::reduction::initialize_to_identity>())
      throw_exception(errc::invalid, "initialize_to_identity needs an identity, and none is known "
                                     "for this operation and type: pass one to sycl::reduction");
    return reduction_variable<T, Operation, false, Dimensions, Count, Target>{
        target, {operation}, false};
  }
}

template <class Buffer> auto reduction_accessor(Buffer& variable, handler& group) {
  if (variable.size() != 1)
    throw_exception(errc::invalid, "the buffer of a reduction must have exactly one element");
  return variable.template get_access<access_mode::read_write>(group);
}

} // namespace detail

template <class BufferT, class BinaryOperation>
auto reduction(BufferT variable, handler& group, BinaryOperation combiner,
               const property_list& properties = {}) {
  return detail::make_reduction<typename BufferT::value_type, 0, 1>(
      detail::reduction_accessor(variable, group), combiner, properties);
}

template <class T, class BinaryOperation>
auto reduction(T* variable, BinaryOperation combiner, const property_list& properties = {}) {
  return detail::make_reduction<T, 0, 1>(variable, combiner, properties);
}

template <class T, std::size_t Extent, class BinaryOperation>
auto reduction(span<T, Extent> variables, BinaryOperation combiner,
               const property_list& properties = {}) {
  return detail::make_reduction<T, 1, Extent>(variables.data(), combiner, properties);
}

template <class BufferT, class BinaryOperation,
          detail::only_if<detail::is_combiner<BinaryOperation>> = 0>
auto reduction(BufferT variable, handler& group, const typename BufferT::value_type& identity,
               BinaryOperation combiner, const property_list& properties = {}) {
  return detail::make_reduction<typename BufferT::value_type, 0, 1>(
      detail::reduction_accessor(variable, group), combiner, properties, identity);
}

template <class T, class BinaryOperation, detail::only_if<detail::is_combiner<BinaryOperation>> = 0>
auto reduction(T* variable, const detail::given<T>& identity, BinaryOperation combiner,
               const property_list& properties = {}) {
  return detail::make_reduction<T, 0, 1>(variable, combiner, properties, identity);
}

template <class T, std::size_t Extent, class BinaryOperation,
          detail::only_if<detail::is_combiner<BinaryOperation>> = 0>
auto reduction(span<T, Extent> variables, const detail::given<T>& identity,
               BinaryOperation combiner, const property_list& properties = {}) {
  return detail::make_reduction<T, 1, Extent>(variables.data(), combiner, properties, identity);
}

} // namespace sycl
