// Finds the fastest of a few ways to do the same work, by timing runs that the program makes
// anyway.
#pragma once

#include "cache/key.hpp"
#include "runtime/kernels/stopwatch.hpp"
#include "runtime/streams/stream.hpp"

namespace falx::runtime {

class trial {
public:
  /// The time of one run. It may be taken on another thread than the trial's.
  class lap : public shared_object {
  public:
    void start(stream::turn& turn) { watch_.start(turn.target().handle()); }
    void stop(stream::turn& turn) {
      watch_.stop(turn.target().handle());
      has_stopped_ = true;
    }

  private:
    friend trial;
    stopwatch watch_;
    std::atomic<bool> has_stopped_ = false;
  };

  struct way {
    const char* name;
    /// Added to its times, in nanoseconds.
    double handicap = 0;
  };

  struct run {
    std::size_t way;
    /// Null unless it is to be timed.
    ref<lap> timer;
  };

  /// The first way is the guess, which stands until another proves faster. The result is kept in
  /// the cache under `key`. Without a key nothing is timed, and the ways take turns.
  trial(std::string subject, std::vector<way> ways, std::optional<cache::key> key);

  /// Timing starts with the first call that says that the ways' code has settled.
  run next(bool has_settled);
  std::optional<std::size_t> winner() const { return winner_; }

private:
  void judge();

  std::string subject_;
  std::vector<way> ways_;
  std::optional<cache::key> key_;
  std::optional<std::size_t> winner_;
  std::vector<ref<lap>> laps_;
  std::size_t runs_ = 0;
};

} // namespace falx::runtime
