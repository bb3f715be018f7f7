#include <sycl/sycl.hpp>

extern "C" [[gnu::visibility("default")]] int answer_from_a_kernel() {
  static sycl::queue queue;
  int* const answer = sycl::malloc_shared<int>(1, queue);
  queue.single_task([=] { *answer = 42; }).wait();
  const int result = *answer;
  sycl::free(answer, queue);
  return result;
}
