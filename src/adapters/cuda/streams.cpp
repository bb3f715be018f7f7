// The binding's streams, events and launches.
#include "adapters/cuda/library.hpp"
#include "adapters/cuda_hip/driver.hpp"

namespace falx::adapter::cuda_hip::driver {

using namespace cuda;

stream_handle create_stream(priority wanted, bool follows_default_stream) {
  int lowest = 0;
  int highest = 0;
  if (wanted != priority::normal) cuCtxGetStreamPriorityRange(&lowest, &highest);
  stream_handle stream = nullptr;
  cuStreamCreateWithPriority(&stream, follows_default_stream ? 0 : CU_STREAM_NON_BLOCKING,
                             wanted == priority::high ? highest : lowest);
  return stream;
}

void destroy(stream_handle stream) noexcept { cuStreamDestroy_v2.attempt(stream); }

context_handle context_of(stream_handle stream) {
  context_handle owner = nullptr;
  cuStreamGetCtx(stream, &owner);
  return owner;
}

void wait(stream_handle stream) { cuStreamSynchronize(stream); }

bool finished(stream_handle stream) { return cuStreamQuery.unless(CUDA_ERROR_NOT_READY, stream); }

void order_after(stream_handle stream, event_handle event) { cuStreamWaitEvent(stream, event, 0); }

event_handle create_event(bool timed) {
  event_handle event = nullptr;
  cuEventCreate(&event, timed ? 0 : CU_EVENT_DISABLE_TIMING);
  return event;
}

void destroy(event_handle event) noexcept { cuEventDestroy_v2.attempt(event); }

void record(event_handle event, stream_handle stream) { cuEventRecord(event, stream); }

void wait(event_handle event) { cuEventSynchronize(event); }

bool finished(event_handle event) { return cuEventQuery.unless(CUDA_ERROR_NOT_READY, event); }

float milliseconds_between(event_handle from, event_handle to) {
  float milliseconds = 0;
  cuEventElapsedTime(&milliseconds, from, to);
  return milliseconds;
}

void launch(stream_handle stream, const kernel_launch& call) {
  static constexpr launch_attribute cooperative{CU_LAUNCH_ATTRIBUTE_COOPERATIVE, 1};
  static constexpr launch_attribute dependent{CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                                              1};
  const abi::launch_block& shape = *call.shape;
  launch_config config{.grid = {shape.grid[0], shape.grid[1], shape.grid[2]},
                       .block = {shape.local_size[0], shape.local_size[1], shape.local_size[2]},
                       .shared_bytes = shape.local_bytes,
                       .stream = stream};
  if (call.mode != launch_mode::plain) {
    config.attributes = call.mode == launch_mode::cooperative ? &cooperative : &dependent;
    config.attribute_count = 1;
  }
  cuLaunchKernelEx(&config, call.function, call.arguments, nullptr);
}

} // namespace falx::adapter::cuda_hip::driver
