// A compile does not depend on the thread that asks for it, and harms no fork or exit.
#include "code_choice/steady_kernel.hpp"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xmmintrin.h>

#include <cfenv>

using namespace falx::test;

namespace {

double root(double x) { return sycl::sqrt(x); }

/// The last launch starts a compile in the background.
steady_kernel start_compile(sycl::queue& queue) {
  const steady_kernel kernel{sycl::malloc_shared<unsigned>(1, queue), 13};
  for (int launch = 0; launch < 5; ++launch) queue.parallel_for(kernel.items, kernel).wait();
  return kernel;
}

/// Runs the test in a process of its own, which is started afresh.
void use_new_processes() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

} // namespace

FALX_NEW_CONTEXT_SUITE(service);

TEST_P(service, constants_are_not_folded_in_the_submitters_float_mode) {
  if (!device.has(sycl::aspect::fp64)) GTEST_SKIP() << "the device has no doubles";
  const compile_counter compiles;
  double* const v = shared<double>(6);
  v[0] = 2;
  v[1] = 0x1p-1060;
  constexpr unsigned flush_denormals = 0x8040;
  std::fenv_t usual;
  std::fegetenv(&usual);
  std::fesetround(FE_DOWNWARD);
  _mm_setcsr(_mm_getcsr() | flush_denormals);
  queue
      .single_task([=] {
        v[2] = root(v[0]);
        v[3] = root(2);
        v[4] = root(v[1]);
        v[5] = root(0x1p-1060);
      })
      .wait();
  EXPECT_EQ(std::fegetround(), FE_DOWNWARD);
  EXPECT_EQ(_mm_getcsr() & flush_denormals, flush_denormals);
  std::fesetenv(&usual);
  EXPECT_EQ(std::vector(v + 2, v + 6),
            (std::vector{0x1.6a09e667f3bcdp0, 0x1.6a09e667f3bcdp0, 0x1p-530, 0x1p-530}));
  EXPECT_EQ(compiles.count(), 1);
}

TEST_P(service, a_submitter_needs_little_stack) {
  const compile_counter compiles;
  int* const out = shared<int>(64);
  std::function<void()> submit = [&] {
    queue.parallel_for(64,
                       [=](sycl::id<1> i) { out[i] = int(sycl::round(sycl::exp2(float(i % 8)))); });
  };
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 64 << 10);
  pthread_t thread{};
  const auto call = [](void* step) -> void* {
    (*static_cast<std::function<void()>*>(step))();
    return nullptr;
  };
  ASSERT_EQ(pthread_create(&thread, &small, call, &submit), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&small);
  queue.wait();
  EXPECT_EQ(out[63], 128);
  EXPECT_EQ(compiles.count(), 1);
}

TEST(libraries, a_constructor_may_run_a_kernel_that_is_not_compiled_yet) {
  use_new_processes();
  const scoped_variable uncached("FALX_CACHE", "0");
  const auto load = [] {
    void* const library =
        dlopen((prefix() / "tests/bin/libconstructor_kernel.so").c_str(), RTLD_NOW);
    std::exit(*static_cast<const int*>(dlsym(library, "constructed")));
  };
  EXPECT_EXIT(load(), testing::ExitedWithCode(42), "");
}

TEST(libraries, one_may_be_closed_while_its_kernels_compile) {
  use_new_processes();
  const scoped_variable uncached("FALX_CACHE", "0");
  const auto open_and_close = [] {
    int right = 0;
    for (const unsigned divisor : {3, 4, 5}) {
      void* const library = dlopen((prefix() / "tests/bin/libsteady_library.so").c_str(), RTLD_NOW);
      const auto run = reinterpret_cast<unsigned (*)(unsigned)>(dlsym(library, "run_steadily"));
      right += run(divisor) == (steady_kernel::items - 1) / divisor;
      dlclose(library);
    }
    std::exit(right);
  };
  EXPECT_EXIT(open_and_close(), testing::ExitedWithCode(3), "^$");
}

TEST_P(service, the_process_may_end_during_a_compile) {
  use_new_processes();
  const scoped_variable uncached("FALX_CACHE", "0");
  EXPECT_EXIT((start_compile(queue), std::exit(7)), testing::ExitedWithCode(7), "^$");
}

TEST_P(service, a_child_that_was_forked_during_a_compile_compiles_too) {
  if (device.get_backend() != sycl::backend::native_cpu)
    GTEST_SKIP() << "drivers refuse a forked child";
  use_new_processes();
  const scoped_variable uncached("FALX_CACHE", "0");
  const auto fork_and_run = [&] {
    unsigned* const out = start_compile(queue).out;
    if (fork() == 0) {
      queue.single_task([=] { *out = 9; }).wait();
      _exit(int(*out));
    }
    int status = 0;
    wait(&status);
    std::exit(WEXITSTATUS(status));
  };
  EXPECT_EXIT(fork_and_run(), testing::ExitedWithCode(9), "");
}
