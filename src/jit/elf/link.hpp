#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace falx::jit::elf {

/// Makes a shared object of an object file, in memory. What the object leaves undefined must come
/// from the C, maths or GCC support library, or if it `calls_runtime` from that. Any thread may
/// call it.
std::vector<std::byte> link_shared_object(std::span<const std::byte> object,
                                          bool calls_runtime = false);

} // namespace falx::jit::elf
