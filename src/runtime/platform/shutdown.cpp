#include "runtime/platform/shutdown.hpp"

#include "runtime/platform/inventory.hpp"
#include "support/immortal.hpp"

namespace falx::runtime {
namespace {

struct step_list {
  std::mutex mutex;
  std::vector<void (*)()> steps;
};

step_list& registered() {
  static immortal<step_list> list;
  return *list;
}

void (*take_step())() {
  const std::lock_guard lock(registered().mutex);
  auto& steps = registered().steps;
  if (steps.empty()) return nullptr;
  const auto step = steps.back();
  steps.pop_back();
  return step;
}

// The dynamic linker finalises a library only after everything that depends on it.
[[gnu::destructor]] void shut_down() {
  while (const auto step = take_step()) step();
  inventory::close();
}

} // namespace

void at_shutdown(void (*step)()) {
  const std::lock_guard lock(registered().mutex);
  registered().steps.push_back(step);
}

} // namespace falx::runtime
