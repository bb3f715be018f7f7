// The same chain as a CUDA graph. CUDA has no time for each node, so the profiled row is the plain
// one again: the ratio then shows what profiling adds.
#include "chain.hpp"

#include <cuda_runtime.h>

#include <stdexcept>

namespace micro {
namespace {

cudaStream_t lane;

void check(cudaError_t result) {
  if (result != cudaSuccess) throw std::runtime_error(cudaGetErrorString(result));
}

__global__ void add_one(int* counts) { counts[threadIdx.x] += 1; }

void replay(const char* name) {
  std::vector<int> result(tiny_items);
  int* counts = nullptr;
  check(cudaMalloc(&counts, tiny_items * sizeof(int)));
  check(cudaMemsetAsync(counts, 0, tiny_items * sizeof(int), lane));

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  check(cudaStreamBeginCapture(lane, cudaStreamCaptureModeGlobal));
  for (int node = 0; node < chain_length; ++node) add_one<<<1, tiny_items, 0, lane>>>(counts);
  check(cudaStreamEndCapture(lane, &graph));
  check(cudaGraphInstantiate(&runnable, graph, 0));
  const timing time = timed(
      [&] {
        check(cudaGraphLaunch(runnable, lane));
        check(cudaStreamSynchronize(lane));
      },
      most_replays);

  check(cudaMemcpy(result.data(), counts, tiny_items * sizeof(int), cudaMemcpyDeviceToHost));
  report_chain(name, time, result);
  check(cudaGraphExecDestroy(runnable));
  check(cudaGraphDestroy(graph));
  check(cudaFree(counts));
}

void replays(const sizes&) {
  replay("graph_chain");
  replay("graph_profiled");
}

void start(bool) { check(cudaStreamCreateWithFlags(&lane, cudaStreamNonBlocking)); }

} // namespace
} // namespace micro

int main(int argc, char** argv) {
  using namespace micro;
  return run(argc, argv, {nullptr, start, {{"replay", replays}}});
}
