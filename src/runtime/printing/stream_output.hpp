// The host's side of sycl::stream: it formats the pieces that kernels send, and keeps each
// work-item's text together from one flush to the next.
#pragma once

#include <sycl/detail/stream_pieces.hpp>

#include <cstdint>
#include <ios>
#include <map>
#include <string>
#include <string_view>

namespace falx::runtime {

class stream_output {
public:
  /// Takes the arguments of one piece. Returns the text to print now, which is none before a flush.
  std::string add(std::string_view text, std::uint64_t address, std::uint64_t value);

  /// The flush at the end of a kernel: all that is left, by stream and then by work-item.
  std::string flush_all();

  struct writer {
    std::string text;
    std::ios::fmtflags flags = std::ios::dec;
    int width = 0;
    int precision = default_precision;

    static constexpr int default_precision = 6;
  };

private:
  std::map<std::uint64_t, writer> writers_;
};

} // namespace falx::runtime
