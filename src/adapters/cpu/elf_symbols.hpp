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

/// The functions and variables that an x86-64 shared object exports. Throws
/// UR_RESULT_ERROR_INVALID_BINARY for anything else, and for one that is cut short, on which dlopen
/// would crash.
std::vector<elf_symbol> exported_symbols(std::span<const std::uint8_t> binary);

} // namespace falx::cpu
