#pragma once

#include <sycl/access.hpp>
#include <sycl/context.hpp>

// With libstdc++, <mutex> would add the clocks to every program's compile time.
#ifdef __GLIBCXX__
#include <bits/std_mutex.h>
#else
#include <mutex>
#endif

namespace sycl {
namespace detail {

template <property_key Key> class mutex_property : public property_base<Key> {
public:
  mutex_property(std::mutex& guard) : mutex_(&guard) {}
  std::mutex* get_mutex_ptr() const { return mutex_; }

private:
  /// The library locks it. In libstdc++ and libc++ alike it is just a pthread_mutex_t.
  std::mutex* mutex_;
};

template <property_key Key> class context_property : public property_base<Key> {
public:
  context_property(const context& only) : context_(only) {}
  context get_context() const { return context_; }

private:
  context context_;
};

} // namespace detail

namespace property {

struct no_init : detail::property_base<detail::property_key::no_init> {};

namespace buffer {
struct use_host_ptr : detail::property_base<detail::property_key::buffer_use_host_ptr> {};
struct use_mutex : detail::mutex_property<detail::property_key::buffer_use_mutex> {
  using mutex_property::mutex_property;
};
struct context_bound : detail::context_property<detail::property_key::buffer_context_bound> {
  using context_property::context_property;
};
} // namespace buffer

} // namespace property

inline constexpr property::no_init no_init{};
/// Its name in the provisional specification.
inline constexpr property::no_init noinit{};

template <class T, int Dimensions, class Allocator> class buffer;

template <class T, int Dimensions, class Allocator>
struct is_property_of<property::buffer::use_host_ptr, buffer<T, Dimensions, Allocator>>
    : std::true_type {};
template <class T, int Dimensions, class Allocator>
struct is_property_of<property::buffer::use_mutex, buffer<T, Dimensions, Allocator>>
    : std::true_type {};
template <class T, int Dimensions, class Allocator>
struct is_property_of<property::buffer::context_bound, buffer<T, Dimensions, Allocator>>
    : std::true_type {};

template <class T, int Dimensions, access_mode Mode, target Target,
          access::placeholder IsPlaceholder>
struct is_property_of<property::no_init, accessor<T, Dimensions, Mode, Target, IsPlaceholder>>
    : std::true_type {};
template <class T, int Dimensions, access_mode Mode>
struct is_property_of<property::no_init, host_accessor<T, Dimensions, Mode>> : std::true_type {};

} // namespace sycl
