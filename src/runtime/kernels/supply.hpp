// Puts variants in their tables, and gets them their code.
#pragma once

#include "runtime/kernels/build.hpp"

namespace falx::runtime {

/// A variant that is not steady, and has its own code.
variant& add_variant(const code_build& build, std::unique_ptr<loaded_code> code);

/// One that runs `stand_in` until its own code has been compiled.
variant& add_variant(const code_build& build, const loaded_code& stand_in);

/// One that assumes more than `base`. It takes its code from the cache at once if it can, since the
/// program might submit all its work first, and else runs that of `base` meanwhile.
variant& add_steady_variant(const code_build& build, const variant& base, bool may_wait);

/// The variants that a run with FALX_SHIP has left beside the program.
void add_shipped_variants(variant_table& table, const linked_kernel& kernel);

} // namespace falx::runtime
