// What tests need in order to act as a user does: files, environment variables and commands.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace falx::test {

/// The build folder, which is laid out as an installation.
std::filesystem::path prefix();

/// A fresh folder that is removed with the object.
class scratch_folder {
public:
  scratch_folder();
  scratch_folder(const scratch_folder&) = delete;
  scratch_folder& operator=(const scratch_folder&) = delete;
  ~scratch_folder();

  const std::filesystem::path& path() const { return path_; }
  /// Writes a file inside the folder and returns its path.
  std::filesystem::path write(const std::string& name, std::string_view contents) const;

private:
  std::filesystem::path path_;
};

/// Sets an environment variable, or unsets it for `nullopt`, until the object dies.
class scoped_variable {
public:
  scoped_variable(std::string name, const std::optional<std::string>& value);
  scoped_variable(const scoped_variable&) = delete;
  scoped_variable& operator=(const scoped_variable&) = delete;
  ~scoped_variable();

private:
  std::string name_;
  std::optional<std::string> previous_;
};

struct outcome {
  int status;         ///< The exit status, or 128 plus the signal.
  std::string output; ///< Standard output and standard error together.
};

/// Runs a command, with no shell, and waits for it. `variables` are NAME=value additions to its
/// environment; an empty `folder` keeps the current one.
outcome run(const std::vector<std::string>& command, const std::vector<std::string>& variables = {},
            const std::filesystem::path& folder = {});

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

} // namespace falx::test
