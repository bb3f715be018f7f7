#include "support/log.hpp"

#include "support/error.hpp"
#include "support/settings.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

namespace falx::log {
namespace {

constexpr std::array<std::string_view, 5> topic_names{"jit", "cache", "loader", "runtime",
                                                      "adapter"};

void write_line(std::string_view label, std::string_view line) {
  const std::string text = concat("falx: ", label, ": ", line, '\n');
  std::fwrite(text.data(), 1, text.size(), stderr);
}

unsigned read_topics() {
  unsigned topics = 0;
  try {
    const std::string list = to_lower(settings::text("FALX_LOG").value_or(""));
    for (const std::string_view word : split(list, ',')) {
      const auto* const found = std::ranges::find(topic_names, word);
      if (word == "all")
        topics = ~0U;
      else if (found != topic_names.end())
        topics |= 1U << (found - topic_names.begin());
      else
        throw setting_error("FALX_LOG", word, "all, or a list of " + join(topic_names, ", "));
    }
  } catch (const setting_error& failure) {
    write_warning(failure.what());
  }
  return topics;
}

} // namespace

bool enabled(topic about) {
  static const unsigned topics = read_topics();
  return ((topics >> static_cast<unsigned>(about)) & 1U) != 0;
}

void write(topic about, std::string_view line) {
  write_line(topic_names[static_cast<std::size_t>(about)], line);
}

void write_warning(std::string_view line) { write_line("warning", line); }

} // namespace falx::log
