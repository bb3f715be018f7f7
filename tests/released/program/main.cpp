#include "parts.hpp"

int main() {
  sycl::queue queue{sycl::cpu_selector_v, sycl::property::queue::in_order()};
  for (const auto part : {check_devices, check_queries, check_commands, check_memory, check_kernels,
                          check_bundles, check_graphs, check_errors})
    part(queue);
  std::puts("all parts passed");
}
