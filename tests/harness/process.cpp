#include "harness/process.hpp"

#include <array>
#include <cstdlib>
#include <fstream>
#include <system_error>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace falx::test {
namespace {

void assign(const std::string& name, const std::optional<std::string>& value) {
  if (value)
    setenv(name.c_str(), value->c_str(), 1);
  else
    unsetenv(name.c_str());
}

} // namespace

std::filesystem::path prefix() {
  return std::filesystem::canonical("/proc/self/exe").parent_path().parent_path().parent_path();
}

scratch_folder::scratch_folder() {
  std::string pattern = std::filesystem::temp_directory_path() / "falx-test-XXXXXX";
  if (!mkdtemp(pattern.data())) throw std::system_error(errno, std::generic_category(), pattern);
  path_ = pattern;
}

scratch_folder::~scratch_folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path scratch_folder::write(const std::string& name,
                                            std::string_view contents) const {
  std::filesystem::path file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << contents;
  return file;
}

scoped_variable::scoped_variable(std::string name, const std::optional<std::string>& value)
    : name_(std::move(name)) {
  if (const char* current = std::getenv(name_.c_str())) previous_ = current;
  assign(name_, value);
}

scoped_variable::~scoped_variable() { assign(name_, previous_); }

outcome run(const std::vector<std::string>& command, const std::vector<std::string>& variables,
            const std::filesystem::path& folder) {
  std::vector<std::string> words{"env"};
  if (!folder.empty()) words.push_back("--chdir=" + folder.string());
  words.insert(words.end(), variables.begin(), variables.end());
  words.insert(words.end(), command.begin(), command.end());
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, "env", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  outcome result{};
  std::array<char, 4096> chunk{};
  for (ssize_t count = 0; (count = read(ends[0], chunk.data(), chunk.size())) > 0;)
    result.output.append(chunk.data(), count);
  close(ends[0]);
  if (failure != 0) throw std::system_error(failure, std::generic_category(), command.front());
  int status = 0;
  waitpid(child, &status, 0);
  result.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return result;
}

} // namespace falx::test
