// The thread that runs every command of every device.
#include "backends/level_zero/driver.hpp"
#include "support/immortal.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <map>
#include <thread>

namespace falx::test::ze {
namespace {

struct job {
  command what;
  std::vector<std::shared_ptr<flag>> waits;
  std::vector<std::shared_ptr<flag>> signals;
  std::vector<std::shared_ptr<void>> held;
};

class engine {
public:
  engine() { std::thread(&engine::run, this).detach(); }

  std::map<const stream*, std::list<job>> jobs;
  std::condition_variable_any changed;

private:
  /// The last that may start, since that shows a missing order soonest.
  static std::list<job>::iterator choose(std::list<job>& line) {
    auto chosen = line.end();
    for (auto each = line.begin(); each != line.end(); ++each) {
      if ((each == line.begin() || !each->what.follows_earlier) &&
          std::ranges::all_of(each->waits, [](const auto& awaited) { return awaited->is_set; }))
        chosen = each;
      if (each->what.blocks_later) break;
    }
    return chosen;
  }

  static void perform(const job& next) {
    const std::uint64_t start = ticks();
    if (next.what.action) {
      open_device_memory(true);
      driver_mutex().unlock();
      next.what.action();
      driver_mutex().lock();
      open_device_memory(false);
    }
    for (const auto& signal : next.signals) *signal = {!next.what.resets, start, ticks()};
  }

  void run() {
    driver_mutex().lock();
    for (;;) {
      bool has_worked = false;
      for (auto& [source, line] : jobs) {
        const auto next = choose(line);
        if (next == line.end()) continue;
        perform(*next);
        line.erase(next);
        changed.notify_all();
        has_worked = true;
      }
      std::erase_if(jobs, [](const auto& each) { return each.second.empty(); });
      if (!has_worked) changed.wait(driver_mutex());
    }
  }
};

engine& the_engine() {
  static immortal<engine> instance;
  return *instance;
}

} // namespace

std::mutex& driver_mutex() {
  static immortal<std::mutex> instance;
  return *instance;
}

std::uint64_t ticks() {
  using tick = std::chrono::duration<double, std::ratio<1, ticks_per_second>>;
  const auto count =
      static_cast<std::uint64_t>(tick(std::chrono::steady_clock::now().time_since_epoch()).count());
  return count % (1U << tick_bits);
}

void submit(stream& on, const command& next, const std::shared_ptr<flag>& also_sets) {
  job made{next};
  for (const auto& used : next.uses)
    require(made.held.emplace_back(used.lock()) != nullptr,
            "a command list refers to an object that is gone");
  made.held.push_back(on.token);
  for (auto* const awaited : next.waits) made.waits.push_back(awaited->state);
  if (next.signal && next.signal->is_counter_based) next.signal->state = std::make_shared<flag>();
  if (next.signal) made.signals.push_back(next.signal->state);
  if (also_sets) made.signals.push_back(also_sets);
  the_engine().jobs[&on].push_back(std::move(made));
  wake_all();
}

void await(const std::function<bool()>& condition, std::uint64_t timeout) {
  const std::chrono::nanoseconds patience(std::min<std::uint64_t>(timeout, INT64_MAX / 4));
  if (!condition() &&
      (timeout == 0 || !the_engine().changed.wait_for(driver_mutex(), patience, condition)))
    throw refusal{ZE_RESULT_NOT_READY};
}

void wake_all() { the_engine().changed.notify_all(); }

} // namespace falx::test::ze
