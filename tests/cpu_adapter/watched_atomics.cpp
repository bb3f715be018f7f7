// What code that is compiled for ThreadSanitizer calls in place of its atomics, and a processor
// whose clock stands still, so that no worker ever tires of waiting.
#include "cpu_adapter/watched_atomics.hpp"

#include "adapters/cpu/pool/waiting.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

namespace falx {
namespace {

struct touches {
  std::mutex mutex;
  std::map<std::thread::id, std::set<std::uintptr_t>> lines;
  std::map<std::uintptr_t, std::set<std::thread::id>> writers;
};

/// Workers outlive the test.
touches& seen() {
  static touches& only = *new touches;
  return only;
}

template <class T> T* touch(T* place, bool writes) {
  const std::uintptr_t line = reinterpret_cast<std::uintptr_t>(place) / cpu::cache_line;
  const std::lock_guard lock(seen().mutex);
  seen().lines[std::this_thread::get_id()].insert(line);
  if (writes) seen().writers[line].insert(std::this_thread::get_id());
  return place;
}

} // namespace

test::traffic test::take_traffic() {
  const std::lock_guard lock(seen().mutex);
  traffic found;
  for (const auto& [thread, lines] : std::exchange(seen().lines, {})) {
    std::size_t& most =
        thread == std::this_thread::get_id() ? found.own_lines : found.most_other_lines;
    most = std::max(most, lines.size());
  }
  for (const auto& [line, threads] : std::exchange(seen().writers, {}))
    found.most_writers = std::max(found.most_writers, threads.size());
  return found;
}

std::uint64_t processor::ticks() { return 0; }
void processor::pause() { std::this_thread::yield(); }
processor::float_mode processor::enter_default_float_mode() { return 0; }
void processor::restore_float_mode(float_mode) {}

} // namespace falx

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the sanitizer's names
#define FALX_UPDATE(bits, name, builtin)                                                           \
  std::uint##bits##_t __tsan_atomic##bits##_##name(std::uint##bits##_t* place,                     \
                                                   std::uint##bits##_t value, int) {               \
    return builtin(falx::touch(place, true), value, __ATOMIC_SEQ_CST);                             \
  }
#define FALX_ATOMICS(bits)                                                                         \
  FALX_UPDATE(bits, store, __atomic_exchange_n)                                                    \
  FALX_UPDATE(bits, exchange, __atomic_exchange_n)                                                 \
  FALX_UPDATE(bits, fetch_add, __atomic_fetch_add)                                                 \
  FALX_UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                                 \
  FALX_UPDATE(bits, fetch_and, __atomic_fetch_and)                                                 \
  FALX_UPDATE(bits, fetch_or, __atomic_fetch_or)                                                   \
  std::uint##bits##_t __tsan_atomic##bits##_load(std::uint##bits##_t* place, int) {                \
    return __atomic_load_n(falx::touch(place, false), __ATOMIC_SEQ_CST);                           \
  }                                                                                                \
  std::uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(                                  \
      std::uint##bits##_t* place, std::uint##bits##_t expected, std::uint##bits##_t value, int,    \
      int) {                                                                                       \
    return __sync_val_compare_and_swap(falx::touch(place, true), expected, value);                 \
  }

extern "C" {
void __tsan_init() {}
FALX_ATOMICS(8)
FALX_ATOMICS(32)
FALX_ATOMICS(64)
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
