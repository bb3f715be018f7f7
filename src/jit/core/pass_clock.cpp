#include "jit/core/pass_clock.hpp"

#include "support/text.hpp"

#include <functional>

namespace falx::jit {

void pass_clock::charge() {
  const clock::time_point now = clock::now();
  if (!running_.empty()) *running_.back() += now - charged_until_;
  charged_until_ = now;
}

void pass_clock::enter(std::string_view name) {
  charge();
  running_.push_back(&totals_[std::string(name)]);
}

void pass_clock::leave() {
  charge();
  running_.pop_back();
}

std::string pass_clock::report() const {
  std::multimap<long, std::string_view, std::greater<>> ranked;
  for (const auto& [name, total] : totals_)
    ranked.emplace(total / std::chrono::milliseconds(1), name);
  std::string text;
  for (const auto& [milliseconds, name] : ranked)
    if (milliseconds > 0) text += concat(milliseconds, " ms\t", name, '\n');
  return text;
}

} // namespace falx::jit
