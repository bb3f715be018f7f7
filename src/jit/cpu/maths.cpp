#include "jit/cpu/maths.hpp"

#include "jit/core/bitcode.hpp"
#include "jit/core/maths.hpp"
#include "support/text.hpp"

#include <llvm/IR/Module.h>

namespace falx::devicelib {
std::span<const std::byte> cpu_bitcode();
std::span<const std::byte> cpu_fused_bitcode();
} // namespace falx::devicelib

namespace falx::jit::cpu {

using namespace llvm;

namespace {

/// The inline functions reach the library's own under a prefix.
std::string_view library_name(StringRef name) {
  name.consume_front("library_");
  return name;
}

} // namespace

void define_inline_maths(Module& module, bool has_fused_multiply_add) {
  if (none_of(module, [](const Function& function) { return maths_name(function).has_value(); }))
    return;
  link_needed(module, devicelib::cpu_bitcode());
  if (has_fused_multiply_add) link_needed(module, devicelib::cpu_fused_bitcode());
}

std::string vector_maths_symbol(std::string_view name, unsigned arguments, unsigned bits,
                                unsigned width) {
  constexpr std::string_view offered[] = {
      "acos",  "acosh", "asin", "asinh", "atan",  "atan2", "atanh", "cbrt",  "cos",
      "cosh",  "erf",   "erfc", "exp",   "exp10", "exp2",  "expm1", "hypot", "log",
      "log10", "log1p", "log2", "pow",   "sin",   "sinh",  "tan",   "tanh"};
  name = library_name(name);
  if (!is_contained(offered, name.substr(0, name.size() - (bits / width == 32 ? 1 : 0)))) return {};
  const char* isa = bits == 512 ? "e" : bits == 256 ? "d" : "b";
  return falx::concat("_ZGV", isa, "N", width, std::string(arguments, 'v'), "_", name);
}

void bind_library_maths(Module& module) {
  for (Function& function : module)
    if (const std::optional<std::string_view> name = maths_name(function)) {
      function.addFnAttr(Attribute::NoBuiltin);
      function.setName(std::string(library_name(*name)));
    }
}

} // namespace falx::jit::cpu
