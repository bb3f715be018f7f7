#pragma once

#include "adapters/common/operations.hpp"
#include "adapters/cuda_hip/program.hpp"

#include <deque>

namespace falx::adapter::cuda_hip {

/// A kernel on one device, whose context must be current.
class device_function {
public:
  device_function(device& target, function_handle function);

  /// Raises the driver's limit on dynamic local memory if need be. False if the device lacks it.
  bool reserve_local_bytes(std::size_t bytes);

  /// Found out at the first call, by asking until the driver refuses, which its tools report.
  const std::optional<std::vector<std::size_t>>& parameter_sizes() const;

  device& owner;
  const function_handle handle;
  const driver::function_facts facts;

private:
  std::atomic<std::size_t> allowed_local_bytes_;
  mutable std::once_flag has_parameter_sizes_;
  mutable std::optional<std::vector<std::size_t>> parameter_sizes_;
};

class kernel final : public adapter::kernel {
public:
  kernel(program& owner, const char* kernel_name);

  kernel_facts facts(adapter::device& target) override;
  std::uint32_t max_cooperative_groups(adapter::device& target, std::size_t group_size,
                                       std::size_t local_bytes) override;
  /// The function on the program's first device.
  ur_native_handle_t native() override;

  device_function& on(const adapter::device& target);

private:
  std::deque<device_function> functions_;
};

/// A launch that has been checked against its kernel's limits, as the driver takes it. It points
/// into the operation. The device's context must be current.
class prepared_launch {
public:
  /// `large_closure` is the device's copy, if the operation needs one. `stamp` is for a kernel that
  /// has abi::stamps_its_start.
  prepared_launch(device& target, const launch_operation& operation, const void* large_closure,
                  std::uint64_t* stamp = nullptr);
  prepared_launch(const prepared_launch&) = delete;
  prepared_launch& operator=(const prepared_launch&) = delete;

  /// Where the driver refuses, the error tells of the kernel's private memory.
  void start(stream_handle stream) const;

  driver::kernel_launch call;

private:
  void pass_each_argument(const launch_operation& operation);

  const adapter::kernel& code_;
  device_function& function_;
  const void* large_closure_;
  std::uint64_t* stamp_;
  /// The driver reads only as many as the kernel takes.
  std::array<const void*, 3> arguments_;
  std::vector<const void*> separate_arguments_;
};

} // namespace falx::adapter::cuda_hip
