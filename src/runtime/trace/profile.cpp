#include "runtime/trace/profile.hpp"

#include "runtime/errors.hpp"
#include "runtime/platform/shutdown.hpp"
#include "support/error.hpp"
#include "support/settings.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace falx::runtime::trace {
namespace {

/// A row with less of its device's time is not worth a hint about speed.
constexpr std::uint64_t least_percent = 5;
/// Launching a kernel on a GPU takes about as long.
constexpr std::uint64_t short_launch = 10'000;
constexpr std::uint64_t many_launches = 1000;

std::string duration(std::uint64_t nanoseconds) {
  const auto [unit, size] = nanoseconds < 1'000'000       ? std::pair("us", 1e3)
                            : nanoseconds < 1'000'000'000 ? std::pair("ms", 1e6)
                                                          : std::pair("s", 1e9);
  char text[32];
  std::snprintf(text, sizeof text, "%.1f %s", static_cast<double>(nanoseconds) / size, unit);
  return text;
}

std::string columns(std::initializer_list<std::string> cells, std::string_view rest) {
  std::string line;
  for (const std::string& cell : cells)
    line.append(std::max<std::size_t>(10, cell.size() + 1) - cell.size(), ' ').append(cell);
  return concat(line, "  ", rest, '\n');
}

} // namespace

profiled_device as_profiled(const device_impl& device) {
  return {device.description(), device.type() == sycl::info::device_type::cpu,
          static_cast<std::uint32_t>(device.limits().compute_units)};
}

profile::row& profile::row_for(const profiled_device& device, std::string_view name) {
  auto& rows = tables_.try_emplace(device.label, device).first->second.rows;
  const auto found = rows.find(name);
  return found != rows.end() ? found->second : rows[std::string(name)];
}

void profile::add_launch(const profiled_device& device, std::string_view kernel,
                         const launch_note& note, std::uint64_t time) {
  const std::lock_guard lock(mutex_);
  row& entry = row_for(device, kernel);
  entry.is_kernel = true;
  entry.last = note;
  ++entry.calls;
  entry.time += time;
}

void profile::add_compile(const profiled_device& device, std::string_view kernel,
                          std::uint64_t time) {
  const std::lock_guard lock(mutex_);
  row& entry = row_for(device, kernel);
  ++entry.compiles;
  entry.compile_time += time;
}

void profile::add_command(const profiled_device& device, std::string_view name, std::size_t bytes,
                          std::uint64_t time) {
  const std::lock_guard lock(mutex_);
  row& entry = row_for(device, name);
  ++entry.calls;
  entry.bytes += bytes;
  entry.time += time;
}

std::vector<std::string> profile::hints_for(const profiled_device& device, const row& subject,
                                            std::uint64_t device_time) {
  std::vector<std::string> hints;
  if (!subject.is_kernel) {
    if (subject.bytes != 0 && !device.is_cpu && 2 * subject.time > device_time)
      hints.emplace_back("this takes most of the device's time; keep data there between kernels");
    return hints;
  }
  if (100 * subject.time < least_percent * device_time) return hints;
  const launch_note& last = subject.last;
  if (last.is_draft)
    hints.emplace_back("it ran as a draft while its code compiled; the next run is faster");
  if (device.is_cpu) {
    if (!last.is_draft && last.plan.lanes == 1 && last.items > device.compute_units)
      hints.emplace_back("it runs one work-item at a time; FALX_LOG=jit FALX_CACHE=0 says why");
    return hints;
  }
  if (last.private_bytes != 0)
    hints.push_back(concat("each work-item keeps ", last.private_bytes,
                           " bytes outside its registers: an array with a variable index, or too "
                           "many values at once"));
  if (last.group_items != 0 && last.group_items % std::max(last.sub_group_items, 1U) != 0)
    hints.push_back(concat("groups of ", last.group_items, " leave lanes idle; use a multiple of ",
                           last.sub_group_items));
  if (subject.time < short_launch * subject.calls) {
    if (subject.calls >= many_launches)
      hints.emplace_back("it is as short as its launch; use a graph, or merge kernels");
  } else if (last.items < std::uint64_t{device.compute_units} * last.sub_group_items) {
    hints.push_back(concat(last.items, " work-items cannot keep ", device.compute_units,
                           " compute units busy"));
  }
  return hints;
}

std::string profile::report() {
  const std::lock_guard lock(mutex_);
  std::string text;
  for (const auto& [label, each] : tables_) {
    std::vector<std::pair<std::string_view, row>> rows(each.rows.begin(), each.rows.end());
    std::erase_if(rows, [](const auto& entry) { return entry.second.calls == 0; });
    std::ranges::sort(rows, std::greater(), [](const auto& entry) { return entry.second.time; });
    std::uint64_t total = 0;
    for (const auto& entry : rows) total += entry.second.time;

    text += concat("falx: profile of ", label, ": ", duration(total), " of commands\n");
    text += columns({"calls", "total", "mean", "compile", "registers"}, "name [plan]");
    for (const auto& [name, entry] : rows) {
      text +=
          columns({concat(entry.calls), duration(entry.time), duration(entry.time / entry.calls),
                   entry.compiles != 0 ? duration(entry.compile_time)
                   : entry.is_kernel   ? "cached"
                                       : "-",
                   entry.last.registers != 0 ? concat(entry.last.registers) : "-"},
                  entry.is_kernel    ? concat(name, " [", describe(entry.last.plan), ']')
                  : entry.bytes != 0 ? concat(name, " of ", entry.bytes, " bytes in all")
                                     : std::string(name));
      for (const std::string& hint : hints_for(each.device, entry, total))
        text += concat("          hint: ", hint, '\n');
    }
  }
  return text.empty() ? "falx: profile: no command ran\n" : text;
}

profile* summary() {
  static const int process = getpid();
  static profile* const instance = []() -> profile* {
    try {
      if (!settings::flag("FALX_PROFILE").value_or(false)) return nullptr;
    } catch (const error& cause) {
      fail(errc::invalid, cause.what());
    }
    at_shutdown([] {
      if (getpid() == process) std::fputs(instance->report().c_str(), stderr);
    });
    return new profile;
  }();
  return instance;
}

} // namespace falx::runtime::trace
