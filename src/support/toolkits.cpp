#include "support/toolkits.hpp"

#include "support/settings.hpp"
#include "support/shared_library.hpp"
#include "support/text.hpp"

#include <glob.h>

#include <filesystem>
#include <vector>

namespace falx {
namespace {

using folder_list = std::vector<std::string>;

/// Keeps glob from reading anything into a folder's name.
std::string literally(std::string_view folder) {
  std::string pattern;
  for (const char letter : folder) (pattern += letter == '/' ? "" : "\\") += letter;
  return pattern;
}

void add_set_folders(folder_list& folders, std::initializer_list<const char*> variables) {
  for (const char* variable : variables)
    if (const char* value = std::getenv(variable); value && *value)
      folders.push_back(literally(value));
}

/// Patterns for the roots to look under, the most deliberate choice first.
folder_list roots(std::initializer_list<const char*> toolkit_settings, const char* compiler,
                  std::initializer_list<const char*> usual) {
  folder_list folders;
  for (const char* name : toolkit_settings)
    if (const auto folder = settings::text(name)) folders.push_back(literally(*folder));
  add_set_folders(folders, {"CONDA_PREFIX", "VIRTUAL_ENV"});
  // Falx itself may lie in an environment that is not active.
  folders.push_back(literally(own_folder()) + "/..");
  const char* const path = std::getenv("PATH");
  for (const std::string_view folder : split(path ? path : "", ':')) {
    std::error_code missing;
    const auto program = std::filesystem::canonical(concat(folder, '/', compiler), missing);
    if (!missing) folders.push_back(literally(program.parent_path().parent_path().native()));
  }
  folders.insert(folders.end(), usual.begin(), usual.end());
  if (const char* home = std::getenv("HOME")) folders.push_back(literally(home) + "/.local");
  return folders;
}

folder_list nvidia_roots() {
  return roots(
      {"CUDA_HOME", "CUDA_PATH"}, "nvcc",
      {"/usr/local/cuda", "/opt/cuda", "/usr/local/cuda-*", "/usr/lib/cuda", "/usr", "/usr/local"});
}

/// Of several matches, the last by name is taken to be the newest.
std::optional<std::string> find_under(const folder_list& folders,
                                      std::initializer_list<const char*> places,
                                      const std::string& file) {
  for (const std::string& root : folders)
    for (const char* place : places) {
      glob_t found{};
      std::optional<std::string> path;
      if (glob(concat(root, '/', place, '/', file).c_str(), 0, nullptr, &found) == 0)
        path = found.gl_pathv[found.gl_pathc - 1];
      globfree(&found);
      if (path) return path;
    }
  return std::nullopt;
}

} // namespace

std::optional<std::string> find_libdevice() {
  return find_under(nvidia_roots(),
                    {"nvvm/libdevice", "lib", "lib/nvidia-cuda-toolkit/libdevice",
                     "lib/python3*/*-packages/nvidia/*/nvvm/libdevice"},
                    "libdevice.10.bc");
}

std::optional<std::string> find_ocml() {
  return find_under(roots({"ROCM_PATH"}, "hipcc", {"/opt/rocm", "/opt/rocm-*", "/usr"}),
                    {"amdgcn/bitcode", "lib/amdgcn/bitcode", "lib/x86_64-linux-gnu/amdgcn/bitcode",
                     "lib/llvm*/lib/clang/*/amdgcn/bitcode",
                     "lib/llvm*/lib/clang/*/lib/amdgcn/bitcode"},
                    "ocml.bc");
}

std::optional<std::string> find_nvidia_library(const std::string& file) {
  return find_under(nvidia_roots(), {"lib64", "lib", "lib/python3*/*-packages/nvidia/*/lib"}, file);
}

} // namespace falx
