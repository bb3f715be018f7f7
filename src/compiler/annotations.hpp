// What the AST half tells the IR half. It travels as `annotate` attributes on functions, so it
// survives precompiled headers and -save-temps, where the halves run in different processes.
#pragma once

#include <string_view>

namespace falx::compiler::annotation {

/// On a kernel_entry; an encoded image without code follows.
inline constexpr std::string_view kernel = "falx.kernel:";
/// On a kernel_entry; the names, types and offsets of what its lambdas capture follow.
inline constexpr std::string_view captures = "falx.captures:";
/// On a kernel_name_tag; the kernel's id_name follows.
inline constexpr std::string_view kernel_name = "falx.name:";
/// What SYCL_EXTERNAL expands to.
inline constexpr std::string_view external = "falx.external";
/// On a function or on a variable in it; the name of one of the SYCL attributes below follows. The
/// annotation's argument is a sycl::detail::attribute_list.
inline constexpr std::string_view attribute = "falx.attribute:";

inline constexpr std::string_view device_has = "device_has";
inline constexpr std::string_view sub_group_size = "reqd_sub_group_size";
inline constexpr std::string_view work_group_size = "reqd_work_group_size";

/// Ends a name that means something only in its own file. The IR half appends the file's mark.
inline constexpr char file_local = '.';

} // namespace falx::compiler::annotation
