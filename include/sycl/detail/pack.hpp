// A tuple that is an aggregate, trivially copyable if its elements are, and cheap to compile.
#pragma once

#include <cstddef>
#include <utility>

namespace sycl::detail {

template <std::size_t Index, class T> struct pack_element {
  T value;
};

template <class Indices, class... Types> struct indexed_pack;
template <std::size_t... Index, class... Types>
struct indexed_pack<std::index_sequence<Index...>, Types...> : pack_element<Index, Types>... {};

template <class... Types> using pack = indexed_pack<std::index_sequence_for<Types...>, Types...>;

template <std::size_t Index, class T> T& element(pack_element<Index, T>& from) noexcept {
  return from.value;
}
template <std::size_t Index, class T>
const T& element(const pack_element<Index, T>& from) noexcept {
  return from.value;
}

} // namespace sycl::detail
