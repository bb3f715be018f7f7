#include "support/processor.hpp"

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cstring>
#include <utility>

#include <cpuid.h>
#include <elf.h>
#include <xmmintrin.h>

namespace falx::processor {
namespace {

constexpr std::array<std::string_view, 4> psabi_levels{"x86-64", "x86-64-v2", "x86-64-v3",
                                                       "x86-64-v4"};

/// Kernels compute with SSE alone, but the C library's maths also reads and changes the x87's mode.
struct float_registers {
  std::uint32_t sse;
  std::uint16_t x87_control;
  std::uint16_t x87_status;
};

constexpr std::uint16_t default_x87_control = 0x37f;

float_registers read_float_registers() {
  float_registers now{.sse = _mm_getcsr()};
  asm volatile("fnstcw %0\n fnstsw %1" : "=m"(now.x87_control), "=a"(now.x87_status));
  return now;
}

void write_x87(std::uint16_t control, std::uint16_t status) {
  std::fenv_t whole;
  asm volatile("fnstenv %0" : "=m"(whole));
  whole.__control_word = control;
  whole.__status_word = status;
  asm volatile("fldenv %0" : : "m"(whole));
}

/// The immediate of an instruction at the start of `code` that is `before`, a T, then `after`; or
/// 0.
template <class T>
T immediate(std::string_view code, std::string_view before, std::string_view after = {}) {
  T value = 0;
  if (code.starts_with(before) && code.size() >= before.size() + sizeof value &&
      code.substr(before.size() + sizeof value).starts_with(after))
    std::memcpy(&value, code.data() + before.size(), sizeof value);
  return value;
}

} // namespace

std::string_view family() { return psabi_levels.front(); }

std::uint16_t elf_machine() { return EM_X86_64; }

std::span<const std::string_view> levels() { return psabi_levels; }

std::span<const std::string_view> supported_levels() {
  return levels().first(1 + __builtin_cpu_supports("x86-64-v2") +
                        __builtin_cpu_supports("x86-64-v3") + __builtin_cpu_supports("x86-64-v4"));
}

std::array<std::uint32_t, 16> fingerprint() {
  constexpr std::pair<unsigned, unsigned> leaves[] = {{1, 0}, {7, 0}, {7, 1}, {0x8000'0001, 0}};
  std::array<std::uint32_t, 16> all{};
  for (std::uint32_t* words = all.data(); const auto [leaf, part] : leaves) {
    __get_cpuid_count(leaf, part, &words[0], &words[1], &words[2], &words[3]);
    if (leaf == 1) words[1] = 0; // It tells which core is asking.
    words += 4;
  }
  return all;
}

std::uint32_t vector_bytes() {
  return __builtin_cpu_supports("avx512f") ? 64 : __builtin_cpu_supports("avx2") ? 32 : 16;
}

std::uint32_t vendor_id() {
  return __builtin_cpu_is("intel") ? 0x8086 : __builtin_cpu_is("amd") ? 0x1022 : 0;
}

std::uint32_t model_id() {
  std::array<unsigned, 4> words{};
  __get_cpuid(1, &words[0], &words[1], &words[2], &words[3]);
  return words[0];
}

std::uint64_t ticks() { return __builtin_ia32_rdtsc(); }

void pause() { __builtin_ia32_pause(); }

float_mode enter_default_float_mode() {
  const float_registers own = read_float_registers();
  if ((own.sse & ~_MM_EXCEPT_MASK) != _MM_MASK_MASK) _mm_setcsr(_MM_MASK_MASK);
  if (own.x87_control != default_x87_control) write_x87(default_x87_control, 0);
  return std::bit_cast<float_mode>(own);
}

void restore_float_mode(float_mode mode) {
  const auto own = std::bit_cast<float_registers>(mode);
  const float_registers now = read_float_registers();
  if (now.sse != own.sse) _mm_setcsr(own.sse);
  if (now.x87_control != own.x87_control || now.x87_status != own.x87_status)
    write_x87(own.x87_control, own.x87_status);
}

std::uint64_t frame_bytes_in(std::span<const std::uint8_t> code) {
  constexpr std::string_view subtract_rax = "\x48\x29\xc4";
  std::uint64_t sum = 0;
  for (std::string_view rest(reinterpret_cast<const char*>(code.data()), code.size());
       !rest.empty(); rest.remove_prefix(1))
    sum += std::max<std::int64_t>({
        0,
        immediate<std::int32_t>(rest, "\x48\x81\xec"),                    // sub $n, %rsp
        -std::int64_t{immediate<std::int32_t>(rest, "\x48\x8d\xa4\x24")}, // lea -n(%rsp), %rsp
        immediate<std::uint32_t>(rest, "\xb8", subtract_rax),             // mov $n, %eax
        immediate<std::int64_t>(rest, "\x48\xb8", subtract_rax),          // movabs $n, %rax
    });
  return sum;
}

} // namespace falx::processor
