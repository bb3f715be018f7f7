#pragma once

#include "ur/dispatch_tables.hpp"

#include <string>

namespace falx::ur {

/// Why a back end is not in use.
struct failure {
  std::string name;
  std::string reason;
  std::string remedy;
  ur_falx_failure_kind_t kind;
};

/// An adapter that has something to offer, with the loader's own reference to it. Its library stays
/// loaded until the process ends, since a driver's threads and exit handlers outlive any release.
class adapter {
public:
  /// Throws failure.
  adapter(const std::string& name, const std::string& path);
  adapter(const adapter&) = delete;
  adapter& operator=(const adapter&) = delete;
  ~adapter();

  ur_adapter_handle_t handle() const { return handle_; }
  const ur_falx_dditable_t& additions() const { return additions_; }
  /// Whether its handles point to a whole dispatch_tables.
  bool has_inline_additions() const { return has_inline_additions_; }

private:
  ur_adapter_handle_t handle_ = nullptr;
  ur_falx_dditable_t additions_{};
  bool has_inline_additions_ = false;
};

} // namespace falx::ur
