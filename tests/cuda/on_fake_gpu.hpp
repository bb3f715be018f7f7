// The CUDA adapter, through the loader, over the fake driver.
#pragma once

#include "abi/launch.hpp"
#include "cuda/fake/control.hpp"
#include "harness/process.hpp"

#include <gtest/gtest.h>
#include <ur_falx.h>

#include <deque>
#include <map>

namespace falx::test {

/// Throws, with the adapter's reason, unless a call has succeeded.
void ok(ur_result_t);

/// Releases what its helpers made, and then expects the driver to hold nothing.
class on_fake_gpu : public testing::Test {
protected:
  using events = std::vector<ur_event_handle_t>;

  struct add_closure {
    int* to;
    int amount;
  };

  struct large_closure : add_closure {
    char rest[5000] = {};
  };

  void SetUp() override;
  void TearDown() override;

  std::string last_error() const;
  ur_queue_handle_t make_queue(ur_queue_flags_t flags = 0);
  ur_program_handle_t make_program(std::string_view binary);
  /// One of the fake driver's kernels.
  ur_kernel_handle_t kernel(const char* name);
  /// Every kernel and program so far.
  void release_code();
  /// Room for an event.
  ur_event_handle_t* new_event();
  /// Zeroed, in device memory.
  int* make_ints(std::size_t count);
  std::vector<int> read(ur_queue_handle_t queue, const int* from, std::size_t count);

  static abi::launch_block one_group(std::uint32_t items);
  /// Adds `amount` to four integers.
  void add(ur_queue_handle_t queue, int* to, int amount, const events& waits = {},
           ur_event_handle_t* done = nullptr);

  ur_adapter_handle_t adapter = nullptr;
  ur_device_handle_t devices[2] = {};
  ur_context_handle_t context = nullptr;

private:
  scoped_variable only_cuda_{"UR_ADAPTERS_FORCE_LOAD",
                             prefix() / "lib/falx/libur_adapter_cuda.so.0"};
  scoped_variable no_selector_{"ONEAPI_DEVICE_SELECTOR", std::nullopt};
  scoped_variable managed_{"FALX_CUDA_SHARED_USM", std::nullopt};
  std::vector<ur_queue_handle_t> queues_;
  std::vector<ur_program_handle_t> programs_;
  std::map<std::string, ur_kernel_handle_t> kernels_;
  std::deque<ur_event_handle_t> events_;
};

} // namespace falx::test
