// What the AST half tells the IR half. It travels as `annotate` attributes on functions, so it
// survives precompiled headers and -save-temps, where the halves run in different processes.
#pragma once

#include <string_view>

namespace falx::compiler::annotation {

/// On a kernel_entry; an encoded image without code follows.
inline constexpr std::string_view kernel = "falx.kernel:";
/// On a kernel_name_tag; the kernel's id_name follows.
inline constexpr std::string_view kernel_name = "falx.name:";
/// What SYCL_EXTERNAL expands to.
inline constexpr std::string_view external = "falx.external";
/// On a function with [[sycl::device_has]]; the image::feature bits it allows follow, in decimal.
inline constexpr std::string_view allowed_features = "falx.features:";

/// Ends a name that means something only in its own file. The IR half appends the file's mark.
inline constexpr char file_local = '.';

} // namespace falx::compiler::annotation
