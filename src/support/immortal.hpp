#pragma once

#include <utility>

namespace falx {

/// A static object that is never destroyed. Users' global objects may call into Falx from their
/// destructors, after any ordinary static of Falx's has died.
template <class T> class immortal {
public:
  template <class... Arguments>
  explicit immortal(Arguments&&... arguments) : value_(std::forward<Arguments>(arguments)...) {}
  ~immortal() {} // NOLINT(modernize-use-equals-default): a defaulted one would be deleted

  T& operator*() { return value_; }
  T* operator->() { return &value_; }

private:
  union {
    T value_;
  };
};

} // namespace falx
