#pragma once

#include "ur/loader/adapter.hpp"
#include "ur/loader/device_selection.hpp"

#include <list>
#include <vector>

namespace falx::ur {

/// What the loader holds from the first urLoaderInit to the last urLoaderTearDown.
struct session {
  /// Loads the adapters that the settings leave. Throws setting_error.
  session();

  std::list<adapter> adapters;
  std::vector<failure> failures;
  /// After the adapters, so that it lets go of its devices first.
  device_selection selection;
};

} // namespace falx::ur
