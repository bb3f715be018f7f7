// FALX_PROFILE: a summary of each kernel, printed at exit.
#pragma once

#include "jit/plan.hpp"
#include "runtime/platform/device_impl.hpp"

#include <map>
#include <mutex>

namespace falx::runtime::trace {

/// What is known of one launch and of the code that it ran.
struct launch_note {
  jit::plan plan;
  std::uint64_t items = 0;
  /// Zero unless the program chose it.
  std::uint32_t group_items = 0;
  std::uint32_t sub_group_items = 0;
  std::uint32_t registers = 0;
  std::uint64_t private_bytes = 0;
  bool is_draft = false;
};

struct profiled_device {
  std::string label;
  bool is_cpu = false;
  std::uint32_t compute_units = 0;
};

profiled_device as_profiled(const device_impl& device);

/// Times are in nanoseconds. Any thread may add to it.
class profile {
public:
  void add_launch(const profiled_device& device, std::string_view kernel, const launch_note& note,
                  std::uint64_t time);
  void add_compile(const profiled_device& device, std::string_view kernel, std::uint64_t time);
  /// Any command but a kernel.
  void add_command(const profiled_device& device, std::string_view name, std::size_t bytes,
                   std::uint64_t time);

  /// A table for each device, the longest total first.
  std::string report();

private:
  struct row {
    std::uint64_t calls = 0;
    std::uint64_t time = 0;
    std::uint64_t bytes = 0;
    std::uint64_t compiles = 0;
    std::uint64_t compile_time = 0;
    bool is_kernel = false;
    launch_note last;
  };

  struct table {
    profiled_device device;
    std::map<std::string, row, std::less<>> rows;
  };

  row& row_for(const profiled_device& device, std::string_view name);
  static std::vector<std::string> hints_for(const profiled_device& device, const row& subject,
                                            std::uint64_t device_time);

  std::mutex mutex_;
  std::map<std::string, table> tables_;
};

/// Null unless FALX_PROFILE is on. The first call throws errc::invalid if that is malformed.
profile* summary();

} // namespace falx::runtime::trace
