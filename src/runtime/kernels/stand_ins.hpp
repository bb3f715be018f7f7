// What a launch runs when the cache lacks its own code. Which code runs must not depend on timing
// where the result could, so each of these gives the bits that its own would.
#pragma once

#include "runtime/kernels/build.hpp"
#include "runtime/kernels/policy.hpp"

namespace falx::runtime {

/// Code that assumes less, from the table or the cache. It compiles nothing.
const loaded_code* find_stand_in(const code_build& build, const launch_sample& launch);

/// The build's own code, or a draft of it.
std::unique_ptr<loaded_code> make_first_code(const code_build& build, const launch_sample& launch);

} // namespace falx::runtime
