// Commands that run in order, on whichever thread of a team gets to them first.
#pragma once

#include "adapters/cpu/commands/record_ring.hpp"
#include "adapters/cpu/commands/task.hpp"
#include "adapters/cpu/pool/team.hpp"

namespace falx::cpu {

class stream;

/// The point at which a stream has finished its first `ticket` commands. It is valid for ever.
struct milestone {
  stream* line;
  std::uint64_t ticket;

  bool reached() const;
};

/// Nanoseconds on the host's clock. All but `submitted` are valid once the command has finished.
struct timing {
  std::uint64_t submitted = 0;
  std::uint64_t started = 0;
  std::uint64_t ended = 0;
  /// Of a replay's commands.
  std::vector<ur_falx_interval_t> parts;
};

/// A stream is never destroyed, only handed to another queue, so workers and other streams point to
/// it without counting references. Any thread may call any method.
class stream final : public client {
public:
  static stream& acquire(team& crew);
  /// For a stream that has finished.
  void recycle();

  /// Copies the task and its payload, and runs nothing. If the backlog is megabytes long and
  /// shrinking, it first waits for room.
  milestone push(const task& action, std::span<const milestone> after = {},
                 std::shared_ptr<timing> times = {});

  milestone end() { return {this, submitted_.load()}; }
  bool has_reached(std::uint64_t ticket) const { return completed_.load() >= ticket; }
  /// As has_reached(), for a caller that may ask again and again without ever waiting.
  bool poll(std::uint64_t ticket);
  /// Helps to run the commands up to `ticket`, and no later one.
  void wait(std::uint64_t ticket);
  /// Throws if a command has failed to run since the last call.
  void report_failure();

  void serve(seat& runner) noexcept override;

private:
  struct command;
  struct follower {
    stream* line;
    std::uint64_t ticket;
  };

  explicit stream(team& crew) : crew_(crew) {}

  void wait_for_room(std::size_t bytes);
  /// Has a worker come, if there is work and nobody is doing it.
  void schedule();
  /// Runs commands up to `limit`, unless another thread is doing so. True if it ran any.
  bool drive(seat& runner, std::uint64_t limit);
  void execute(command& next, std::uint64_t ticket, seat& runner);
  void help_until(std::uint64_t ticket);
  void sleep_until(std::uint64_t ticket);
  /// Schedules `blocked` once this stream has reached `ticket`.
  void add_follower(stream& blocked, std::uint64_t ticket);
  void ask_for_notice(std::uint64_t ticket);
  void give_notice();

  static void before_fork();
  static void after_fork(bool in_child);

  team& crew_;

  alignas(cache_line) std::mutex push_mutex_;
  /// How far the stream had got when waiting for room last proved useless.
  std::uint64_t stalled_at_ = UINT64_MAX;
  /// A value that completed_ has had. Reading that itself would take its line from the driver.
  std::uint64_t known_completed_ = 0;
  record_ring ring_;

  alignas(cache_line) std::atomic<std::uint64_t> submitted_{0};
  std::atomic<bool> posted_{false};
  std::atomic<bool> driven_{false};

  alignas(cache_line) std::atomic<std::uint64_t> completed_{0};
  /// The first ticket for which a sleeper or a follower waits.
  std::atomic<std::uint64_t> notice_at_{UINT64_MAX};
  std::atomic<std::uint32_t> notices_{0};
  std::mutex followers_mutex_;
  std::vector<follower> followers_;
};

inline bool milestone::reached() const { return line->has_reached(ticket); }

} // namespace falx::cpu
