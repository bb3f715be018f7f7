// How a stream's output reaches the host, which does all the formatting. Each operand is one call
//
//   printf(stream_format, text, address, value)
//
// Released programs embed these numbers, so none changes its meaning.
#pragma once

#include <cstdint>

namespace sycl {

enum class stream_manipulator : unsigned char {
  flush,
  dec,
  hex,
  oct,
  noshowbase,
  showbase,
  noshowpos,
  showpos,
  endl,
  fixed,
  scientific,
  hexfloat,
  defaultfloat
};

namespace detail {

/// Short, since every piece carries it, and with control characters that no real format has.
inline constexpr char stream_format[] = "\x1e\x1f%s";

enum class stream_piece : unsigned char {
  text,
  character,
  signed_16,
  signed_32,
  signed_64,
  unsigned_integer,
  real, ///< The bits of a double.
  pointer,
  manipulator,
  width,
  precision,
  end_of_statement,
  narrow_real ///< The bits of a float.
};

/// The low bits of an address say what the piece is, and the rest who wrote it.
inline constexpr int stream_piece_bits = 4;

constexpr std::uint64_t stream_address(std::uint64_t stream, std::uint64_t work_item,
                                       stream_piece piece) noexcept {
  return (stream << 40 ^ work_item) << stream_piece_bits | static_cast<std::uint64_t>(piece);
}

} // namespace detail
} // namespace sycl
