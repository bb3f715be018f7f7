// The JIT's one entry point. This header needs no LLVM.
#pragma once

#include "abi/facts.hpp"
#include "image/image.hpp"

#include <string>
#include <vector>

namespace falx::jit {

/// The keys of shipped kernels hold these values.
enum class isa : std::uint8_t { x86_64, ptx, amdgpu, spirv };

struct target_options {
  /// "sm_90" or "znver4". For x86-64, empty means this machine's CPU; FALX_CPU_ARCH sets it.
  std::string arch;
  std::uint32_t driver_version = 0;
  /// The vendor's maths bitcode, or empty if there is none.
  std::string maths_library;
};

/// The settings that the JIT reads for itself. Their values are part of every key in the cache.
inline constexpr const char* code_settings[] = {"FALX_COARSEN", "FALX_CPU_LANES"};

/// The value of a specialization constant, by its symbol in one image's IR.
struct named_constant {
  const image::contents* image;
  std::string name;
  std::vector<std::byte> bytes;
};

struct request {
  const image::contents* image = nullptr;
  /// The images of the SYCL_EXTERNAL functions that it calls, directly or not.
  std::vector<const image::contents*> libraries;
  std::vector<named_constant> constants;
  abi::facts facts;
  jit::isa isa = isa::x86_64;
  target_options options;
  /// The path, up to the suffix, of the files that FALX_DUMP asks for; or empty.
  std::string dump_prefix;
};

struct compiled_kernel {
  std::vector<std::byte> code; ///< What urProgramCreateWithBinary takes.
  std::string entry_name;
  abi::kernel_traits traits;
};

/// False, with the cause in `failure`, if the kernel cannot be compiled. Any number of threads may
/// call it at once.
using entry_point = bool(const request&, compiled_kernel& result, std::string& failure) noexcept;

inline constexpr const char* library_name = "libfalx_jit.so";
inline constexpr const char* entry_point_name = "falx_jit_compile";
/// A file beside the library, whose contents differ between any two builds of it.
inline constexpr const char* build_id_name = "libfalx_jit.id";

} // namespace falx::jit
