#pragma once

#include "runtime/errors.hpp"
#include "runtime/platform/ur_calls.hpp"

#include <sycl/backend.hpp>

namespace falx::runtime {

/// Everything else in the runtime holds a platform, directly or not, and so keeps UR alive. A
/// platform holds nothing of theirs: its devices and default context are in the inventory.
class platform_impl : public shared_object {
public:
  /// Takes a reference of its own to the adapter.
  platform_impl(const ur::session& session, ur_adapter_handle_t adapter,
                ur_platform_handle_t handle, sycl::backend backend);

  ur_platform_handle_t handle() const { return handle_; }
  ur_adapter_handle_t adapter() const { return adapter_.get(); }
  /// For reporting to the user. The runtime decides by capabilities, never by this.
  sycl::backend backend() const { return backend_; }
  std::string_view backend_name() const;

  std::string text(ur_platform_info_t what) const;

private:
  ur::session session_;
  ur::adapter adapter_;
  ur_platform_handle_t handle_;
  sycl::backend backend_;
};

/// The words of a list in an info query's answer.
std::vector<std::string> words_of(std::string_view list, char separator);

} // namespace falx::runtime
