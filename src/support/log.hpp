// Lines on standard error: warnings always, and the topics that FALX_LOG lists.
#pragma once

#include "support/text.hpp"

namespace falx::log {

enum class topic { jit, cache, loader, runtime, adapter };

/// FALX_LOG is read once. A word in it that is no topic gets a warning.
bool enabled(topic);

void write(topic, std::string_view line);
void write_warning(std::string_view line);

template <class... Parts> void note(topic about, const Parts&... parts) {
  if (enabled(about)) write(about, concat(parts...));
}

template <class... Parts> void warn(const Parts&... parts) { write_warning(concat(parts...)); }

} // namespace falx::log
