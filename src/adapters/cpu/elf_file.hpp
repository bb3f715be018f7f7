#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace falx::cpu {

struct elf_symbol {
  std::string name;
  std::uint64_t size;
  bool is_function;
};

/// What the adapter must know of a shared object.
struct elf_file {
  /// Throws UR_RESULT_ERROR_INVALID_BINARY unless it is one for this processor, and whole: dlopen
  /// would crash on one that is cut short.
  explicit elf_file(std::span<const std::uint8_t> binary);

  /// The functions and variables that it exports.
  std::vector<elf_symbol> symbols;
  /// The sum of its functions' stack frames. Kernels do not recurse, so none needs more.
  std::uint64_t frame_bytes = 0;
};

} // namespace falx::cpu
