// Functions that serve both the host's threads and kernels.
#include <omp.h>
#include <sycl/sycl.hpp>

#include <cstdio>

namespace {

#pragma omp declare simd
int square(int x) { return x * x; }

int work(int count) {
  int sum = 0;
  int last = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < count; ++i) sum += square(i);
#pragma omp parallel for reduction(+ : sum) if (count > 1000)
  for (int i = 0; i < count; ++i) sum += i;
#pragma omp parallel num_threads(2)
  {
#pragma omp for schedule(static, 3) reduction(+ : sum) lastprivate(last)
    for (int i = count; i > 0; i -= 2) sum += last = i;
#pragma omp for schedule(dynamic) reduction(+ : sum)
    for (long i = 0; i < count; ++i) sum += 3;
#pragma omp for schedule(guided) ordered
    for (unsigned i = 0; i < 4; ++i) {
#pragma omp ordered
      sum += last;
    }
#pragma omp single
    sum += 1000;
#pragma omp sections
    {
#pragma omp section
#pragma omp critical
      sum += 1;
#pragma omp section
#pragma omp critical
      sum += 2;
    }
#pragma omp masked
    sum += omp_get_thread_num() + 7;
  }
  return sum;
}

} // namespace

int main() {
  constexpr int count = 16;
  sycl::queue queue;
  int* total = sycl::malloc_shared<int>(1, queue);
  *total = 0;
#pragma omp parallel for num_threads(2)
  for (int launch = 0; launch < 2; ++launch)
    queue.parallel_for(50, [=](sycl::id<1>) {
      const int part = work(count);
#pragma omp atomic
      *total += part;
    });
  queue.wait();
  std::printf("host %d, device %d\n", work(count), *total / 100);
  sycl::free(total, queue);
}
