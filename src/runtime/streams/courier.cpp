#include "runtime/streams/courier.hpp"

#include "runtime/kernels/compile_service.hpp"
#include "runtime/streams/stream.hpp"
#include "runtime/usm/allocate.hpp"
#include "support/immortal.hpp"
#include "support/thread_pool.hpp"

#include <pthread.h>

#include <algorithm>
#include <thread>

namespace falx::runtime::courier {
namespace {

constexpr std::chrono::microseconds between_rounds{200};
/// It stops after so many rounds in a row have found nothing held.
constexpr int most_empty_rounds = 8;

/// A stream's lock may be held when its mutex is taken, so it only ever tries those.
struct route {
  std::mutex mutex;
  std::vector<stream*> stops;
  std::atomic<bool> is_running = false;
  std::atomic<bool> is_closed = false;
  /// Since the last round.
  std::atomic<bool> was_called = false;
  thread_pool thread{{"falx-courier", 1, 0, true}};
};

route& the_route() {
  static immortal<route> only;
  return *only;
}

void make_rounds() {
  route& own = the_route();
  for (int empty = 0; !own.is_closed;) {
    std::this_thread::sleep_for(between_rounds);
    const std::lock_guard lock(own.mutex);
    if (own.is_closed) return;
    for (stream* each : own.stops) each->try_to_send_held(true);
    const auto any_holds = [&] { return std::ranges::any_of(own.stops, &stream::holds_launches); };
    empty = own.was_called.exchange(false) || any_holds() ? 0 : empty + 1;
    if (empty < most_empty_rounds) continue;
    // A stream that began to hold just now has either seen this, or is seen.
    own.is_running = false;
    if (!any_holds() || own.is_running.exchange(true)) return;
  }
}

void close() {
  the_route().is_closed = true;
  send_all();
}

void restart_in_child() {
  route& own = the_route();
  own.thread.restart_in_child();
  own.is_running = false;
  own.mutex.unlock();
}

} // namespace

void add(stream& holder) {
  [[maybe_unused]] static const bool is_registered = [] {
    before_exit(close);
    before_free = send_all;
    return pthread_atfork([] { the_route().mutex.lock(); }, [] { the_route().mutex.unlock(); },
                          restart_in_child) == 0;
  }();
  const std::lock_guard lock(the_route().mutex);
  the_route().stops.push_back(&holder);
}

void remove(stream& holder) {
  const std::lock_guard lock(the_route().mutex);
  std::erase(the_route().stops, &holder);
}

bool call() try {
  route& own = the_route();
  if (own.is_closed) return false;
  own.was_called.store(true, std::memory_order_relaxed);
  if (!own.is_running && !own.is_running.exchange(true)) own.thread.add(make_rounds);
  return true;
} catch (const std::system_error&) {
  the_route().is_running = false;
  return false;
}

void send_all() {
  for (route& own = the_route();; std::this_thread::yield()) {
    const std::lock_guard lock(own.mutex);
    if (std::ranges::all_of(own.stops, [](stream* each) { return each->try_to_send_held(false); }))
      return;
  }
}

} // namespace falx::runtime::courier
