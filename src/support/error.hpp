#pragma once

#include "support/text.hpp"

#include <stdexcept>

namespace falx {

/// A failure whose message is fit to show to a user: it names the cause and, if any, the remedy.
class error : public std::runtime_error {
public:
  template <class... Parts>
  explicit error(std::string_view first, const Parts&... rest)
      : std::runtime_error(concat(first, rest...)) {}
};

/// A setting holds a value that means nothing.
class setting_error : public error {
public:
  setting_error(std::string_view name, std::string_view bad_part, std::string_view accepted)
      : error(name, ": cannot use \"", bad_part, "\"; expected ", accepted) {}
};

} // namespace falx
