#include "two_sides.hpp"

#include <cstdio>

int main() {
  sycl::queue queue;
  int* seen = sycl::malloc_shared<int>(1, queue);
  queue.single_task([=] { *seen = side(); }).wait();
  std::printf("host %d, device %d\n", side(), *seen);
  sycl::free(seen, queue);
}
