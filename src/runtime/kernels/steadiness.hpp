// Which of a kernel's arguments stay the same for long enough to be compiled in.
#pragma once

#include "runtime/kernels/signature.hpp"

#include <mutex>
#include <optional>

namespace falx::runtime {

/// What is told of a launch, or of several equal ones.
struct launch_values {
  const std::byte* closure;
  range_size size;
  std::uint64_t items;
  std::uint64_t count = 1;
};

/// Whether code for one size of range is wanted.
enum class size_interest {
  none,
  /// Once there have been enough work-items to repay a compile.
  if_large,
  /// A few launches are enough however small they are, since a timer will tell what they are worth.
  always,
};

/// Watches the launches of one variant. Any thread may call it.
///
/// A value that changes soon is given up. One that changes after it has been found steady starts a
/// new phase, as when a program goes on to its next problem size. A size that changes only a little
/// is given up, with what changes beside it, but its launches can still be compared.
class steadiness {
public:
  /// False once nothing is left to watch.
  bool is_open() const { return is_open_.load(std::memory_order_relaxed); }
  void close() { is_open_.store(false, std::memory_order_relaxed); }

  /// `base` with what has just proved steady, if anything has. `wanted_fields` has a bit for each
  /// of the image's fields that the code would gain from.
  std::optional<conditions> observe(const launch_values& launch, const conditions& base,
                                    const image::contents& image, std::uint64_t wanted_fields,
                                    size_interest interest);

private:
  std::atomic<bool> is_open_ = true;
  std::mutex mutex_;
  bool has_begun_ = false;
  std::vector<abi::constant_fact> fields_;
  /// Zeros, or drifting_size, once it is given up.
  range_size size_{};
  // Since the first launch with these values.
  std::uint64_t launches_ = 0;
  std::uint64_t items_ = 0;
  bool has_proved_steady_ = false;
  unsigned phases_ = 0;
};

} // namespace falx::runtime
