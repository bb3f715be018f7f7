// A stream's short window of launches. It holds one back only where the program has shown that the
// next comes within microseconds, and sends them on as chains and batches.
#pragma once

#include "runtime/window/batcher.hpp"
#include "runtime/window/habits.hpp"

namespace falx::runtime {

class launch_window final : public stream::backlog {
public:
  /// Gives a new stream a window, unless FALX_FUSE or the device rules that out.
  static void open_on(stream& on);
  /// Null if it has none, or others add to its native queue.
  static launch_window* of(const stream& on) {
    return on.exposed() ? nullptr : static_cast<launch_window*>(on.own_backlog());
  }

  /// For the turn's command, of which may_be_joined holds and which waits for no other stream. On
  /// false the window is empty, and the caller must enqueue the launch and then call note_time.
  bool take(const kernel_action& launch, stream::turn& turn);
  void note_time();

  void send(stream::turn& turn) noexcept override;
  bool is_overdue() const override;

private:
  launch_window(const device_impl& device, eagerness wanted)
      : wanted_(wanted), habits_(wanted), batch_(device, wanted) {}

  bool is_within(std::uint64_t prompt_gaps) const;
  void send_all(stream::turn& turn, bool is_late);
  /// Whether the launch has become a part of a chain, which may be the one that it `starts`.
  bool extend_chain(const kernel_action& launch, habitual_chain* starts, stream::turn& turn);
  void run_chain(stream::turn& turn);
  void run_joined(habitual_chain& whole, joining way, std::span<const held_launch> parts,
                  stream::turn& turn);
  /// The program has not gone through with the open chain in time.
  void break_chain(stream::turn& turn);
  void doubt(habitual_chain& unmet, stream::turn& turn);
  void pass_on(const kernel_action& launch, ticket first, ticket last, stream::turn& turn);

  const eagerness wanted_;
  habits habits_;
  batcher batch_;
  /// Null unless `parts_` holds its start.
  habitual_chain* open_chain_ = nullptr;
  held_launches parts_;
  std::vector<const kernel_action*> part_list_;
  std::vector<launch_record> records_;
  /// The last launch that was offered, and when its submission ended.
  ticket latest_ = 0;
  std::uint64_t latest_time_ = 0;
  std::uint64_t prompt_gap_ = 0;
  /// Without it that time is not taken.
  bool minds_time_ = false;
  /// How many launches in a row have found the stream idle.
  std::size_t idle_arrivals_ = 0;
};

} // namespace falx::runtime
