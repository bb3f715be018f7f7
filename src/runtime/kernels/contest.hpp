// Which of several plans is fastest, judged from the times of a program's own launches. It knows no
// device.
//
// Those times may vary with the data, so a challenger is compared only with the incumbent's
// launches just before and just after it. It must beat both, several times over; and more often if
// the two disagree.
#pragma once

#include "cache/record.hpp"
#include "jit/plan.hpp"

#include <optional>

namespace falx::runtime {

struct challenger {
  jit::plan plan;
  std::uint8_t points = 0;
  /// The comparisons that it has won in a row, and those that showed nothing.
  std::uint8_t wins = 0;
  std::uint8_t draws = 0;
  bool is_out = false;
  /// The mean of its times over the incumbent's in those wins, or else in the last comparison.
  float ratio = 1;

  bool has_won() const;
  bool is_open() const { return !is_out && !has_won(); }
};

/// It has two stages. First the JIT's other plans meet its guess. Then the best of those is the
/// incumbent, and meets its mergers with the other winners.
class contest {
public:
  void begin(const jit::plan& guess, std::span<const jit::plan> others);
  bool has_begun() const { return stage_ != 0; }
  bool is_over() const { return stage_ == last_stage + 1; }
  void end();

  /// The times of the incumbent and then the challenger and then the incumbent, in any one unit.
  void compare(std::size_t index, double before, double time, double after);
  /// The fastest challenger that has won.
  std::optional<std::size_t> leader() const;
  /// Once no challenger is open: makes the leader the incumbent, and replaces the challengers.
  void advance();

  /// Nothing while it is the JIT's guess.
  std::optional<jit::plan> incumbent() const;

  void save(cache::record_writer& write) const;
  bool restore(cache::record_reader& read);

  std::vector<challenger> challengers;

private:
  static constexpr std::uint8_t last_stage = 2;

  std::uint8_t stage_ = 0;
  jit::plan guess_;
  jit::plan incumbent_;
};

} // namespace falx::runtime
