// The one friend through which Falx makes the objects that users may not construct.
#pragma once

namespace sycl::detail {

struct builder {
  template <class T, class... Arguments> static constexpr T make(const Arguments&... arguments) {
    return T(arguments...);
  }
};

} // namespace sycl::detail
