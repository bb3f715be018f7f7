// The setting FALX_CHECK, which the runtime and the JIT both obey.
#pragma once

#include "support/settings.hpp"

namespace falx {

enum class check_level { off, usual, full };

/// Throws setting_error.
inline check_level wanted_check_level() {
  constexpr const char* name = "FALX_CHECK";
  if (settings::choice(name, {"1", "on", "true", "yes", "full", "0", "off", "false", "no"}) ==
      "full")
    return check_level::full;
  return settings::flag(name).value_or(false) ? check_level::usual : check_level::off;
}

} // namespace falx
