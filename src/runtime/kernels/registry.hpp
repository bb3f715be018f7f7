// The kernel images of the program and of the libraries that it has loaded.
#pragma once

#include "cache/key.hpp"
#include "image/embedded.hpp"
#include "image/image.hpp"
#include "jit/request.hpp"

#include <functional>

namespace falx::runtime {

/// Each descriptor that is loaded now, once, in the order of registration.
std::vector<image::descriptor*> registered_images();

/// Calls `use` with them. No library that holds one is unloaded meanwhile.
void with_registered_images(const std::function<void(std::span<image::descriptor* const>)>& use);

/// Changes whenever registered_images() may have. It is zero until the first registration.
std::uint64_t registry_version();

/// Decoded at the first call, and a few loads from then on. It lasts as long as the process. Throws
/// errc::invalid for a damaged or newer image.
const image::contents& contents_of(image::descriptor& image);

/// What tells which pass of a source a device gets.
struct device_kind {
  falx::family family = family::portable;
  std::string_view architecture;
};

device_kind kind_of(jit::instruction_set isa, std::string_view architecture);

/// The image itself, or that of the family's pass which suits the device better.
image::descriptor& pass_for(image::descriptor& image, const device_kind& device);

/// Whether linking it for the device needs no other image, no constant and no device_global.
bool stands_alone(image::descriptor& image, const device_kind& device);

/// A kernel with all that it calls.
struct linked_kernel {
  struct constant {
    const image::contents* user;
    const image::symbol* symbol;
    const void* id; ///< The specialization_id, which starts with the default value.
  };

  struct global {
    const void* object; ///< The host's device_global.
    std::uint64_t size;
  };

  /// Its closure ends with a pointer for each of `globals`.
  const image::contents* image;
  /// Only its address is of use: it tells which file the kernel came from.
  const image::descriptor* descriptor;
  /// The SYCL_EXTERNAL functions that it calls, directly or not.
  std::vector<const image::contents*> libraries;
  std::vector<constant> constants;
  std::vector<global> globals;
  /// One for each of `globals`.
  std::vector<jit::named_address> addresses;
  /// Of all its code.
  cache::key digest;
  /// The same, less what says only where in its file the kernel stands.
  cache::key movable_digest;
  /// Kernels with equal digests have equal numbers, which are dense and start at 0.
  std::uint32_t number;
  /// It, or a function that it calls, has other passes than these.
  bool has_other_passes = false;
  /// Both are empty unless it is a fused kernel, which has no descriptor.
  std::vector<jit::part> parts{};
  std::vector<jit::equal_field> equal_fields{};
};

/// Numbers a fused kernel, and keeps it and its image as long as the process. One with the same
/// digest that was kept before stands in for it.
const linked_kernel& keep_fused(linked_kernel fused, image::contents image);

/// Resolved at the first call, and a few loads from then on. Throws errc::build if no loaded image
/// defines a function that it calls.
const linked_kernel& link(image::descriptor& image, const device_kind& device = {});

} // namespace falx::runtime
