// What the loader adds to a call. The adapters are mocks whose urQueueFlush does nothing.

#include "harness/process.hpp"

#include <benchmark/benchmark.h>
#include <ur_ddi.h>

#include <stdexcept>

namespace {

void check(ur_result_t result) {
  if (result != UR_RESULT_SUCCESS) throw std::runtime_error("UR error " + std::to_string(result));
}

/// The loader with some adapters, and a queue of the last of them.
class session {
public:
  session(int adapter_count, const char* layers) {
    std::string paths;
    for (int index = 0; index < adapter_count; ++index) {
      const auto path = folder_.path() / std::to_string(index);
      std::filesystem::copy_file(falx::test::prefix() / "tests/lib/libur_mock_adapter.so", path);
      paths += path.string() + ',';
    }
    const falx::test::scoped_variable forced("UR_ADAPTERS_FORCE_LOAD", paths);
    const falx::test::scoped_variable enabled("UR_ENABLE_LAYERS", layers);
    check(urLoaderInit(0, nullptr));

    std::vector<ur_adapter_handle_t> adapters(adapter_count);
    check(urAdapterGet(adapter_count, adapters.data(), nullptr));
    ur_platform_handle_t platform = nullptr;
    check(urPlatformGet(adapters.back(), 1, &platform, nullptr));
    ur_device_handle_t device = nullptr;
    check(urDeviceGet(platform, UR_DEVICE_TYPE_ALL, 1, &device, nullptr));
    check(urContextCreate(1, &device, nullptr, &context_));
    check(urQueueCreate(context_, device, nullptr, &queue));
    for (auto* const adapter : adapters) check(urAdapterRelease(adapter));
    check(urDeviceRelease(device));
  }
  session(const session&) = delete;
  session& operator=(const session&) = delete;
  ~session() {
    urQueueRelease(queue);
    urContextRelease(context_);
    urLoaderTearDown();
  }

  ur_queue_handle_t queue = nullptr;

private:
  falx::test::scratch_folder folder_;
  ur_context_handle_t context_ = nullptr;
};

void without_loader(benchmark::State& state) {
  const session loaded(1, "");
  const auto flush = (*reinterpret_cast<const ur_dditable_t* const*>(loaded.queue))->Queue.pfnFlush;
  for ([[maybe_unused]] auto step : state) benchmark::DoNotOptimize(flush(loaded.queue));
}

void through_loader(benchmark::State& state, int adapter_count, const char* layers) {
  const session loaded(adapter_count, layers);
  for ([[maybe_unused]] auto step : state) benchmark::DoNotOptimize(urQueueFlush(loaded.queue));
}

BENCHMARK(without_loader);
BENCHMARK_CAPTURE(through_loader, one_adapter, 1, "");
BENCHMARK_CAPTURE(through_loader, six_adapters, 6, "");
BENCHMARK_CAPTURE(through_loader, parameter_validation, 6, "parameter_validation");
BENCHMARK_CAPTURE(through_loader, full_validation, 6, "full_validation");

} // namespace
