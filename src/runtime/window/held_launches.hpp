// Copies of launches that wait to be sent. Once it has grown, it allocates nothing.
#pragma once

#include "runtime/commands/enqueue.hpp"

namespace falx::runtime {

struct held_launch {
  kernel_action launch;
  /// A fused launch stands for several commands.
  ticket first;
  ticket last;
};

class held_launches {
public:
  void add(const kernel_action& launch, ticket first, ticket last) {
    if (count_ == slots_.size()) slots_.emplace_back();
    held_launch& slot = slots_[count_++];
    slot.launch = launch;
    slot.first = first;
    slot.last = last;
  }

  std::span<const held_launch> all() const { return std::span(slots_).first(count_); }
  /// They last until the next is added.
  std::span<const held_launch> take() { return std::span(slots_).first(std::exchange(count_, 0)); }
  std::size_t size() const { return count_; }
  bool empty() const { return count_ == 0; }

private:
  std::vector<held_launch> slots_;
  std::size_t count_ = 0;
};

/// Runs `enqueue_them` for the commands from `first` to `last`. Their submissions have returned, so
/// a failure is an asynchronous error.
template <class Step>
void send_commands(stream::turn& turn, ticket first, ticket last, const Step& enqueue_them) {
  const auto attempt = [&](const auto& step) {
    try {
      step();
    } catch (...) {
      turn.target().errors().add_current();
    }
  };
  attempt(enqueue_them);
  attempt([&] { turn.note_sent(first, last); });
}

} // namespace falx::runtime
