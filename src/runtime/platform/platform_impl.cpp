#include "runtime/platform/platform_impl.hpp"

#include "selection/names.hpp"

namespace falx::runtime {

platform_impl::platform_impl(const ur::session& session, ur_adapter_handle_t adapter,
                             ur_platform_handle_t handle, sycl::backend backend)
    : session_(session), handle_(handle), backend_(backend) {
  if (const ur_result_t result = urAdapterRetain(adapter); result != UR_RESULT_SUCCESS)
    fail(errc::runtime, "urAdapterRetain failed with ", ur::name_of(result));
  adapter_ = ur::adapter(adapter);
}

std::string_view platform_impl::backend_name() const {
  return selection::name_of(static_cast<selection::backend>(backend_));
}

std::string platform_impl::text(ur_platform_info_t what) const {
  return ur::read_info<std::string>([&](std::size_t size, void* value, std::size_t* size_out) {
    FALX_UR(*this, urPlatformGetInfo, handle_, what, size, value, size_out);
  });
}

std::vector<std::string> words_of(std::string_view list, char separator) {
  const std::vector<std::string_view> words = split(list, separator);
  return {words.begin(), words.end()};
}

} // namespace falx::runtime
