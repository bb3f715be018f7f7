#pragma once

#include "support/json.hpp"

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace falx::runtime::trace {

/// A file in the Trace Event Format, as a JSON array. Any thread may add to it.
class trace_file {
public:
  struct slice {
    const char* category;
    std::string_view name;
    std::uint64_t start;
    std::uint64_t end;
    /// Shown unless it is 0.
    std::size_t bytes = 0;
  };

  /// Throws errc::invalid if the file cannot be written.
  explicit trace_file(std::string path);

  /// Slices of one track that overlap go on rows of their own, since viewers drop them otherwise.
  void add(const std::string& track, const slice& what);
  /// What comes later is dropped.
  void close();

private:
  struct row {
    unsigned id;
    std::uint64_t free_from;
  };

  unsigned row_for(const std::string& track, const slice& what);
  void write(const json& entry);
  void flush();

  const std::string path_;
  const int process_;
  std::mutex mutex_;
  int descriptor_;
  /// Filled anew for each slice, which costs far less than building one.
  json slice_ = json::object();
  std::string unwritten_ = "[";
  const char* separator_ = "\n";
  std::map<std::string, std::vector<row>> tracks_;
  unsigned rows_ = 0;
};

} // namespace falx::runtime::trace
