// What a program's ThreadSanitizer cannot see for itself: Falx is not instrumented, so its atomics
// order nothing there, while its calls of malloc and memcpy are intercepted all the same.
#pragma once

#pragma GCC visibility push(default)
extern "C" {
[[gnu::weak]] void __tsan_acquire(void* address);
[[gnu::weak]] void __tsan_release(void* address);
[[gnu::weak]] void __tsan_ignore_thread_begin();
[[gnu::weak]] void __tsan_ignore_thread_end();
}
#pragma GCC visibility pop

namespace falx::race_detector {

/// Where Falx is itself instrumented, hints would only hide its own races.
inline bool needs_hints() { return !__has_feature(thread_sanitizer) && __tsan_acquire != nullptr; }

/// One for all commands, since devices pass order on where no thread of the host sees it.
inline char commands = 0;

/// What this thread has done comes before every later observe().
inline void publish() {
  if (needs_hints()) __tsan_release(&commands);
}

inline void observe() {
  if (needs_hints()) __tsan_acquire(&commands);
}

/// While one lives, this thread's accesses are not judged.
class unwatched {
public:
  unwatched() {
    if (needs_hints()) __tsan_ignore_thread_begin();
  }
  unwatched(const unwatched&) = delete;
  unwatched& operator=(const unwatched&) = delete;
  ~unwatched() {
    if (needs_hints()) __tsan_ignore_thread_end();
  }
};

} // namespace falx::race_detector
