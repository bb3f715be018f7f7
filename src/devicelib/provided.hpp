// The functions that a kernel may call although the program does not define them.
#pragma once

#include <algorithm>
#include <string_view>

namespace falx::devicelib {

// clang-format off
/// Each also has a float form, ending in f.
inline constexpr std::string_view maths_functions[] = {
    "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "ceil", "copysign", "cos",
    "cosh", "erf", "erfc", "exp", "exp10", "exp2", "expm1", "fabs", "fdim", "floor", "fma", "fmax",
    "fmin", "fmod", "frexp", "hypot", "ilogb", "j0", "j1", "ldexp", "lgamma", "llrint", "llround",
    "log", "log10", "log1p", "log2", "logb", "lrint", "lround", "modf", "nan", "nearbyint",
    "nextafter", "pow", "remainder", "remquo", "rint", "round", "roundeven", "scalbln", "scalbn",
    "sin", "sincos", "sinh", "sqrt", "tan", "tanh", "tgamma", "trunc", "y0", "y1",
    "cabs", "cacos", "cacosh", "carg", "casin", "casinh", "catan", "catanh", "ccos", "ccosh",
    "cexp", "clog", "cpow", "cproj", "csin", "csinh", "csqrt", "ctan", "ctanh"};

inline constexpr std::string_view other_functions[] = {
    "lgamma_r", "lgammaf_r", "__mulsc3", "__muldc3", "__divsc3", "__divdc3", "abs", "labs", "llabs",
    "memcpy", "memmove", "memset", "memcmp", "bcmp", "memchr", "strlen", "strcmp", "strncmp",
    "__memcpy_chk", "__memmove_chk", "__memset_chk"};

inline constexpr std::string_view reporting_functions[] = {
    "printf", "__printf_chk", "puts", "putchar", "abort", "__assert_fail", "__falx_trap",
    "_ZSt9terminatev", "_ZSt21__glibcxx_assert_failPKciS0_S0_"};
// clang-format on

/// For one of the C++ library's std::__throw_* functions, what it throws: "out_of_range". Else
/// empty.
constexpr std::string_view thrown_by(std::string_view symbol) {
  constexpr std::string_view scope = "_ZSt";
  constexpr std::string_view prefix = "__throw_";
  if (!symbol.starts_with(scope)) return {};
  symbol.remove_prefix(scope.size());
  std::size_t length = 0;
  for (; !symbol.empty() && symbol[0] >= '0' && symbol[0] <= '9'; symbol.remove_prefix(1))
    length = length * 10 + (symbol[0] - '0');
  symbol = symbol.substr(0, length);
  return symbol.starts_with(prefix) ? symbol.substr(prefix.size()) : std::string_view();
}

/// Whether it prints, or stops the work-item with a message.
constexpr bool reports(std::string_view symbol) {
  return std::ranges::count(reporting_functions, symbol) != 0 || !thrown_by(symbol).empty();
}

constexpr bool provides(std::string_view symbol) {
  const auto is_maths = [](std::string_view name) {
    return std::ranges::count(maths_functions, name) != 0;
  };
  return symbol.starts_with("__falx_") || is_maths(symbol) ||
         (symbol.ends_with('f') && is_maths(symbol.substr(0, symbol.size() - 1))) ||
         std::ranges::count(other_functions, symbol) != 0 || reports(symbol);
}

} // namespace falx::devicelib
