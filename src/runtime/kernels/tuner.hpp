// Gives a few of a variant's launches to other plans, and times them. No launch is added or
// dropped. What it has learnt stays in the cache, so a contest may take several runs of a short
// program.
#pragma once

#include "abi/launch.hpp"
#include "runtime/kernels/build.hpp"
#include "runtime/kernels/contest.hpp"
#include "runtime/kernels/stopwatch.hpp"

#include <deque>

namespace falx::runtime {

/// What the cache holds of the tuning of one variant.
struct tuning_record {
  /// A new one if the cache has none. `guess` is the build that leaves the plan to the JIT.
  static tuning_record of(const code_build& guess);
  void save(const code_build& guess) const;

  runtime::contest contest;
  /// Of one launch, or 0 if none has been timed.
  double nanoseconds = 0;
  /// The most in any one run.
  std::uint64_t launches = 0;
};

/// Any thread may call it.
class tuner {
public:
  tuner(variant& subject, code_build guess, tuning_record record);
  tuner(const tuner&) = delete;
  tuner& operator=(const tuner&) = delete;
  ~tuner();

  bool is_open() const { return is_open_.load(std::memory_order_relaxed); }
  /// The variant has got the code of the record's incumbent.
  void begin(const loaded_code& incumbent);

  using launcher = std::function<void(const loaded_code&, const abi::launch_block&)>;
  /// Calls `launch` once, which must enqueue on `queue`: with the given code and block, or with
  /// others that do the same.
  void run(ur_queue_handle_t queue, const loaded_code& code, const abi::launch_block& block,
           const launcher& launch);

private:
  struct entrant {
    const loaded_code* code = nullptr;
    bool is_in_a_round = false;
  };

  /// Launches of one piece of code in a row. The least time counts.
  struct burst {
    /// Of a challenger. Nothing stands for the incumbent.
    std::optional<std::size_t> index;
    std::size_t length;
    std::vector<stopwatch> times{};
  };

  /// The incumbent, some challengers, and the incumbent again.
  struct round {
    std::vector<burst> bursts;
    double estimated_cost = 0;

    bool is_enqueued() const { return bursts.back().times.size() == bursts.back().length; }
    bool is_running() const;
  };

  bool is_worth_it() const;
  void save_later();
  void review();
  void read_probe();
  void judge(const round& finished);
  void conclude();
  void request_code();
  using code_source = std::unique_ptr<loaded_code> (code_build::*)() const;
  /// Null if there is none.
  std::unique_ptr<loaded_code> code_for(const jit::plan& plan, code_source source) const;
  /// In the background. It admits the code, now or later.
  void fetch(std::size_t index, const jit::plan& plan);
  void admit(std::size_t index, std::unique_ptr<loaded_code> code);
  /// For a launch of the latest size. None if the code cannot run that.
  std::optional<abi::launch_block> block_for(const loaded_code& code) const;
  bool may_run(const loaded_code& code) const { return size_[0] == 0 || block_for(code); }
  void plan_round();
  void await_round();
  void write_down();
  static void write_all_down();

  variant& subject_;
  const code_build guess_;
  std::atomic<bool> is_open_ = true;

  std::recursive_mutex mutex_;
  tuning_record record_;
  bool has_changed_ = false;
  /// A background job is to save it.
  bool unsaved_ = false;
  std::uint64_t launches_ = 0;
  /// Of the latest launch. Where it drifts, axis 0 is zero until there has been one.
  range_size size_;
  /// Of the latest launch's block. On a CPU that is what its accessors take, which no fact states.
  std::uint32_t local_bytes_ = 0;
  /// The first launches, which tell whether the kernel is worth it.
  std::vector<stopwatch> probe_;
  entrant incumbent_;
  /// One for each challenger, once their code has been asked for.
  std::vector<entrant> entrants_;
  std::size_t awaited_entrants_ = 0;
  std::deque<round> rounds_;
  std::size_t rounds_planned_ = 0;
  /// Launches since the last of a round.
  std::size_t untimed_ = 0;
};

} // namespace falx::runtime
