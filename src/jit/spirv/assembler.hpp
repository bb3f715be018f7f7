// The words of a SPIR-V module with one kernel. It knows nothing of LLVM.
#pragma once

#include <spirv/unified1/spirv.hpp>

#include <cstdint>
#include <map>
#include <set>
#include <string_view>
#include <vector>

namespace falx::jit::spirv {

using word = std::uint32_t;
using words = std::vector<word>;

class assembler {
public:
  /// In the module's order.
  enum section { extensions, imports, header, decorations, declarations, code, section_count };

  word fresh_id() { return bound_++; }
  void require(spv::Capability capability) { capabilities_.insert(capability); }
  /// The name must outlive the assembler.
  void require(std::string_view extension) {
    if (extensions_.insert(extension).second)
      add(extensions, spv::OpExtension, with_text({}, extension));
  }

  void add(section where, spv::Op operation, const words& operands);
  /// Adds an instruction that has a type and a result, and returns the result.
  word compute(section where, spv::Op operation, word type, words operands, word result = 0);

  // Each is declared once, at its first use.
  word type(spv::Op operation, const words& operands = {});
  word constant(spv::Op operation, word type, const words& operands = {});
  word integer_type(word bits);
  word pointer_type(spv::StorageClass storage, word pointee) {
    return type(spv::OpTypePointer, {storage, pointee});
  }
  word array_type(word element, word count) {
    return type(spv::OpTypeArray, {element, number(count)});
  }
  word number(word value) { return constant(spv::OpConstant, integer_type(32), {value}); }

  /// `head`, then the text with its terminator.
  static words with_text(words head, std::string_view text);

  words finish(word version) const;

private:
  word bound_ = 1;
  std::set<spv::Capability> capabilities_;
  std::set<std::string_view> extensions_;
  std::map<words, word> declared_;
  words sections_[section_count];
};

} // namespace falx::jit::spirv
