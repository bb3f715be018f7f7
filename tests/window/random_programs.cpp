// Random programs must leave the same bits with a window as without. FALX_TEST_PROGRAMS is their
// number. A program's loop is one of FALX_TEST_LOOPS, since each new loop takes compiles; its
// sizes, queues, threads and interruptions are its own.
#include "window/eager_queue.hpp"
#include "window/random_steps.hpp"

#include <random>
#include <thread>

namespace falx::test {
namespace {

unsigned number_from(const char* variable, unsigned usual) {
  const char* const text = std::getenv(variable);
  return text ? std::stoul(text) : usual;
}

class dice {
public:
  explicit dice(unsigned seed) : engine_(seed) {}
  std::size_t below(std::size_t limit) { return engine_() % limit; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  template <class T> T among(std::initializer_list<T> all) {
    return all.begin()[below(all.size())];
  }

private:
  std::mt19937 engine_;
};

/// One thread's share of a program, with memory of its own.
class strand {
public:
  static constexpr std::size_t arrays = 3;

  strand(unsigned seed, unsigned loop_seed, std::vector<sycl::queue> queues)
      : own_(seed), queues_(std::move(queues)),
        count_(own_.among<std::size_t>({1, 32, 96, 100, 1000, 1000, 16384})),
        room_(4 * count_ + 8 * step_group), staging_(sycl::malloc_host<float>(1, queue())) {
    std::vector<float> start(room_);
    for (float*& each : memory_) {
      for (float& value : start) value = float(own_.below(2000)) / 999 - 1;
      queue().copy(start.data(), each = sycl::malloc_device<float>(room_, queue()), room_).wait();
    }
    *staging_ = 0;
    dice shape(loop_seed);
    const bool has_groups = shape.one_in(3);
    loop_.resize(2 + shape.below(5));
    table_ = sycl::malloc_host<const float*>(loop_.size(), queue());
    for (std::size_t index = 0; index < loop_.size(); ++index) {
      loop_[index] = make_step(shape, has_groups);
      table_[index] = loop_[index].from;
      loop_[index].table = table_ + index;
    }
  }

  strand(const strand&) = delete;
  ~strand() {
    for (void* each : memory_) sycl::free(each, queue());
    sycl::free(staging_, queue());
    sycl::free(static_cast<void*>(table_), queue());
  }

  void run() {
    const std::size_t calm = own_.among<std::size_t>({8, 40, 1000});
    const bool drifts = own_.one_in(2);
    for (std::size_t round = 8 + own_.below(count_ > 1000 ? 8 : 48); round > 0; --round)
      for (step next : loop_) {
        if (drifts) next.factor -= float(round) / 256;
        if (own_.one_in(calm) && !interrupt(next)) continue;
        submit([&](sycl::handler& group) { add_step(group, next); });
      }
    last_.wait_and_throw();
  }

  void append_bits(std::vector<std::uint32_t>& bits) {
    for (const float* each : memory_) {
      bits.resize(bits.size() + room_);
      queue().memcpy(&bits[bits.size() - room_], each, room_ * sizeof(float)).wait();
    }
    bits.push_back(sycl::bit_cast<std::uint32_t>(*staging_));
    bits.insert(bits.end(), glimpses_.begin(), glimpses_.end());
  }

private:
  sycl::queue& queue() { return queues_[current_]; }

  step make_step(dice& shape, bool has_groups) const {
    using enum step::kind_type;
    const auto kind = shape.one_in(3) ? step::kind_type(shape.below(kinds))
                      : has_groups    ? shape.among({guarded, guarded, mirror, rotate})
                                      : shape.among({scale, average, scramble, rows, total});
    const auto place = [&](std::size_t array) {
      return memory_[array] + shape.among<std::size_t>({0, 0, 0, 0, 0, 0, 1, 4, room_ / 2});
    };
    const std::size_t written = shape.below(arrays);
    float* const to = place(written);
    const float* const from = kind < in_place_kinds && shape.one_in(3)
                                  ? to
                                  : place((written + 1 + shape.below(arrays - 1)) % arrays);
    return {kind, to, from, count_, 0.9F - float(shape.below(8)) / 64, nullptr, staging_};
  }

