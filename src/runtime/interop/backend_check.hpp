#pragma once

#include "runtime/platform/platform_impl.hpp"
#include "selection/names.hpp"

namespace falx::runtime {

inline std::string_view name_of(sycl::backend which) {
  return selection::name_of(static_cast<selection::backend>(which));
}

inline void expect(sycl::backend asked, const platform_impl& platform) {
  if (asked != platform.backend())
    fail(errc::backend_mismatch, "the object belongs to the back end ", name_of(platform.backend()),
         ", not to ", name_of(asked));
}

} // namespace falx::runtime
