// Where kernels write what they print and why they fail: a ring in host memory, one for each
// device. Over PCIe a device's read-modify-write is atomic only against the device's own, so each
// counter has one side that writes it.
#pragma once

#include <cstdint>

namespace falx::abi {

/// In a failure's format, this may come before the same facts as the C library lays them out.
inline constexpr char second_wording = '\f';

enum class report_kind : std::uint8_t { print = 1, failure };

/// A record is a whole number of words, and may wrap around the ring's end: this header, a word for
/// each argument, the format, and then the text of each %s. Every text ends with a zero. The header
/// is written last, and is zero until then.
struct report_header {
  std::uint32_t words;
  std::uint16_t arguments;
  report_kind kind;
  std::uint8_t unused;
};

inline constexpr std::uint32_t max_report_arguments = 64;
/// A longer format or %s is cut.
inline constexpr std::uint32_t max_report_text = 1 << 14;

/// All zero at first. The counters only grow, and count words unless they say otherwise.
struct report_buffer {
  static constexpr std::uint64_t capacity = 1 << 19;
  /// Printing leaves this much free, so that a failure always finds room.
  static constexpr std::uint64_t kept_for_failures = 1 << 14;

  // The device writes these.
  std::uint64_t requested; ///< Runs ahead of `reserved`. A request that does not fit is taken back.
  std::uint64_t reserved;
  std::uint64_t lost_records;
  std::uint64_t failed_items;

  // The host writes these.
  alignas(128) std::uint64_t consumed;
  /// Of the work-items that fail after these, only the first writes a record.
  std::uint64_t known_failed_items;

  alignas(128) std::uint64_t ring[capacity];
};

} // namespace falx::abi
