// Exit handlers run in the reverse order of their registration. A library that is loaded from
// main() and shuts down in one is therefore gone before the destructors of the program's global
// objects, which may still use it. The runtime library moves such handlers to the very end.
#pragma once

#include <dlfcn.h>

extern "C" __attribute__((visibility("default"))) void
falx_postpone_exit_handlers(const char* file_prefix);

namespace falx {

/// From now on, postpones the exit handlers of each library whose file name starts with
/// `file_prefix`, a string that lasts. Such a library must never be unloaded. Does nothing unless
/// the program is linked to the runtime library.
inline void postpone_exit_handlers(const char* file_prefix) {
  if (void* const found = dlsym(RTLD_DEFAULT, "falx_postpone_exit_handlers"))
    reinterpret_cast<decltype(&falx_postpone_exit_handlers)>(found)(file_prefix);
}

} // namespace falx
