// The variants that a real run chose, kept beside its program for machines that have no JIT.
#pragma once

#include "jit/request.hpp"
#include "runtime/kernels/registry.hpp"
#include "runtime/kernels/signature.hpp"

namespace falx::runtime {

/// Code that a run with FALX_SHIP has used, and the launches that it is for.
struct shipped_variant {
  conditions assumes;
  jit::compiled_kernel code;
};

/// Adds it to those that ship with the file that holds the kernel. Throws falx::error.
void ship_variant(const linked_kernel&, const jit::request&, const conditions& assumed,
                  const jit::compiled_kernel& code);
/// Those that were made on a device like the request's.
std::vector<shipped_variant> find_shipped_variants(const linked_kernel&, const jit::request&);

} // namespace falx::runtime
