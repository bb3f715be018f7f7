#include "runtime/trace/trace_file.hpp"

#include "runtime/errors.hpp"
#include "support/log.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <utility>

namespace falx::runtime::trace {
namespace {

constexpr std::size_t bytes_between_writes = 1 << 16;

std::string json_string(std::string_view text) {
  std::string out = "\"";
  for (const char letter : text) {
    if (letter >= 0 && letter < ' ') {
      out.append("\\u00").append(1, "01"[letter / 16]).append(1, "0123456789abcdef"[letter % 16]);
      continue;
    }
    if (letter == '"' || letter == '\\') out += '\\';
    out += letter;
  }
  return out + '"';
}

std::string microseconds(std::uint64_t nanoseconds) {
  return concat(nanoseconds / 1000, ".", std::to_string(1000 + nanoseconds % 1000).substr(1));
}

} // namespace

trace_file::trace_file(std::string path)
    : path_(std::move(path)), process_(getpid()),
      descriptor_(open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0)
    fail(errc::invalid, "FALX_TRACE: cannot write ", path_, ": ", std::strerror(errno));
}

unsigned trace_file::row_for(const std::string& track, const slice& what) {
  std::vector<row>& rows = tracks_[track];
  auto free =
      std::ranges::find_if(rows, [&](const row& each) { return each.free_from <= what.start; });
  if (free == rows.end()) {
    const std::string name = rows.empty() ? track : concat(track, " (", rows.size() + 1, ")");
    free = rows.insert(free, {++rows_, 0});
    write(concat(R"({"ph":"M","name":"thread_name","pid":)", process_, R"(,"tid":)", free->id,
                 R"(,"args":{"name":)", json_string(name), "}}"));
  }
  free->free_from = what.end;
  return free->id;
}

void trace_file::add(const std::string& track, const slice& what) {
  const std::lock_guard lock(mutex_);
  const unsigned row = row_for(track, what);
  write(concat(R"({"ph":"X","cat":")", what.category, R"(","name":)", json_string(what.name),
               R"(,"pid":)", process_, R"(,"tid":)", row, R"(,"ts":)", microseconds(what.start),
               R"(,"dur":)", microseconds(what.end - what.start),
               what.bytes != 0 ? concat(R"(,"args":{"bytes":)", what.bytes, "}") : "", "}"));
}

void trace_file::write(const std::string& entry) {
  unwritten_.append(separator_).append(entry);
  separator_ = ",\n";
  if (unwritten_.size() >= bytes_between_writes) flush();
}

void trace_file::flush() {
  // A forked child would garble its parent's file.
  for (std::string_view rest = unwritten_;
       !rest.empty() && descriptor_ >= 0 && getpid() == process_;) {
    const ssize_t written = ::write(descriptor_, rest.data(), rest.size());
    if (written >= 0) {
      rest.remove_prefix(written);
    } else if (errno != EINTR) {
      log::warn("FALX_TRACE: cannot write ", path_, ": ", std::strerror(errno));
      ::close(std::exchange(descriptor_, -1));
    }
  }
  unwritten_.clear();
}

void trace_file::close() {
  const std::lock_guard lock(mutex_);
  unwritten_ += "\n]\n";
  flush();
  if (descriptor_ >= 0) ::close(std::exchange(descriptor_, -1));
}

} // namespace falx::runtime::trace
