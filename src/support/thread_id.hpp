#pragma once

#include <sys/syscall.h>
#include <unistd.h>

namespace falx {

/// gettid, which glibc 2.28 lacks.
inline pid_t thread_id() { return static_cast<pid_t>(syscall(SYS_gettid)); }

} // namespace falx
