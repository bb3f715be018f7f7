#include "harness.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <stdexcept>
#include <string>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace micro {
namespace {

constexpr const char* child_flag = "--first";
constexpr int child_channel = 99;

bool any_wrong = false;

/// On a clock that all processes share.
double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

void report(const std::string& name, double value, const char* unit, bool right) {
  if (right)
    std::printf("%s %.5g %s\n", name.c_str(), value, unit);
  else
    std::printf("%s FAIL %s\n", name.c_str(), unit);
  std::fflush(stdout);
  any_wrong |= !right;
}

void tell_parent(int result) {
  const double time = now();
  if (result != 42 || write(child_channel, &time, sizeof time) != sizeof time)
    throw std::runtime_error("the first kernel gave no result");
}

/// Starts this program again, and measures until the child holds its first kernel's result.
double seconds_to_first_result(char** argv) {
  int channel[2];
  if (pipe(channel) != 0) throw std::runtime_error("cannot make a pipe");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, channel[1], child_channel);
  std::string flag = child_flag;
  char* arguments[] = {argv[0], argv[1], flag.data(), nullptr};

  pid_t child = 0;
  int status = 1;
  double end = 0;
  const double start = now();
  const bool spawned =
      posix_spawn(&child, "/proc/self/exe", &actions, nullptr, arguments, environ) == 0;
  close(channel[1]);
  const bool told = read(channel[0], &end, sizeof end) == sizeof end;
  if (spawned) waitpid(child, &status, 0);
  close(channel[0]);
  posix_spawn_file_actions_destroy(&actions);
  if (!told || status != 0) throw std::runtime_error("the child process failed");
  return end - start;
}

/// The first run is cold only if the caller has emptied the kernel cache.
void report_start_up(char** argv) {
  report("start_cold", seconds_to_first_result(argv) * 1e3, "ms", true);
  std::vector<double> warm(5);
  for (double& seconds : warm) seconds = seconds_to_first_result(argv);
  report("start_warm", median(warm) * 1e3, "ms", true);
}

void run_chosen(char** argv, std::vector<std::string> chosen, bool gpu, const program& benchmarks) {
  std::vector<std::string> known;
  if (benchmarks.first_kernel) known.emplace_back("start");
  for (const group& each : benchmarks.groups) known.emplace_back(each.name);
  if (chosen.empty()) chosen = known;
  const auto has = [](const std::vector<std::string>& names, const std::string& name) {
    return std::find(names.begin(), names.end(), name) != names.end();
  };
  for (const std::string& name : chosen)
    if (!has(known, name)) throw std::runtime_error("there is no group called " + name);

  if (has(chosen, "start")) report_start_up(argv);
  benchmarks.start(gpu);
  for (const group& each : benchmarks.groups)
    if (has(chosen, each.name)) each.run(gpu ? gpu_sizes : cpu_sizes);
}

} // namespace

int run(int argc, char** argv, const program& benchmarks) {
  const std::string device = argc > 1 ? argv[1] : "";
  if (device != "cpu" && device != "gpu") {
    std::fprintf(stderr, "usage: %s cpu|gpu [GROUP...]\ngroups: start", argv[0]);
    for (const group& each : benchmarks.groups) std::fprintf(stderr, " %s", each.name);
    std::fputc('\n', stderr);
    return 2;
  }
  try {
    const std::vector<std::string> chosen(argv + 2, argv + argc);
    if (chosen.size() == 1 && chosen[0] == child_flag)
      benchmarks.first_kernel(device == "gpu", tell_parent);
    else
      run_chosen(argv, chosen, device == "gpu", benchmarks);
    return any_wrong;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s: %s\n", argv[0], failure.what());
    return 1;
  }
}

timing timed(const std::function<void()>& work, std::size_t most) {
  const auto once = [&] {
    const double start = now();
    work();
    return now() - start;
  };
  const double first = once();
  // Clocks rise, and a JIT may still be improving the code beside the calls.
  int calls = 1;
  for (const double end = now() + 0.3; now() < end; ++calls) work();
  std::vector<double> later;
  for (const double end = now() + 0.7; later.size() < 3 || (later.size() < most && now() < end);)
    later.push_back(once());
  return {first, median(later), calls + static_cast<int>(later.size())};
}

void report_rate(const char* name, double amount, const char* unit, const timing& time,
                 bool right) {
  report(name, amount / time.median, unit, right);
  report(name + std::string("_first"), time.first * 1e3, "ms", right);
}

void report_latency(const char* name, int count, const timing& time, bool right) {
  report(name, time.median / count * 1e6, "us", right);
}

} // namespace micro
