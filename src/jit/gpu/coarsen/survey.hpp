// What the choice of a plan goes by.
#pragma once

#include "jit/core/accesses.hpp"
#include "jit/core/target.hpp"
#include "jit/gpu/coarsen/copies.hpp"

namespace falx::jit::gpu::coarsen {

/// Of one work-item. Work is in rough instructions, and counts for more inside loops.
struct survey {
  survey(kernel&, copies&);

  double work = 0;
  double shared_work = 0;
  /// What the copies do one after another.
  double parted_work = 0;
  /// From global and local memory.
  double loads = 0;
  double shared_loads = 0;

  /// Of global memory, by accesses that differ between the copies.
  unsigned bytes_read = 0;
  unsigned widest_access = 0;
  /// Each of those accesses would join its neighbours in one that is aligned.
  bool accesses_merge = true;

  bool has_loop = false;
  /// One is known to run far longer than `work` allows for.
  bool has_long_loop = false;
  bool has_parted_loop = false;
  bool has_barrier = false;
  /// A thread's stores fill only parts of sectors, which copies would keep half written for longer.
  bool stores_structs = false;
  bool has_private_array = false;
  /// The copies wait for such loads one after another.
  bool has_parted_global_load = false;

  /// The most 32-bit registers that are live at once.
  unsigned shared_registers = 0;
  unsigned own_registers = 0;

private:
  void count_work(const gpu_model&, const copies&, const llvm::Instruction&, double weight);
  void count_access(const gpu_model&, const copies&, const access&, double weight);
  void count_registers(const copies&);
};

} // namespace falx::jit::gpu::coarsen
