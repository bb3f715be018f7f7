// The JIT takes the read-only path wherever that is safe, so this is a plain load on every device.
#pragma once

namespace sycl::ext::oneapi::experimental::cuda {

template <class T> T ldg(const T* at) { return *at; }

} // namespace sycl::ext::oneapi::experimental::cuda
