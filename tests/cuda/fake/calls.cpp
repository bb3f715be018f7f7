// What every call goes through, and the driver's start and end.
#include "cuda/fake/state.hpp"
#include "support/immortal.hpp"

#include <cstdlib>
#include <mutex>

namespace {

struct driver_state {
  std::recursive_mutex mutex;
  std::map<std::string, std::size_t> counts;
  std::map<std::string, int> failures;
  std::size_t objects = 0;
  /// What a call that needs cuInit gets.
  int phase = CUDA_ERROR_NOT_INITIALIZED;
  int fault = CUDA_SUCCESS;
  bool stalled = false;
};

driver_state& state() {
  static falx::immortal<driver_state> instance;
  return *instance;
}

int number_from_environment(const char* name, int otherwise) {
  const char* text = std::getenv(name);
  return text ? std::stoi(text) : otherwise;
}

} // namespace

namespace falx::test::fake_cuda {

int call(const char* name, const std::function<void()>& body, needs needed) {
  const std::scoped_lock lock(state().mutex);
  note(name);
  if (const auto injected = state().failures.extract(name)) return injected.mapped();
  try {
    if (needed != needs::nothing) require(state().phase == CUDA_SUCCESS, state().phase);
    if (needed == needs::context) current_device();
    body();
  } catch (const refusal& cause) {
    return cause.result;
  }
  return needed == needs::context ? state().fault : CUDA_SUCCESS;
}

void note(const char* what) { ++state().counts[what]; }
bool is_stalled() { return state().stalled; }
void lose_device(int result) { state().fault = result; }

counted::counted() { ++state().objects; }
counted::~counted() { --state().objects; }

std::size_t count(const std::string& what) {
  const std::scoped_lock lock(state().mutex);
  return state().counts[what];
}

std::size_t live_objects() {
  const std::scoped_lock lock(state().mutex);
  return state().objects;
}

void stall(bool stalled) {
  const std::scoped_lock lock(state().mutex);
  state().stalled = stalled;
}

void fail_next(const std::string& function, int result) {
  const std::scoped_lock lock(state().mutex);
  state().failures[function] = result;
}

void reset() {
  const std::scoped_lock lock(state().mutex);
  state().counts.clear();
  state().failures.clear();
  state().fault = CUDA_SUCCESS;
  state().stalled = false;
}

} // namespace falx::test::fake_cuda

int cuInit(unsigned) {
  const auto start = [] {
    const int result = number_from_environment("FAKE_CUDA_INIT_RESULT", CUDA_SUCCESS);
    require(result == CUDA_SUCCESS, result);
    if (state().phase != CUDA_ERROR_NOT_INITIALIZED) return;
    state().phase = CUDA_SUCCESS;
    std::atexit([] { state().phase = CUDA_ERROR_DEINITIALIZED; });
  };
  return call(__func__, start, needs::nothing);
}

int cuDriverGetVersion(int* version) {
  *version = number_from_environment("FAKE_CUDA_VERSION", 13'000);
  return CUDA_SUCCESS;
}

int cuGetErrorName(int result, const char** name) {
#define FALX_MATCH(constant, value)                                                                \
  if (result == value) {                                                                           \
    *name = #constant;                                                                             \
    return CUDA_SUCCESS;                                                                           \
  }
  FALX_CUDA_CONSTANTS(FALX_MATCH) // The results come first in the list.
#undef FALX_MATCH
  return CUDA_ERROR_INVALID_VALUE;
}

int cuGetErrorString(int, const char** text) {
  *text = "from the fake driver";
  return CUDA_SUCCESS;
}
