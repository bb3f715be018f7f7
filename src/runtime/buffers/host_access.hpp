#pragma once

#include "runtime/buffers/storage.hpp"

namespace falx::runtime {

/// The calling thread's turn to use a buffer's host copy. The constructor waits for it.
class host_access {
public:
  host_access(storage& memory, const buffer_access& access);
  host_access(const host_access&) = delete;
  host_access& operator=(const host_access&) = delete;
  ~host_access();

private:
  ref<task> end_;
  /// Accesses that this thread still holds. It does not wait for itself, but this one must not end
  /// before them.
  fence_list enclosing_;
};

} // namespace falx::runtime
