// The contents of an embedded image: target-neutral IR, and what the runtime must know of it
// without LLVM.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "support/target_pass.hpp"

namespace falx::image {

/// The IR's entry function, `void(ptr closure)`. It runs one work-item.
inline constexpr const char* entry_symbol = "__falx_entry";

/// The IR's variables in this section lie in local memory.
inline constexpr const char* group_section = "falx.group";

/// The first four equal sycl::detail::kernel_kind.
enum class kind : std::uint8_t { single_task, range, nd_range, looped, library };

enum class field_kind : std::uint8_t {
  scalar,
  pointer,
  buffer_slot, ///< A sycl::detail::buffer_slot.
  local_slot,  ///< A sycl::detail::local_slot.
};

/// A leaf of the closure. Every slot is listed. Scalars and pointers in unions, bit-fields and long
/// arrays are not, so bytes that no field covers may hold anything.
struct field {
  field_kind kind;
  std::uint32_t offset;
  std::uint32_t size;
  /// Which of the user's captures it lies in, counted from 0, or -1 for the headers' own data.
  std::int32_t capture;
};

/// Where a base or a member of the user's kernel lies in the closure.
struct capture {
  std::uint32_t offset;
  std::uint32_t size; ///< Zero for an empty class or a bit-field.
};

/// What the code may do, as bits.
enum feature : std::uint32_t {
  uses_fp16 = 1U << 0,
  uses_fp64 = 1U << 1,
  uses_atomic64 = 1U << 2,
  uses_reports = 1U << 3,     ///< It prints, asserts or traps, so it needs a report buffer.
  uses_native_code = 1U << 4, ///< It holds inline PTX or NVVM's intrinsics.
};

enum class symbol_kind : std::uint8_t {
  external_function, ///< A SYCL_EXTERNAL function that another image defines.
  /// The IR declares a constant of `size` bytes, for the JIT to define. The host address is the
  /// specialization_id's, which starts with the default value.
  specialization_id,
  /// The IR declares a pointer, which is to hold the address of the device's copy of the host's
  /// object.
  device_global,
  /// The same kernel or function from another family's pass. The name is that image's digest in
  /// hexadecimal, and the host address is its descriptor's, which is never registered.
  other_pass,
};

struct symbol {
  symbol_kind kind;
  std::string name; ///< As in the IR.
  std::uint32_t size = 0;
  std::uint64_t object_size = 0; ///< Of a device_global.
};

using digest = std::array<std::uint8_t, 16>;

/// Of a kernel that does nothing in its pass, as sets of families.
struct missing_code {
  /// Their passes give it work.
  std::uint8_t present_for = 0;
  /// Their own passes might have, but did not compile.
  std::uint8_t in_doubt_for = 0;

  bool operator==(const missing_code&) const = default;
};

/// A library holds one SYCL_EXTERNAL function, under its own name, and no entry function.
struct contents {
  image::kind kind = kind::single_task;
  std::uint8_t dimensions = 1;
  std::string name;         ///< Equal in two images only if they are the same kernel.
  std::string id_name;      ///< Equal in all images of one kernel name, or unnamed kernel type.
  std::string display_name; ///< The kernel's name class, or else its file and line.
  std::uint32_t closure_size = 0;
  std::uint32_t closure_alignment = 1;
  std::vector<field> fields;
  std::vector<capture> captures; ///< Numbered as in field::capture.
  std::uint32_t features = 0;
  /// From the kernel's attributes, axis 0 first; zero where there is none.
  std::array<std::uint32_t, 3> required_local_size{};
  std::uint32_t required_sub_group_size = 0;
  std::vector<std::uint32_t> required_aspects; ///< Values of sycl::aspect.
  std::vector<symbol> symbols;
  std::vector<std::string> exports; ///< The functions that a library defines.
  std::span<const std::byte> bitcode;
  target_pass pass;
  missing_code missing;
  image::digest digest{}; ///< Of everything above. encode works it out.
};

/// The name of the other_pass symbol that stands for the image.
std::string symbol_name_of(const contents&);

std::vector<std::byte> encode(const contents&);

/// The result's bitcode points into `bytes`. Throws falx::error for a damaged or newer image.
contents decode(std::span<const std::byte> bytes);

/// The intact images in the bytes of a file, each once.
std::vector<std::span<const std::byte>> find_all(std::span<const std::byte> file);

} // namespace falx::image
