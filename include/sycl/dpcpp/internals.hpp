// Names from inside DPC++'s headers, which libraries use once they see its version macros.
#pragma once

#include <sycl/ext/oneapi/sub_group_mask.hpp>

namespace sycl::ext::oneapi::detail {

using namespace sycl::detail;

/// For oneDPL's radix sort.
struct Builder {
  template <class Mask> static Mask createSubGroupMask(std::uint64_t bits, std::size_t size) {
    return sycl::detail::builder::make<Mask>(bits, size);
  }
};

} // namespace sycl::ext::oneapi::detail
