// The binding's streams, events, modules and launches.
#include "adapters/cuda_hip/driver.hpp"
#include "adapters/hip/library.hpp"

namespace falx::adapter::cuda_hip::driver {

using namespace hip;

stream_handle create_stream(priority wanted, bool follows_default_stream) {
  int lowest = 0;
  int highest = 0;
  if (wanted != priority::normal) hipDeviceGetStreamPriorityRange(&lowest, &highest);
  stream_handle stream = nullptr;
  hipStreamCreateWithPriority(&stream, follows_default_stream ? 0 : hipStreamNonBlocking,
                              wanted == priority::high ? highest : lowest);
  return stream;
}

void destroy(stream_handle stream) noexcept { hipStreamDestroy.attempt(stream); }

void wait(stream_handle stream) { hipStreamSynchronize(stream); }

bool finished(stream_handle stream) { return hipStreamQuery.unless(hipErrorNotReady, stream); }

void order_after(stream_handle stream, event_handle event) { hipStreamWaitEvent(stream, event, 0); }

event_handle create_event(bool timed) {
  event_handle event = nullptr;
  hipEventCreateWithFlags(&event, timed ? 0 : hipEventDisableTiming);
  return event;
}

void destroy(event_handle event) noexcept { hipEventDestroy.attempt(event); }

void record(event_handle event, stream_handle stream) { hipEventRecord(event, stream); }

void wait(event_handle event) { hipEventSynchronize(event); }

bool finished(event_handle event) { return hipEventQuery.unless(hipErrorNotReady, event); }

float milliseconds_between(event_handle from, event_handle to) {
  float milliseconds = 0;
  hipEventElapsedTime(&milliseconds, from, to);
  return milliseconds;
}

// HIP's loader is given no size, so text needs its terminator.
std::optional<std::vector<std::uint8_t>> assemble(std::span<const std::uint8_t> binary) {
  if (!binary.empty() && binary.back() == 0) return std::nullopt;
  std::vector<std::uint8_t> terminated(binary.begin(), binary.end());
  terminated.push_back(0);
  return terminated;
}

module_handle load(std::span<const std::uint8_t> machine_code) {
  module_handle loaded = nullptr;
  hipModuleLoadData(&loaded, machine_code.data());
  return loaded;
}

void destroy(module_handle loaded) noexcept { hipModuleUnload.attempt(loaded); }

std::vector<function_handle> functions(module_handle) {
  unsupported("listing a program's kernels");
}

std::string name(function_handle) { unsupported("adopting a native kernel"); }

function_handle find_function(module_handle loaded, const char* name) {
  function_handle found = nullptr;
  return hipModuleGetFunction.unless(hipErrorNotFound, &found, loaded, name) ? found : nullptr;
}

std::span<std::byte> find_variable(module_handle loaded, const char* name) {
  void* address = nullptr;
  std::size_t size = 0;
  if (!hipModuleGetGlobal.unless(hipErrorNotFound, &address, &size, loaded, name)) return {};
  return {static_cast<std::byte*>(address), size};
}

function_facts describe(function_handle function) {
  const auto attribute = [function](int which) -> std::uint32_t {
    int value = 0;
    hipFuncGetAttribute(&value, which, function);
    return value;
  };
  return {.max_group_size = attribute(HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
          .static_local_bytes = attribute(HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES),
          .private_bytes = attribute(HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES),
          .registers = attribute(HIP_FUNC_ATTRIBUTE_NUM_REGS)};
}

std::optional<std::vector<std::size_t>> parameter_sizes(function_handle) { return std::nullopt; }

// A launch may take all of the local memory without asking first.
void allow_local_bytes(function_handle, std::uint32_t) {}

std::uint32_t groups_per_unit(function_handle function, std::uint32_t group_size,
                              std::size_t local_bytes) {
  int groups = 0;
  hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(&groups, function, group_size, local_bytes);
  return groups;
}

void launch(stream_handle stream, const kernel_launch& call) {
  if (call.mode == launch_mode::cooperative) unsupported("cooperative launches");
  const abi::launch_block& shape = *call.shape;
  hipModuleLaunchKernel(call.function, shape.grid[0], shape.grid[1], shape.grid[2],
                        shape.local_size[0], shape.local_size[1], shape.local_size[2],
                        shape.local_bytes, stream, call.arguments, nullptr);
}

} // namespace falx::adapter::cuda_hip::driver
