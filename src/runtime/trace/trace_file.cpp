#include "runtime/trace/trace_file.hpp"

#include "runtime/errors.hpp"
#include "support/log.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

namespace falx::runtime::trace {
namespace {

constexpr std::size_t bytes_between_writes = 1 << 16;

double microseconds(std::uint64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1000; }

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
    write({{"ph", "M"},
           {"name", "thread_name"},
           {"pid", process_},
           {"tid", free->id},
           {"args", {{"name", name}}}});
  }
  free->free_from = what.end;
  return free->id;
}

void trace_file::add(const std::string& track, const slice& what) {
  const std::lock_guard lock(mutex_);
  slice_["ph"] = "X";
  slice_["cat"] = what.category;
  slice_["name"] = what.name;
  slice_["pid"] = process_;
  slice_["tid"] = row_for(track, what);
  slice_["ts"] = microseconds(what.start);
  slice_["dur"] = microseconds(what.end - what.start);
  if (what.bytes != 0)
    slice_["args"]["bytes"] = what.bytes;
  else
    slice_.erase("args");
  write(slice_);
}

void trace_file::write(const json& entry) {
  unwritten_.append(separator_).append(to_text(entry));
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
