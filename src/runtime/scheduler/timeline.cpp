#include "runtime/scheduler/timeline.hpp"

#include "runtime/kernels/compile_service.hpp"
#include "runtime/platform/shutdown.hpp"
#include "runtime/trace/span.hpp"
#include "support/log.hpp"

#include <unistd.h>

#include <list>

namespace falx::runtime {
namespace {

/// A command, or a graph's submission, whose times are not known yet.
struct entry {
  trace::profiled_device device;
  std::string track;
  /// From the device's clock to the timeline's.
  std::uint64_t clock_shift;
  fence end;
  ref<timing> times;
  trace_label label;
  std::vector<trace_label> steps;
};

class timeline {
public:
  void add(const device_impl& device, entry command) {
    std::list<entry> finished;
    {
      const std::lock_guard lock(mutex_);
      command.clock_shift = clock_shift(device);
      pending_.push_back(std::move(command));
      if (pending_.size() < collect_at_) return;
      finished.swap(pending_);
    }
    // Other threads go on submitting while these are written.
    std::erase_if(finished, [&](const entry& each) { return try_write(each, false); });
    const std::lock_guard lock(mutex_);
    pending_.splice(pending_.begin(), finished);
    collect_at_ = 2 * pending_.size() + least_batch;
  }

  void collect(bool waits) {
    if (getpid() != process_) return;
    std::list<entry> rest;
    {
      const std::lock_guard lock(mutex_);
      rest.swap(pending_);
    }
    std::erase_if(rest, [&](const entry& each) { return try_write(each, waits); });
    const std::lock_guard lock(mutex_);
    pending_.splice(pending_.begin(), rest);
  }

private:
  static constexpr std::size_t least_batch = 1024;

  std::uint64_t clock_shift(const device_impl& device) {
    const auto [found, is_new] = clock_shifts_.try_emplace(device.label());
    if (is_new) {
      const std::uint64_t there = device_time(device);
      found->second = trace::now() - there;
    }
    return found->second;
  }

  /// False if the command has yet to finish.
  static bool try_write(const entry& command, bool wait) {
    if (!command.end.resolved()) return false;
    try {
      if (wait) command.end.wait();
      if (!command.end.poll()) return false;
      write(command);
    } catch (const sycl::exception& failure) {
      log::warn("a command is left out of the trace or profile: ", failure.what());
    }
    return true;
  }

  static void write(const entry& command) {
    const auto add = [&](const std::string& track, const trace_label& shown,
                         ur_falx_interval_t time) {
      time.end = std::max(time.start, time.end);
      if (trace::enabled())
        trace::file()->add(track, {shown.category, shown.name, time.start + command.clock_shift,
                                   time.end + command.clock_shift, shown.bytes});
      // A graph's time is that of its nodes.
      if (!trace::summary() || shown.category == std::string_view("graph")) return;
      if (shown.launch)
        trace::summary()->add_launch(command.device, shown.name, *shown.launch,
                                     time.end - time.start);
      else
        trace::summary()->add_command(command.device, shown.name, shown.bytes,
                                      time.end - time.start);
    };
    add(command.track, command.label, {command.times->started(), command.times->ended()});
    for (std::uint32_t index = 0; index < command.steps.size(); ++index)
      if (const trace_label& step = command.steps[index]; step.category)
        add(command.track + " nodes", step, command.times->interval_of(index));
  }

  const int process_ = getpid();
  std::mutex mutex_;
  std::list<entry> pending_;
  std::size_t collect_at_ = least_batch;
  std::map<std::string, std::uint64_t> clock_shifts_;
};

trace::launch_note note_of(const kernel_action& kernel) {
  const loaded_code* code = kernel.prepared.code;
  if (!code) return {};
  const auto product = [](const auto& sizes) { return sizes[0] * sizes[1] * sizes[2]; };
  const bool has_groups = kernel.contents->kind == image::kind::nd_range && !code->traits.ungrouped;
  return {.plan = code->plan,
          .items = product(kernel.launch.global_size),
          .group_items =
              has_groups ? static_cast<std::uint32_t>(product(kernel.launch.local_size)) : 0,
          .sub_group_items = code->traits.sub_group_size,
          .registers = code->registers,
          .private_bytes = code->private_bytes,
          .is_draft = code->is_draft};
}

} // namespace

trace_label::trace_label(const action& what) : category("command"), name(name_of(what)) {
  if (const auto* kernel = std::get_if<kernel_action>(&what)) {
    category = "kernel";
    if (trace::summary()) launch = note_of(*kernel);
  }
  if (std::holds_alternative<host_action>(what)) category = "host_task";
  if (const auto* copy = std::get_if<copy_action>(&what))
    std::tie(category, bytes) = std::pair("copy", bytes_of(copy->pieces));
  if (const auto* fill = std::get_if<fill_action>(&what))
    std::tie(category, bytes) = std::pair("fill", bytes_of(fill->pieces));
}

void trace_command(stream& on, const trace_label& what, ref<timing> times, fence end,
                   std::vector<trace_label> steps) {
  static timeline* const all = [] {
    // A driver that the program links itself has shut down before Falx does.
    before_exit([] { all->collect(false); });
    at_shutdown([] { all->collect(true); });
    return new timeline;
  }();
  const bool is_host_task = what.category == std::string_view("host_task");
  all->add(on.device(),
           {trace::as_profiled(on.device()),
            is_host_task ? "host tasks" : concat(on.device().label(), " stream ", on.serial()), 0,
            std::move(end), std::move(times), what, std::move(steps)});
}

} // namespace falx::runtime
