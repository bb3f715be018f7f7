// The device's side of abi/reports.hpp. The JIT turns printf, assertions and traps into these
// calls.
#include "abi/reports.hpp"

#include <sycl/detail/builtins.hpp>

using falx::abi::report_buffer;
using falx::abi::report_kind;
using word = std::uint64_t;

extern "C" [[gnu::const]] report_buffer* __falx_report_buffer() noexcept;

namespace {

constexpr int relaxed = 0;
constexpr int acquire = 1;
constexpr int release = 2;
constexpr int device_scope = 3;
constexpr int system_scope = 4;

word fetch_add(word& counter, word amount) {
  return __falx_atomic_update_64(&counter, sycl::detail::atomic_op::add, amount, relaxed,
                                 device_scope);
}

/// A bit for each argument that the format prints with %s.
word find_texts(const char* format) {
  word texts = 0;
  word argument = 1;
  bool in_conversion = false;
  for (; *format; ++format) {
    const char letter = *format | 0x20;
    const bool is_length = letter == 'h' || letter == 'j' || letter == 'l' || letter == 'q' ||
                           letter == 't' || letter == 'z';
    const bool converts = in_conversion && letter >= 'a' && letter <= 'z' && !is_length;
    if (converts && *format == 's') texts |= argument;
    if (converts || (in_conversion && *format == '*')) argument <<= 1;
    in_conversion = *format == '%' ? !in_conversion : in_conversion && !converts;
  }
  return texts;
}

std::uint32_t length_of(const char* text) {
  std::uint32_t length = 0;
  while (text && length < falx::abi::max_report_text && text[length]) ++length;
  return length;
}

} // namespace

/// `pointers` has a bit for each of the `count` arguments that is a pointer.
extern "C" void __falx_report(report_kind kind, const char* format, const word* arguments,
                              std::uint32_t count, word pointers) {
  report_buffer& buffer = *__falx_report_buffer();
  if (kind == report_kind::failure &&
      fetch_add(buffer.failed_items, 1) !=
          __falx_atomic_load_64(&buffer.known_failed_items, relaxed, system_scope))
    return;

  const word texts = pointers ? pointers & find_texts(format) : 0;
  const auto for_each_text = [&](auto visit) {
    const char* text = format;
    for (word left = texts;; left &= left - 1) {
      visit(text, length_of(text));
      if (!left) break;
      text = reinterpret_cast<const char*>(arguments[__builtin_ctzll(left)]);
    }
  };
  std::uint32_t bytes = (1 + count) * sizeof(word);
  for_each_text([&](const char*, std::uint32_t length) { bytes += length + 1; });
  const std::uint32_t words = (bytes + sizeof(word) - 1) / sizeof(word);

  const word room = report_buffer::capacity -
                    (kind == report_kind::failure ? 0 : report_buffer::kept_for_failures);
  if (fetch_add(buffer.requested, words) + words >
      __falx_atomic_load_64(&buffer.consumed, acquire, system_scope) + room) {
    fetch_add(buffer.requested, -word{words});
    fetch_add(buffer.lost_records, 1);
    return;
  }

  const word start = fetch_add(buffer.reserved, words);
  for (std::uint32_t index = 0; index < count; ++index)
    buffer.ring[(start + 1 + index) % report_buffer::capacity] = arguments[index];
  // The host has left the ring zero, which ends each text.
  word at = (start + 1 + count) * sizeof(word);
  for_each_text([&](const char* text, std::uint32_t length) {
    for (std::uint32_t index = 0; index < length; ++index)
      reinterpret_cast<char*>(buffer.ring)[(at + index) % sizeof buffer.ring] = text[index];
    at += length + 1;
  });
  const falx::abi::report_header header{words, static_cast<std::uint16_t>(count), kind, 0};
  __falx_atomic_store_64(&buffer.ring[start % report_buffer::capacity],
                         __builtin_bit_cast(word, header), release, system_scope);
}
