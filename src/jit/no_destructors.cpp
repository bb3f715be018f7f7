// The library is never unloaded, and a thread may still be compiling while the process exits. So
// none of its static objects, LLVM's included, is ever destroyed: their registrations end here.

extern "C" [[gnu::visibility("hidden")]] int __cxa_atexit(void (*)(void*), void*, void*) noexcept {
  return 0;
}
