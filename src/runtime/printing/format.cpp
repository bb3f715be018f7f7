#include "runtime/printing/format.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <optional>

namespace falx::runtime {
namespace {

constexpr std::string_view length_letters = "hjlLqtz";
/// Enough for any sensible width, and it keeps a wild one from taking gigabytes.
constexpr std::size_t longest_field = 1 << 16;

template <class T> std::string print(const std::string& conversion, T value) {
  const int length = std::snprintf(nullptr, 0, conversion.c_str(), value);
  std::string text(std::min<std::size_t>(std::max(length, 0), longest_field), '\0');
  std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
  return text;
}

class formatter {
public:
  formatter(std::span<const std::uint64_t> arguments, std::string_view texts)
      : arguments_(arguments), texts_(texts) {}

  std::string_view next_text() {
    const std::string_view text = texts_.substr(0, texts_.find('\0'));
    texts_.remove_prefix(std::min(text.size() + 1, texts_.size()));
    return text;
  }

  /// `options` is what stands between the % and the `letter`.
  std::optional<std::string> convert(std::string_view options, char letter) {
    if (letter == '%') return "%";
    std::string conversion = "%";
    std::string length;
    for (const char each : options) {
      if (length_letters.find(each) != std::string_view::npos) {
        length += each;
      } else if (each != '*') {
        conversion += each;
      } else if (const auto given = next_argument()) {
        const int number = static_cast<int>(*given);
        if (number < 0 && conversion.ends_with('.'))
          conversion.pop_back();
        else
          conversion += std::to_string(number);
      }
    }
    const auto value = next_argument();
    if (!value) return std::nullopt;

    const auto is_among = [&](std::string_view letters) {
      return letters.find(letter) != letters.npos;
    };
    if (letter == 's')
      return print(conversion + 's', *value ? std::string(next_text()).c_str() : null_text());
    if (letter == 'p') return print(conversion + 'p', reinterpret_cast<void*>(*value));
    if (letter == 'c') return print(conversion + 'c', static_cast<int>(*value));
    if (is_among("aAeEfFgG")) return print(conversion + letter, std::bit_cast<double>(*value));
    if (!is_among("diouxX")) return std::nullopt;
    if (length.empty() || length == "h" || length == "hh")
      return print(conversion + length + letter, static_cast<int>(*value));
    return print(conversion + 'l' + letter, *value);
  }

private:
  std::optional<std::uint64_t> next_argument() {
    return used_ < arguments_.size() ? std::optional(arguments_[used_++]) : std::nullopt;
  }

  /// The device has written an empty text for a null pointer.
  const char* null_text() {
    next_text();
    return "(null)";
  }

  std::span<const std::uint64_t> arguments_;
  std::size_t used_ = 0;
  std::string_view texts_;
};

} // namespace

std::string format_report(std::span<const std::uint64_t> arguments, std::string_view texts) {
  formatter source(arguments, texts);
  std::string_view format = source.next_text();
  std::string output;
  while (true) {
    const std::size_t start = format.find('%');
    const std::size_t last = start == format.npos
                                 ? start
                                 : format.find_first_not_of("-+ #'0123456789.*hjlLqtz", start + 1);
    if (last == format.npos) return output.append(format);
    output += format.substr(0, start);
    const std::string_view typed = format.substr(start, last + 1 - start);
    output += source.convert(typed.substr(1, typed.size() - 2), typed.back())
                  .value_or(std::string(typed));
    format.remove_prefix(last + 1);
  }
}

} // namespace falx::runtime
