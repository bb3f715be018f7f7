// Where people have NVIDIA's and AMD's files: a toolkit, a distribution's packages, a conda
// environment, or pip's packages.
#pragma once

#include <optional>
#include <string>

namespace falx {

std::optional<std::string> find_libdevice();
std::optional<std::string> find_ocml();
/// For a file such as "libcublas.so.12" that is not on the linker's path.
std::optional<std::string> find_nvidia_library(const std::string& file);

} // namespace falx
