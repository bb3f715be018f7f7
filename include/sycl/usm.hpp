// Unified shared memory. An allocation that fails gives a null pointer.
#pragma once

#include <sycl/context.hpp>

namespace sycl {

class queue;

namespace usm {
enum class alloc : int { host, device, shared, unknown };
} // namespace usm

// Every other form comes down to one of these two. An alignment of 0 asks for the usual one.
FALX_API void* aligned_alloc(std::size_t alignment, std::size_t bytes, const device& target,
                             const context& owner, usm::alloc kind,
                             const property_list& properties = {});
FALX_API void* aligned_alloc(std::size_t alignment, std::size_t bytes, const queue& target,
                             usm::alloc kind, const property_list& properties = {});
FALX_API void* aligned_alloc_host(std::size_t alignment, std::size_t bytes, const context& owner,
                                  const property_list& properties = {});

FALX_API void free(void* pointer, const context& owner);
FALX_API void free(void* pointer, const queue& owner);

FALX_API usm::alloc get_pointer_type(const void* pointer, const context& owner);
FALX_API device get_pointer_device(const void* pointer, const context& owner);

namespace detail {

/// A size that overflows becomes one that no allocation can have.
template <class T> constexpr std::size_t usm_bytes(std::size_t count) {
  return count > ~std::size_t{0} / sizeof(T) ? ~std::size_t{0} : count * sizeof(T);
}

/// An alignment that is no power of two stays as it is, to be refused.
template <class T> constexpr std::size_t usm_alignment(std::size_t asked) {
  return (asked & (asked - 1)) == 0 && asked < alignof(T) ? alignof(T) : asked;
}

} // namespace detail

#define FALX_LIST(...) __VA_ARGS__

// The typed and the unaligned forms of an aligned, untyped allocation function.
#define FALX_USM_FORMS(plain, aligned, parameters, arguments)                                      \
  inline void* plain(std::size_t bytes, FALX_LIST parameters,                                      \
                     const property_list& properties = {}) {                                       \
    return sycl::aligned(0, bytes, FALX_LIST arguments, properties);                               \
  }                                                                                                \
  template <class T>                                                                               \
  T* aligned(std::size_t alignment, std::size_t count, FALX_LIST parameters,                       \
             const property_list& properties = {}) {                                               \
    return static_cast<T*>(sycl::aligned(detail::usm_alignment<T>(alignment),                      \
                                         detail::usm_bytes<T>(count), FALX_LIST arguments,         \
                                         properties));                                             \
  }                                                                                                \
  template <class T>                                                                               \
  T* plain(std::size_t count, FALX_LIST parameters, const property_list& properties = {}) {        \
    return sycl::aligned<T>(0, count, FALX_LIST arguments, properties);                            \
  }

// All four forms for one kind of memory.
#define FALX_USM_KIND(kind, parameters, arguments)                                                 \
  inline void* aligned_alloc_##kind(std::size_t alignment, std::size_t bytes,                      \
                                    FALX_LIST parameters, const property_list& properties = {}) {  \
    return sycl::aligned_alloc(alignment, bytes, FALX_LIST arguments, usm::alloc::kind,            \
                               properties);                                                        \
  }                                                                                                \
  FALX_USM_FORMS(malloc_##kind, aligned_alloc_##kind, parameters, arguments)

FALX_USM_FORMS(malloc, aligned_alloc, (const device& target, const context& owner, usm::alloc kind),
               (target, owner, kind))
FALX_USM_FORMS(malloc, aligned_alloc, (const queue& target, usm::alloc kind), (target, kind))
FALX_USM_FORMS(malloc_host, aligned_alloc_host, (const context& owner), (owner))
FALX_USM_KIND(host, (const queue& target), (target))
FALX_USM_KIND(device, (const device& target, const context& owner), (target, owner))
FALX_USM_KIND(device, (const queue& target), (target))
FALX_USM_KIND(shared, (const device& target, const context& owner), (target, owner))
FALX_USM_KIND(shared, (const queue& target), (target))

#undef FALX_USM_KIND
#undef FALX_USM_FORMS
#undef FALX_LIST

} // namespace sycl
