// Lets one function take USM pointers and buffers alike, and makes a command of a library's call.
#pragma once

#include <oneapi/mkl/detail/library.hpp>
#include <oneapi/mkl/exceptions.hpp>
#include <oneapi/mkl/types.hpp>

#include <functional>
#include <vector>

namespace falx::maths {

template <class Array> struct element_trait {};
template <class T> struct element_trait<T*> {
  using type = std::remove_const_t<T>;
};
template <class T, class Allocator> struct element_trait<sycl::buffer<T, 1, Allocator>> {
  using type = std::remove_const_t<T>;
};
template <class Array> using element_of = typename element_trait<std::decay_t<Array>>::type;

template <class T> struct real_trait {
  using type = T;
};
template <class T> struct real_trait<std::complex<T>> {
  using type = T;
};
template <class T> using real_of = typename real_trait<T>::type;

template <class T>
inline constexpr bool is_real = std::is_same_v<T, float> || std::is_same_v<T, double>;
template <class T> inline constexpr bool is_complex = !is_real<T> && is_real<real_of<T>>;

using events = std::vector<sycl::event>;

/// Inside a command, it gives where an array lies.
using address_finder = std::function<void*(const sycl::interop_handle&)>;
using array_binder = std::function<address_finder(sycl::handler&)>;

template <sycl::access_mode, class T> array_binder binder_of(T* pointer) {
  return [pointer](sycl::handler&) -> address_finder {
    return [pointer](const sycl::interop_handle&) {
      return const_cast<void*>(static_cast<const void*>(pointer));
    };
  };
}

/// The buffer must outlive the binder.
template <sycl::access_mode Mode, class T, class Allocator>
array_binder binder_of(sycl::buffer<T, 1, Allocator>& memory) {
  return [&memory](sycl::handler& group) -> address_finder {
    return [used = sycl::accessor<T, 1, Mode>(memory, group)](const sycl::interop_handle& native) {
      return native.get_backend() == sycl::backend::cuda
                 ? sycl::detail::from_number<void*>(
                       native.get_native_mem<sycl::backend::cuda>(used))
                 : native.get_native_mem<sycl::backend::native_cpu>(used);
    };
  };
}

/// What a kernel indexes to reach the array.
template <class T> T* kernel_view(T* pointer, sycl::handler&) { return pointer; }
template <class T, class Allocator>
auto kernel_view(sycl::buffer<T, 1, Allocator>& memory, sycl::handler& group) {
  return sycl::accessor(memory, group);
}

inline void require(library_kind kind, const sycl::queue& queue, const char* domain,
                    const char* function) {
  const sycl::backend which = queue.get_backend();
  const char* const obstacle = obstacle_to(kind, which);
  if (!obstacle) return;
  if (which == sycl::backend::cuda || which == sycl::backend::native_cpu)
    throw oneapi::mkl::library_not_found(domain, function, obstacle);
  throw oneapi::mkl::unsupported_device(domain, function, obstacle);
}

/// `work` takes the interop_handle and each array's address. Traces show `name`, a literal.
template <class Work>
sycl::event submit_call(sycl::queue& queue, const char* name,
                        const std::vector<array_binder>& arrays, const events& earlier, Work work) {
  return queue.submit([&](sycl::handler& group) {
    group.depends_on(earlier);
    std::vector<address_finder> finders;
    finders.reserve(arrays.size());
    for (const array_binder& each : arrays) finders.push_back(each(group));
    const auto call = [finders, work](const sycl::interop_handle& native) {
      std::vector<void*> addresses;
      addresses.reserve(finders.size());
      for (const address_finder& each : finders) addresses.push_back(each(native));
      work(native, addresses);
    };
    if (queue.get_backend() == sycl::backend::cuda)
      group.ext_codeplay_enqueue_native_command(call);
    else
      group.host_task(call);
    sycl::detail::name_host_call(group, name);
  });
}

} // namespace falx::maths
