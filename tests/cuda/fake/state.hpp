// What the fake driver's files share. One lock guards all of it.
#pragma once

#include "adapters/cuda/api.hpp"
#include "cuda/fake/control.hpp"

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <vector>

using namespace falx::adapter::cuda;

#define FALX_DECLARE(name, ...) extern "C" [[gnu::visibility("default")]] int name(__VA_ARGS__);
FALX_CUDA_FUNCTIONS(FALX_DECLARE)
#undef FALX_DECLARE

namespace falx::test::fake_cuda {

/// Thrown to end a call with a result.
struct refusal {
  int result;
};

inline void require(bool condition, int result = CUDA_ERROR_INVALID_VALUE) {
  if (!condition) throw refusal{result};
}

enum class needs { nothing, init, context };

/// Runs the body of a driver function.
int call(const char* name, const std::function<void()>& body, needs = needs::context);
void note(const char* what);
int current_device();
context_handle context_of(int device);
bool is_stalled();
void lose_device(int result);

struct counted {
  counted();
  counted(const counted&) = delete;
  counted& operator=(const counted&) = delete;
  ~counted();
};

using work = std::function<void()>;

void enqueue(stream_handle, work);
void drain(stream_handle);
void drain_all();
/// Nanoseconds on the device's timer.
std::uint64_t device_time();

/// Where the device finds `size` bytes. Refuses what is not all inside one allocation.
std::byte* reach(const void* address, std::size_t size);
/// The same side with neither an array nor an origin.
box_copy::side in_plain_memory(const box_copy& box, box_copy::side side);
work prepare_copy(const box_copy&);
bool is_managed(const void* address);
work prepare_fill(void* to, std::size_t pitch, unsigned value, std::size_t element_bytes,
                  std::size_t count, std::size_t height);
work prepare_launch(function_handle, const unsigned* grid, const unsigned* block,
                    unsigned shared_bytes, const void* const* arguments);

} // namespace falx::test::fake_cuda

using namespace falx::test::fake_cuda;
