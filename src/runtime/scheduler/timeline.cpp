#include "runtime/scheduler/timeline.hpp"

#include "runtime/graph/graph_timing.hpp"
#include "runtime/platform/shutdown.hpp"
#include "runtime/trace/trace_file.hpp"
#include "support/settings.hpp"

#include <unistd.h>

#include <chrono>
#include <list>

namespace falx::runtime::trace {
namespace {

/// A command, or a graph's submission, whose times are not known yet.
struct entry {
  std::string track;
  /// From the device's clock to the timeline's.
  std::uint64_t clock_shift;
  fence end;
  ref<timing> times;
  /// For a graph, one for each step.
  std::vector<label> labels;
};

class timeline {
public:
  explicit timeline(const std::string& path) : file(path) {}

  void add(stream& on, fence end, ref<timing> times, std::vector<label> labels) {
    const bool is_host_task =
        labels.size() == 1 && labels.front().category == std::string_view("host_task");
    std::list<entry> finished;
    {
      const std::lock_guard lock(mutex_);
      pending_.push_back(
          {is_host_task ? "host tasks" : concat(on.device().label(), " stream ", on.serial()),
           clock_shift(on.device()), std::move(end), std::move(times), std::move(labels)});
      if (pending_.size() < collect_at_) return;
      finished.swap(pending_);
    }
    // Other threads go on submitting while these are written.
    std::erase_if(finished, [&](const entry& each) { return try_write(each, false); });
    const std::lock_guard lock(mutex_);
    pending_.splice(pending_.begin(), finished);
    collect_at_ = 2 * pending_.size() + least_batch;
  }

  void finish() {
    if (getpid() != process_) return;
    std::list<entry> rest;
    {
      const std::lock_guard lock(mutex_);
      rest.swap(pending_);
    }
    for (const entry& each : rest) try_write(each, true);
    file.close();
  }

  trace_file file;

private:
  static constexpr std::size_t least_batch = 1024;

  std::uint64_t clock_shift(const device_impl& device) {
    const auto [found, is_new] = clock_shifts_.try_emplace(device.label());
    if (is_new) {
      const std::uint64_t there = device_time(device);
      found->second = now() - there;
    }
    return found->second;
  }

  /// False if the command has yet to finish.
  bool try_write(const entry& command, bool wait) {
    if (!command.end.resolved()) return false;
    try {
      const position& end = command.end.where();
      if (wait) end.wait();
      if (end.on && !end.on->poll(end.number)) return false;
      write(command);
    } catch (const sycl::exception& failure) {
      log::warn("FALX_TRACE: a command is left out: ", failure.what());
    }
    return true;
  }

  void write(const entry& command) {
    const auto add = [&](const std::string& track, const char* category, std::string_view name,
                         ur_falx_interval_t time, std::size_t bytes) {
      file.add(track, {category, name, time.start + command.clock_shift,
                       std::max(time.start, time.end) + command.clock_shift, bytes});
    };
    const ur_falx_interval_t whole{command.times->started(), command.times->ended()};
    const auto* graph = dynamic_cast<const graph_timing*>(command.times.get());
    if (!graph) {
      const label& only = command.labels.front();
      add(command.track, only.category, only.name, whole, only.bytes);
      return;
    }
    add(command.track, "graph", "graph", whole, 0);
    for (step_index i = 0; i < command.labels.size(); ++i) {
      const step& node = graph->shape->steps[i];
      const label& shown = command.labels[i];
      if (node.origin)
        add(command.track + " nodes", "node",
            node.type == node_type::kernel ? shown.name : name_of(node.type), graph->interval_of(i),
            shown.bytes);
    }
  }

  const int process_ = getpid();
  std::mutex mutex_;
  std::list<entry> pending_;
  std::size_t collect_at_ = least_batch;
  std::map<std::string, std::uint64_t> clock_shifts_;
};

/// Null if there is no trace. It is never destroyed.
timeline* current() {
  static timeline* const instance = []() -> timeline* {
    const auto path = settings::text("FALX_TRACE");
    if (!path) return nullptr;
    auto* const opened = new timeline(*path);
    at_shutdown([] { current()->finish(); });
    return opened;
  }();
  return instance;
}

} // namespace

label::label(const action& what) : category("command"), name(name_of(what)) {
  if (std::holds_alternative<kernel_action>(what)) category = "kernel";
  if (std::holds_alternative<host_action>(what)) category = "host_task";
  if (const auto* copy = std::get_if<copy_action>(&what))
    std::tie(category, bytes) = std::pair("copy", bytes_of(copy->pieces));
  if (const auto* fill = std::get_if<fill_action>(&what))
    std::tie(category, bytes) = std::pair("fill", bytes_of(fill->pieces));
}

bool enabled() { return current() != nullptr; }

std::uint64_t now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void add_span(const char* category, std::string_view name, std::uint64_t start) {
  current()->file.add(concat("thread ", gettid()), {category, name, start, now()});
}

void add_command(stream& on, const label& what, ref<timing> times, fence end) {
  current()->add(on, std::move(end), std::move(times), {what});
}

void add_graph(stream& on, ref<graph_timing> times, const std::vector<recipe>& commands) {
  std::vector<label> labels;
  labels.reserve(commands.size());
  for (const recipe& each : commands) labels.emplace_back(each.what);
  current()->add(on, times->end, times.get(), std::move(labels));
}

} // namespace falx::runtime::trace
