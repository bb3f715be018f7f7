// The thread pool of a device: a seat and a worker for each compute unit.
//
// A thread that waits for work does that work too, as a guest. So that threads never outnumber
// compute units, one seat is kept for guests, and its worker, the stand-in, takes it only when
// there is long work and no guest.
#pragma once

#include "adapters/cpu/machine/topology.hpp"
#include "adapters/cpu/pool/seat.hpp"

#include "support/race_detector.hpp"
#include <mutex>

namespace falx::cpu {

/// Has work to be run by one thread at a time. It must never be destroyed.
class client {
public:
  virtual void serve(seat& runner) noexcept = 0;

  /// Set when a command could not get the memory that it needs to run.
  std::atomic<bool> starved{false};

protected:
  ~client() = default;

private:
  friend class team;
  client* next_ready_ = nullptr;
};

/// Lives as long as the process, so that neither exit nor a late destructor races with a worker.
/// Workers start when they are first needed.
class team {
public:
  /// The one team of those units.
  static team& of(const std::vector<compute_unit>& units);
  /// In the child of a fork, where no worker exists. Forgets what was posted.
  static void reset_all_after_fork();

  explicit team(std::vector<compute_unit> units);

  std::size_t size() const { return places_.size(); }
  seat& at(std::size_t index) { return places_[index]->chair; }

  /// Has a worker call serve() once. The client must not be waiting for that already.
  void post(client& ready);
  bool has_posts() const { return posted_.load() != 0; }

  /// Brackets work that may take long, during which a worker cannot look for posts.
  void step_away(seat& runner);
  void step_back(seat& runner);

  /// A host is a seat that has a job open. It says so before it announces that.
  void note_host(const seat& host, bool is_one);
  /// The first from `first` on, or size().
  std::size_t next_host(std::size_t first) const;

  /// Tells the workers of a job that wants that many helpers. True if they are too few.
  bool announce(std::size_t helpers);
  std::uint32_t announcements() const { return announcements_.load(); }

  bool guest_seat_taken() const { return guest_seat_taken_.load(); }
  /// Wakes the stand-in, unless a guest has the seat or takes it at once.
  bool call_stand_in();
  /// For a waiting thread that is about to sleep, and that an open job may have counted on.
  void replace_guest();

private:
  friend class guest;

  enum class state : std::uint32_t { unborn, asleep, attentive, busy };

  struct place {
    seat chair;
    alignas(cache_line) std::atomic<state> worker{state::unborn};
  };

  bool is_guest_seat(const seat& chair) const { return chair.index == guest_index_; }
  std::size_t count_attentive(std::size_t enough) const;
  bool wake(place& sleeper);
  bool wake_any();
  /// A job is open, and the guest's seat is empty.
  bool lacks_guest() const;
  void pass_on_wake_ups();
  void summon();
  client* take_post();

  bool take_guest_seat();
  void free_guest_seat();

  [[noreturn]] void run_worker(place& own);
  void attend(seat& chair, std::uint32_t& seen);
  bool may_take_posts(const seat& chair) const;

  const std::vector<compute_unit> units_;
  std::vector<std::unique_ptr<place>> places_;
  std::size_t guest_index_ = 0;

  alignas(cache_line) std::atomic<std::uint32_t> announcements_{0};
  /// A bit for each seat. Those of all but the largest teams share the line of the announcements.
  std::array<std::atomic<std::uint64_t>, job::most_seats / 64> hosts_{};
  /// Workers other than the stand-in that are asleep or unborn.
  alignas(cache_line) std::atomic<std::size_t> resting_{0};
  std::atomic<std::ptrdiff_t> wake_ups_owed_{0};
  alignas(cache_line) std::atomic<bool> guest_seat_taken_{false};
  std::atomic<bool> guest_seat_wanted_{false};
  alignas(cache_line) std::atomic<std::size_t> posted_{0};
  std::mutex posts_mutex_;
  client* first_post_ = nullptr;
  client* last_post_ = nullptr;
};

/// A user's thread, while it waits.
class guest {
public:
  explicit guest(team& host);
  guest(const guest&) = delete;
  guest& operator=(const guest&) = delete;
  ~guest();

  /// The guest's seat, or null while another thread has it or if this one may not use it.
  seat* sit();
  /// Whether the thread could sit if the seat were free.
  bool welcome() const { return welcome_; }

private:
  [[no_unique_address]] race_detector::unwatched uninstrumented_;
  team& host_;
  bool welcome_;
  seat* chair_ = nullptr;
  processor::float_mode own_float_mode_ = 0;
};

} // namespace falx::cpu
