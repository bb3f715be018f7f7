// Pointers that say which kind of USM they point to. Both kinds are global memory on every device.
#pragma once

#include <sycl/multi_ptr.hpp>

namespace sycl::ext::intel {

template <class T, access::decorated Decorated = access::decorated::legacy>
using device_ptr = global_ptr<T, Decorated>;
template <class T> using raw_device_ptr = raw_global_ptr<T>;
template <class T> using decorated_device_ptr = decorated_global_ptr<T>;

template <class T, access::decorated Decorated = access::decorated::legacy>
using host_ptr = global_ptr<T, Decorated>;
template <class T> using raw_host_ptr = raw_global_ptr<T>;
template <class T> using decorated_host_ptr = decorated_global_ptr<T>;

} // namespace sycl::ext::intel
