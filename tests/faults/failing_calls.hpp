// Defines every UR function in the program that includes it, where the runtime finds it before the
// loader's, so that any call can be made to fail.
#pragma once

#include <ur_api.h>
#include <ur_falx.h>
#include <ur_lists.hpp>

#include <dlfcn.h>

#include <atomic>
#include <cstdio>
#include <string_view>
#include <type_traits>

namespace falx::test::failing_calls {

/// This many calls pass, and then one fails. While it is negative, all pass.
inline std::atomic<long> countdown{-1};
/// Whether the failure is the loss of the device, so that all later calls fail too.
inline std::atomic<bool> loses_device{false};
inline std::atomic<bool> has_failed{false};

inline ur_result_t verdict(std::string_view function) {
  if (function == "urFalxResultGetName" || function.ends_with("GetLastError"))
    return UR_RESULT_SUCCESS;
  if (countdown-- == 0) {
    std::fprintf(stderr, "failing %.*s\n", int(function.size()), function.data());
    has_failed = true;
  } else if (!has_failed || !loses_device) {
    return UR_RESULT_SUCCESS;
  }
  return loses_device ? UR_RESULT_ERROR_DEVICE_LOST : UR_RESULT_ERROR_OUT_OF_RESOURCES;
}

/// A device that fails a wait runs nothing more, and a caller can do nothing about a failed
/// release. So these calls take effect before they fail.
inline bool takes_effect(std::string_view function) {
  return function == "urQueueFinish" || function == "urEventWait" || function == "urUSMFree" ||
         function.find("Release") != std::string_view::npos;
}

template <const char* Name, class Function> struct hook;
template <const char* Name, class... Parameters> struct hook<Name, ur_result_t (*)(Parameters...)> {
  static ur_result_t call(Parameters... arguments) {
    static const auto real = reinterpret_cast<decltype(&call)>(dlsym(RTLD_NEXT, Name));
    const ur_result_t injected = verdict(Name);
    if (injected == UR_RESULT_SUCCESS) return real(arguments...);
    if (takes_effect(Name)) real(arguments...);
    return injected;
  }
};

// The list has no parameters to write a definition with, so each symbol is a jump.
#define FALX_INTERPOSE(function, pointer)                                                          \
  inline constexpr char name_##function[] = #function;                                             \
  extern "C" {                                                                                     \
  [[gnu::used]] inline const auto hook_##function = &hook<name_##function, pointer>::call;         \
  }                                                                                                \
  asm(".pushsection .text; .globl " #function "; .type " #function ", @function; " #function       \
      ": jmp *hook_" #function "(%rip); .popsection");
#define FALX_STANDARD(function, table, slot) FALX_INTERPOSE(function, decltype(&function))
#define FALX_ADDED(function, table, slot)                                                          \
  FALX_INTERPOSE(function, decltype(ur_falx_dditable_t::slot))
FALX_UR_SLOTS(FALX_STANDARD)
FALX_UR_ADDED_SLOTS(FALX_ADDED)
#undef FALX_ADDED
#undef FALX_STANDARD
#undef FALX_INTERPOSE

} // namespace falx::test::failing_calls
