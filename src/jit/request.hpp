// The JIT's one entry point. This header needs no LLVM.
#pragma once

#include "abi/facts.hpp"
#include "abi/hints.hpp"
#include "image/image.hpp"
#include "jit/instruction_set.hpp"
#include "jit/plan.hpp"

#include <optional>
#include <string>
#include <vector>

namespace falx::jit {

struct target_options {
  /// "sm_90" or "znver4". For x86-64, empty means this machine's CPU; FALX_CPU_ARCH sets it.
  std::string arch;
  std::uint32_t driver_version = 0;
  /// The vendor's maths bitcode, or empty if there is none.
  std::string maths_library;
  /// A CPU is to run the kernel as a GPU does, as a grid of blocks. Other targets always do.
  bool runs_grid = false;
};

/// The value of a specialization constant, by its symbol in one image's IR.
struct named_constant {
  const image::contents* image;
  std::string name;
  std::vector<std::byte> bytes;
};

/// Where in the closure the pointer to a device_global lies, by its symbol in one image's IR.
struct named_address {
  const image::contents* image;
  std::string name;
  std::uint32_t offset;
};

/// Whether a CPU's code may be a draft: several times quicker to compile and slower to run, with
/// the same bits.
enum class drafting : std::uint8_t { never, unless_it_loops, always };

/// One of the kernels that a fused kernel runs in turn, for each work-item.
struct part {
  const image::contents* image;
  std::vector<const image::contents*> libraries;
  std::vector<named_address> addresses;
  /// Of its closure, in the fused kernel's.
  std::uint32_t offset;
  /// It needs what other work-items of the group have done in earlier parts.
  bool follows_barrier;
};

/// The `size` bytes at `offset` in the closure always equal those at `twin`.
struct equal_field {
  std::uint32_t offset;
  std::uint32_t size;
  std::uint32_t twin;
};

struct request {
  /// That of a fused kernel has no bitcode.
  const image::contents* image = nullptr;
  /// The images of the SYCL_EXTERNAL functions that it calls, directly or not.
  std::vector<const image::contents*> libraries;
  std::vector<named_constant> constants;
  std::vector<named_address> addresses;
  /// Both are empty unless the kernel is a fused one.
  std::vector<part> parts;
  std::vector<equal_field> equal_fields;
  abi::facts facts;
  abi::hints hints;
  jit::instruction_set isa = instruction_set::x86_64;
  target_options options;
  /// Without one, the JIT ranks the plans that meet the demand, and compiles the first.
  std::optional<jit::plan> plan;
  jit::demand demand;
  jit::drafting drafting = drafting::never;
  /// The code is to have the checks of FALX_CHECK. Only a CPU's can.
  bool checked = false;
  /// In place of code, the result is to be the kernel's encoded footprint.
  bool surveys = false;
  /// The path, up to the suffix, of the files that FALX_DUMP asks for; or empty.
  std::string dump_prefix;
  /// The passes after which the module is verified and dumped too. "all" stands for every one.
  std::vector<std::string> watched_passes;
};

struct compiled_kernel {
  std::vector<std::byte> code; ///< What urProgramCreateWithBinary takes.
  std::string entry_name;
  abi::kernel_traits traits;
  /// What the code follows: the plan that was given, as far as the kernel allows, or the JIT's own.
  jit::plan plan;
  /// If none was given, the others that are worth trying, the most promising first.
  std::vector<jit::plan> other_plans;
  bool is_draft = false;
};

/// False, with the cause in `failure`, if the kernel cannot be compiled. Any number of threads may
/// call it at once.
using entry_point = bool(const request&, compiled_kernel& result, std::string& failure) noexcept;

inline constexpr const char* library_name = "libfalx_jit.so";
inline constexpr const char* entry_point_name = "falx_jit_compile";
/// A file beside the library, whose contents differ between any two builds of it.
inline constexpr const char* build_id_name = "libfalx_jit.id";

} // namespace falx::jit
