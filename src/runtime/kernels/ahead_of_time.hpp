// Kernels that falx-compile builds for a target, and that then ship beside their program. They
// assume nothing of a launch. Their keys hold only the images, the target and abi::version, so any
// release with that version runs them.
#pragma once

#include "jit/request.hpp"
#include "runtime/kernels/registry.hpp"

#include <optional>

namespace falx::runtime {

/// `target` is as in "cuda:sm_90" or "cpu:x86-64-v3". Throws falx::error.
[[gnu::visibility("default")]] void check_target(std::string_view target);

/// `image` must be registered, with the SYCL_EXTERNAL functions that it calls. Throws falx::error
/// or sycl::exception.
[[gnu::visibility("default")]] void ship_kernel(image::descriptor& image, std::string_view target,
                                                const std::string& program);

/// Why no device of the target could launch the kernel, or empty.
[[gnu::visibility("default")]] std::string obstacle_on_target(image::descriptor& kernel,
                                                              std::string_view target);

/// The best shipped code that serves the request, if there is any.
std::optional<jit::compiled_kernel> find_shipped(const linked_kernel&, const jit::request&);

/// The program or library that the kernel came from. Empty if that is no longer loaded.
std::string file_holding(const linked_kernel&);

} // namespace falx::runtime
