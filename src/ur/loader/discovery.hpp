// Which adapter libraries there are.
#pragma once

#include <string>
#include <vector>

namespace falx::ur {

struct adapter_file {
  std::string name; ///< "cuda" for libur_adapter_cuda.so.0; otherwise the file's name.
  std::string path;
};

/// Those that UR_ADAPTERS_FORCE_LOAD lists. Without it, the first file of each usual name in the
/// folders of UR_ADAPTERS_SEARCH_PATH and then the loader's own. Throws setting_error.
std::vector<adapter_file> find_adapter_files();

} // namespace falx::ur
