// See support/exit_handlers.hpp. Every exit handler is registered through __cxa_atexit, and a
// program finds this library's definition of it before the C library's.
#include "support/exit_handlers.hpp"
#include "support/loaded_object.hpp"

#include <link.h>

#include <atomic>
#include <string_view>
#include <utility>

namespace {

/// Other libraries call in here before this one's constructors have run, and while the dynamic
/// linker holds its lock. So the lists need no constructor and no lock.
template <class T> class growing_list {
public:
  struct node {
    T value;
    const node* older;
  };

  void add(T value) {
    auto* const added = new node{value, newest()};
    while (!newest_.compare_exchange_weak(added->older, added)) {
    }
  }
  const node* newest() const { return newest_.load(); }

private:
  std::atomic<const node*> newest_{nullptr};
};

struct handler {
  void (*function)(void*);
  void* argument;
  void* library;
};

constinit growing_list<std::string_view> prefixes;
constinit growing_list<handler> postponed;
constinit std::atomic<bool> finalised{false};

bool is_of_listed_library(const handler& candidate) {
  if (!prefixes.newest()) return false;
  const auto found = falx::object_holding(reinterpret_cast<std::uintptr_t>(candidate.library));
  const std::string_view path = found.path ? found.path : "";
  const std::string_view file = path.substr(path.rfind('/') + 1);
  for (const auto* prefix = prefixes.newest(); prefix; prefix = prefix->older)
    if (file.starts_with(prefix->value)) return true;
  return false;
}

int register_now(const handler& added) {
  using function = int (*)(void (*)(void*), void*, void*);
  static constinit std::atomic<function> next{nullptr};
  // Where only another library links this one, the C library comes first, and nothing is postponed.
  for (void* const scope : {RTLD_NEXT, RTLD_DEFAULT})
    if (!next) next = reinterpret_cast<function>(dlsym(scope, "__cxa_atexit"));
  return next.load()(added.function, added.argument, added.library);
}

/// The last of this library's destructors. The C library runs a handler that is registered now
/// when it finalises the handler's own library, or else after all libraries.
[[gnu::destructor(101)]] void register_postponed() {
  finalised = true;
  growing_list<handler> oldest_first;
  for (const auto* held = postponed.newest(); held; held = held->older)
    oldest_first.add(held->value);
  for (const auto* held = oldest_first.newest(); held;) {
    // OpenCL's loader unloads a driver that has no platform.
    if (is_of_listed_library(held->value)) register_now(held->value);
    delete std::exchange(held, held->older);
  }
}

} // namespace

extern "C" void falx_postpone_exit_handlers(const char* file_prefix) { prefixes.add(file_prefix); }

extern "C" __attribute__((visibility("default"))) int
__cxa_atexit(void (*function)(void*), void* argument, void* library) noexcept {
  const handler added{function, argument, library};
  if (finalised || !is_of_listed_library(added)) return register_now(added);
  postponed.add(added);
  return 0;
}
