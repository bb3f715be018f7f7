// Copies and fills of any shape, as steps that a driver takes.
#pragma once

#include "adapters/cuda_hip/driver.hpp"

#include <functional>

namespace falx::adapter::cuda_hip {

using copy_step = std::function<void(const copy_operation&)>;
using fill_step = std::function<void(const driver::element_fill&)>;

/// Cuts a box into pieces that driver::copy() takes. Usually that is the box itself.
void split_copy(const copy_operation& box, const copy_step& copy);

/// Steps that, run in order, do the fill. A copy may read the pattern's own memory.
void split_fill(const fill_operation& rows, const fill_step& fill, const copy_step& copy);

void copy_on_host(const copy_operation& box);

/// From the first byte of a box to its last.
std::span<const std::byte> source_span(const copy_operation& box);
std::span<const std::byte> destination_span(const copy_operation& box);

} // namespace falx::adapter::cuda_hip
