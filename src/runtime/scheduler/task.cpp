#include "runtime/scheduler/task.hpp"

#include <pthread.h>

#include <algorithm>

namespace falx::runtime {
namespace {

// The tasks that this thread has yet to call ready() on. A long chain is a loop, not a recursion.
thread_local std::deque<ref<task>>* freed_tasks = nullptr;

bool on_one_stream(const fence& a, const fence& b) {
  return a.resolved() && b.resolved() && a.where().on == b.where().on;
}

} // namespace

void fence_set::add(const fence& another) {
  if (!fences_.empty() && on_one_stream(fences_.back(), another)) {
    if (fences_.back().where().number < another.where().number) fences_.back() = another;
    return;
  }
  fences_.push_back(another);
  if (fences_.size() >= compact_at_) compact();
}

void fence_set::append_to(fence_list& list) const {
  for (const fence& each : fences_)
    if (!each.known_finished()) list.push_back(each);
}

void fence_set::compact() {
  std::vector<position> reached;
  std::erase_if(fences_, [&](const fence& each) {
    if (!each.resolved()) return false;
    if (!each.known_finished()) reached.push_back(each.where());
    return true;
  });
  std::ranges::sort(reached, std::greater{},
                    [](const position& each) { return std::pair(each.on.hash(), each.number); });
  reached.erase(std::ranges::unique(reached, {}, &position::on).begin(), reached.end());
  fences_.insert(fences_.end(), reached.begin(), reached.end());
  compact_at_ = 2 * fences_.size() + 8;
}

task::task() {
  [[maybe_unused]] static const int counts_forks =
      pthread_atfork(nullptr, nullptr, [] { ++forks_; });
}

void task::add_dependant(task& later) {
  if (resolved()) return;
  const std::lock_guard lock(mutex_);
  if (resolved()) return;
  dependants_.emplace_back(&later);
  ++later.unresolved_;
}

void task::start(std::span<const fence> earlier) {
  earlier_.assign(earlier.begin(), earlier.end());
  for (const fence& each : earlier)
    if (each.source()) each.source()->add_dependant(*this);
  race_detector::publish();
  if (--unresolved_ == 0) ready(std::move(earlier_));
}

void task::resolve(position outcome) {
  std::vector<ref<task>> dependants;
  {
    const std::lock_guard lock(mutex_);
    outcome_ = std::move(outcome);
    race_detector::publish();
    resolved_.store(true);
    dependants.swap(dependants_);
  }
  resolved_.notify_all();
  std::erase_if(dependants, [](const ref<task>& later) { return --later->unresolved_ != 0; });
  if (dependants.empty()) return;
  race_detector::observe();
  if (freed_tasks) {
    freed_tasks->insert(freed_tasks->end(), dependants.begin(), dependants.end());
    return;
  }
  std::deque<ref<task>> freed(dependants.begin(), dependants.end());
  freed_tasks = &freed;
  for (; !freed.empty(); freed.pop_front())
    freed.front()->ready(std::move(freed.front()->earlier_));
  freed_tasks = nullptr;
}

} // namespace falx::runtime
