// sycl_khr_static_addrspace_cast and sycl_khr_dynamic_addrspace_cast
#pragma once

#include <sycl/multi_ptr.hpp>

namespace sycl::khr {

template <addrspace Space, class T>
multi_ptr<T, Space, access::decorated::no> static_addrspace_cast(T* pointer) {
  return multi_ptr<T, Space, access::decorated::no>(pointer);
}
template <addrspace Space, class T, access::decorated Decoration>
multi_ptr<T, Space, Decoration>
static_addrspace_cast(multi_ptr<T, addrspace_generic, Decoration> pointer) {
  return multi_ptr<T, Space, Decoration>(pointer.get());
}

template <addrspace Space, class T>
multi_ptr<T, Space, access::decorated::no> dynamic_addrspace_cast(T* pointer) {
  return address_space_cast<Space, access::decorated::no>(pointer);
}
template <addrspace Space, class T, access::decorated Decoration>
multi_ptr<T, Space, Decoration>
dynamic_addrspace_cast(multi_ptr<T, addrspace_generic, Decoration> pointer) {
  return address_space_cast<Space, Decoration>(pointer.get());
}

} // namespace sycl::khr
