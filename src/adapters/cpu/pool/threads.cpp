#include "adapters/cpu/pool/threads.hpp"

#include "abi/cpu_kernel.hpp"
#include "support/thread_id.hpp"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <vector>

extern "C" void* __libc_stack_end;

namespace falx::cpu {
namespace {

constexpr std::size_t worker_stack_bytes = 16 << 20;
/// The main thread's arguments and environment may take 2 MiB of it unseen.
constexpr std::size_t guest_stack_bytes = 6 << 20;

struct stack_range {
  std::uintptr_t low = 0;
  std::uintptr_t high = 0;
};

stack_range own_stack() {
  // For the main thread pthread_getattr_np parses /proc/self/maps, which slows every start.
  if (rlimit limit{}; thread_id() == getpid() && getrlimit(RLIMIT_STACK, &limit) == 0) {
    const auto high = reinterpret_cast<std::uintptr_t>(__libc_stack_end);
    return {high - std::min<rlim_t>(limit.rlim_cur, 1 << 30), high};
  }
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {1, 1};
  void* low = nullptr;
  std::size_t size = 0;
  pthread_attr_getstack(&attributes, &low, &size);
  pthread_attr_destroy(&attributes);
  return {reinterpret_cast<std::uintptr_t>(low), reinterpret_cast<std::uintptr_t>(low) + size};
}

} // namespace

bool start_thread(std::span<const unsigned> cpus, void* (*body)(void*), void* argument) {
  sigset_t blocked;
  sigfillset(&blocked);
  for (const int own : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGPROF})
    sigdelset(&blocked, own);
  std::vector<cpu_set_t> mask(cpus.back() / CPU_SETSIZE + 1);
  const std::size_t mask_bytes = mask.size() * sizeof(cpu_set_t);
  for (const unsigned cpu : cpus) CPU_SET_S(cpu, mask_bytes, mask.data());

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, worker_stack_bytes);
  pthread_attr_setguardsize(&attributes, abi::stack_probe_bytes);
  // A thread starts with its maker's mask.
  sigset_t makers;
  pthread_sigmask(SIG_SETMASK, &blocked, &makers);
  pthread_t thread{};
  const bool started = pthread_create(&thread, &attributes, body, argument) == 0;
  pthread_sigmask(SIG_SETMASK, &makers, nullptr);
  pthread_attr_destroy(&attributes);
  if (!started) return false;
  // This fails if the CPUs have since been taken from the process, and the thread then floats.
  pthread_setaffinity_np(thread, mask_bytes, mask.data());
  pthread_setname_np(thread, "falx-cpu");
  pthread_detach(thread);
  return true;
}

bool has_stack_for_kernels() {
  static thread_local stack_range stack;
  if (stack.high == 0) stack = own_stack();
  // A fibre's stack lies elsewhere, and its size is not known.
  const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  return here <= stack.high && here >= stack.low + guest_stack_bytes;
}

} // namespace falx::cpu
