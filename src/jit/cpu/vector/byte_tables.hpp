// Tables of up to 256 bytes, such as S-boxes and tone curves, which registers can hold whole.
#pragma once

#include "jit/model/cpu.hpp"
#include "jit/spmd/divergence.hpp"

namespace falx::jit::cpu {

struct byte_table {
  /// The same for all lanes.
  llvm::Value* start;
  llvm::Value* index;
  /// A power of two. Each takes one shuffle, and together they cover every index.
  unsigned pieces;
  unsigned piece_bytes;
};

/// Empty unless the instruction loads from such a table, and so many lanes gain by its shuffles.
std::optional<byte_table> byte_table_of(const llvm::Instruction&, const spmd::divergence&,
                                        const cpu_model&, unsigned lanes);

} // namespace falx::jit::cpu
