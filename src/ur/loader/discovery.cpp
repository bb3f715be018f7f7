#include "ur/loader/discovery.hpp"

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/log.hpp"
#include "support/settings.hpp"
#include "support/shared_library.hpp"

#include <array>

#include <sys/stat.h>

namespace falx::ur {
namespace {

constexpr std::string_view file_prefix = "libur_adapter_";
constexpr std::array usual_names{"level_zero", "level_zero_v2", "cuda",
                                 "hip",        "opencl",        "native_cpu"};

/// Paths between commas. One that holds a comma, or begins or ends in a space, goes in quotes.
std::vector<std::string> read_paths(const char* setting) {
  const std::string text = settings::text(setting).value_or("");
  std::vector<std::string> paths;
  for (std::string_view rest = text; !rest.empty();) {
    std::size_t end = rest.find(',');
    std::string_view path = trim(rest.substr(0, end));
    if (rest.front() == '"' || rest.front() == '\'') {
      const std::size_t close = rest.find(rest.front(), 1);
      end = rest.find(',', close);
      if (close == std::string_view::npos || trim(rest.substr(0, end)).size() != close + 1)
        throw setting_error(setting, rest, "paths between commas, each bare or wholly in quotes");
      path = rest.substr(1, close - 1);
    }
    if (!path.empty()) paths.push_back(expand_home(path));
    rest = end == std::string_view::npos ? "" : trim(rest.substr(end + 1));
  }
  return paths;
}

std::string name_from(std::string_view path) {
  std::string_view name = path.substr(path.rfind('/') + 1);
  if (!name.starts_with(file_prefix)) return std::string(name.empty() ? path : name);
  name.remove_prefix(file_prefix.size());
  return std::string(name.substr(0, name.find(".so")));
}

/// A link that leads nowhere counts, so that it is reported as broken.
bool is_present(const std::string& path) {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0;
}

std::vector<std::string> search_folders() {
  constexpr const char* setting = "UR_ADAPTERS_SEARCH_PATH";
  std::vector<std::string> folders = read_paths(setting);
  for (const std::string& folder : folders)
    if (!is_present(folder + '/'))
      log::warn(setting, ": \"", folder, "\" is not a folder; expected folders between commas");
  folders.push_back(own_folder());
  return folders;
}

} // namespace

std::vector<adapter_file> find_adapter_files() {
  std::vector<adapter_file> files;
  for (const std::string& path : read_paths("UR_ADAPTERS_FORCE_LOAD")) {
    // dlopen looks for a bare name on the library path alone, never in the current folder.
    const bool is_here = path.find('/') == std::string::npos && is_present(path);
    files.push_back({name_from(path), is_here ? "./" + path : path});
  }
  if (!files.empty()) return files;

  const std::vector<std::string> folders = search_folders();
  for (const char* name : usual_names) {
    for (const std::string& folder : folders) {
      const std::string path = concat(folder, '/', file_prefix, name, ".so.0");
      if (!is_present(path)) continue;
      files.push_back({name, path});
      break;
    }
  }
  return files;
}

} // namespace falx::ur
