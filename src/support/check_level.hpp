// The setting FALX_CHECK, which the runtime and the JIT both obey.
#pragma once

#include "support/settings.hpp"

namespace falx {

enum class check_level { off, usual, full };

/// Throws setting_error.
inline check_level wanted_check_level() {
  const auto word = settings::flag_or_choice("FALX_CHECK", {"full"});
  if (word == "full") return check_level::full;
  return word == "on" ? check_level::usual : check_level::off;
}

} // namespace falx
