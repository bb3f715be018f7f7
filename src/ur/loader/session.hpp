#pragma once

#include "ur/loader/adapter.hpp"
#include "ur/loader/device_selection.hpp"
#include "ur/loader/discovery.hpp"

#include <list>
#include <shared_mutex>
#include <vector>

namespace falx::ur {

/// What the loader holds from the first urLoaderInit to the last urLoaderTearDown.
struct session {
  /// Loads the adapters that the settings leave, all but OpenCL's. Throws setting_error.
  session();
  /// Loads the rest.
  void complete();

  /// The first `native_count` were there from the start.
  std::list<adapter> adapters;
  std::size_t native_count = 0;
  /// For those who read `adapters` without the loader's lock.
  std::shared_mutex growing;
  std::vector<failure> failures;
  /// After the adapters, so that it lets go of its devices first.
  device_selection selection;

private:
  void load(const adapter_file& file);

  std::vector<adapter_file> postponed_;
};

} // namespace falx::ur