  template <class Build> void submit(const Build& build) {
    const bool is_ordered = queue().is_in_order() && last_queue_ == current_;
    const sycl::event earlier = is_ordered ? sycl::event() : last_;
    last_ = {};
    last_ = queue().submit([&](sycl::handler& group) {
      group.depends_on(earlier);
      build(group);
    });
    last_queue_ = current_;
  }

  /// False if the step is to be left out.
  bool interrupt(step& next) {
    switch (own_.below(10)) {
    case 0: queue().wait(); break;
    case 1: last_.get_info<sycl::info::event::command_execution_status>(); break;
    case 2: current_ = own_.below(queues_.size()); break;
    case 3: sycl::free(sycl::malloc_device<float>(count_, queue()), queue()); break;
    case 4: std::this_thread::sleep_for(std::chrono::microseconds(own_.below(400))); break;
    case 5: next.count = (next.count + 1) / 2; break;
    case 6:
      if (next.to != next.from) next.to += 4;
      break;
    case 7: {
      std::uint32_t& seen = glimpses_.emplace_back();
      submit([&](sycl::handler& group) { group.memcpy(&seen, next.from, sizeof seen); });
      last_.wait();
      break;
    }
    case 8: kept_ = last_; break;
    default: kept_.wait(); return false;
    }
    return true;
  }

  dice own_;
  std::vector<sycl::queue> queues_;
  std::size_t current_ = 0;
  std::size_t last_queue_ = 0;
  const std::size_t count_;
  const std::size_t room_;
  float* const staging_;
  std::array<float*, arrays> memory_{};
  const float** table_ = nullptr;
  std::vector<step> loop_;
  sycl::event last_;
  sycl::event kept_;
  std::vector<std::uint32_t> glimpses_;
};

std::vector<std::uint32_t> run_program(const sycl::device& device, unsigned seed,
                                       const char* setting) {
  static const unsigned loops = number_from("FALX_TEST_LOOPS", 12);
  const scoped_variable for_later_streams("FALX_FUSE", setting);
  dice own(seed);
  std::vector queues{queue_with(setting, device), queue_with(setting, device, {})};
  if (own.one_in(4)) std::swap(queues[0], queues[1]);
  const bool has_two_threads = own.one_in(4);
  const bool shares_queues = own.one_in(2);
  strand first(2 * seed, seed % loops, queues);
  std::optional<strand> second;
  std::thread other;
  if (has_two_threads) {
    second.emplace(2 * seed + 1, (seed + 1) % loops,
                   shares_queues ? queues : std::vector{queue_with(setting, device)});
    other = std::thread(&strand::run, &*second);
  }
  first.run();
  std::vector<std::uint32_t> bits;
  first.append_bits(bits);
  if (second) {
    other.join();
    second->append_bits(bits);
  }
  return bits;
}

FALX_DEVICE_SUITE(random_programs);

TEST_P(random_programs, leave_the_bits_that_they_do_without_a_window) {
  const unsigned first = number_from("FALX_TEST_FIRST_PROGRAM", 0);
  std::map<std::string, unsigned> programs_with;
  for (unsigned seed = first; seed < first + number_from("FALX_TEST_PROGRAMS", 36); ++seed) {
    const std::string log = log_of([&] {
      EXPECT_TRUE(run_program(device, seed, seed % 5 == 4 ? "1" : "always") ==
                  run_program(device, seed, "0"))
          << "program " << seed;
    });
    for (const char* way : {"fused", "tiled", "overlapped", "batching"})
      programs_with[way] += contains(log, way);
  }
  for (const auto& [way, count] : programs_with) std::cout << way << ": " << count << '\n';
  EXPECT_GT(programs_with["fused"], 0);
}

} // namespace
} // namespace falx::test
