#include "jit/cpu/maths.hpp"

#include "jit/core/bitcode.hpp"
#include "jit/core/maths.hpp"

#include <llvm/IR/Module.h>

namespace falx::devicelib {
std::span<const std::byte> cpu_bitcode();
} // namespace falx::devicelib

namespace falx::jit::cpu {

using namespace llvm;

void define_inline_maths(Module& module) {
  if (any_of(module, [](const Function& function) { return maths_name(function).has_value(); }))
    link_needed(module, devicelib::cpu_bitcode());
}

void bind_library_maths(Module& module) {
  for (Function& function : module)
    if (const std::optional<std::string_view> name = maths_name(function)) {
      function.addFnAttr(Attribute::NoBuiltin);
      function.setName(std::string(*name));
    }
}

} // namespace falx::jit::cpu
