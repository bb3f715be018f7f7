// All that the runtime and the CPU adapter know of the host's instruction set. One source file
// defines it for each architecture.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace falx::processor {

/// As in "x86-64".
std::string_view family();
/// The e_machine of the ELF files that it runs.
std::uint16_t elf_machine();

/// The levels that code can be shipped for, as Clang's -march names them. Each includes those
/// before it.
std::span<const std::string_view> levels();
/// The first of them, as far as this CPU runs them.
std::span<const std::string_view> supported_levels();

/// Differs between CPUs of different models or instruction sets.
std::array<std::uint32_t, 16> fingerprint();
/// Of the widest register.
std::uint32_t vector_bytes();
/// The maker's PCI id, or 0.
std::uint32_t vendor_id();
/// Its family, model and stepping, as it packs them.
std::uint32_t model_id();

/// A counter that is quick to read, and makes two or three steps in a nanosecond.
std::uint64_t ticks();
/// For each turn of a loop that waits for another thread.
void pause();

/// A thread's rounding, flushing and trapping, and the exceptions that it has seen. It is many
/// times quicker to save and restore than fenv_t.
using float_mode = std::uint64_t;
/// Rounds to nearest, keeps denormals and traps nothing. Returns what the thread had.
float_mode enter_default_float_mode();
void restore_float_mode(float_mode);

/// The sum of the stack frames that machine code from LLVM makes, read from its instructions. It
/// may be too great, and leaves out frames of under 128 bytes.
std::uint64_t frame_bytes_in(std::span<const std::uint8_t> code);

} // namespace falx::processor
