// The options of falx-opt, which stand for all that the runtime would tell the JIT.
#pragma once

#include "jit/workbench.hpp"

#include <span>

namespace falx::opt {

struct setup {
  image::contents image{.kind = image::kind::range,
                        .display_name = "kernel",
                        .closure_size = 64,
                        .closure_alignment = 8};
  jit::experiment experiment{
      .request = {.isa = jit::instruction_set::ptx, .options = {.arch = "sm_90"}}};
};

class argument;

struct choice {
  const char* name;
  /// How the help shows its value. Empty if it takes none.
  std::string_view value;
  std::string_view help;
  void (*apply)(setup&, const argument&);
};

std::span<const choice> choices();

/// Throws setting_error.
void apply(const choice&, std::string_view value, setup&);

} // namespace falx::opt
