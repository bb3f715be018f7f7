#include "jit/spirv/assembler.hpp"

#include "support/error.hpp"

#include <cstring>

namespace falx::jit::spirv {

void assembler::add(section where, spv::Op operation, const words& operands) {
  if (operands.size() >= 0xffff) throw error("it holds a constant that is too large for SPIR-V");
  words& out = sections_[where];
  out.push_back((operands.size() + 1) << spv::WordCountShift | operation);
  out.insert(out.end(), operands.begin(), operands.end());
}

word assembler::compute(section where, spv::Op operation, word type, words operands, word result) {
  if (result == 0) result = fresh_id();
  operands.insert(operands.begin(), {type, result});
  add(where, operation, operands);
  return result;
}

word assembler::type(spv::Op operation, const words& operands) {
  words key = operands;
  key.insert(key.begin(), operation);
  word& result = declared_[key];
  if (result == 0) {
    key.front() = result = fresh_id();
    add(declarations, operation, key);
  }
  return result;
}

word assembler::constant(spv::Op operation, word type, const words& operands) {
  words key = operands;
  key.insert(key.begin(), {operation, type});
  word& result = declared_[key];
  if (result == 0) result = compute(declarations, operation, type, operands);
  return result;
}

word assembler::integer_type(word bits) {
  if (bits == 8) require(spv::CapabilityInt8);
  if (bits == 16) require(spv::CapabilityInt16);
  if (bits == 64) require(spv::CapabilityInt64);
  return type(spv::OpTypeInt, {bits, 0});
}

words assembler::with_text(words head, std::string_view text) {
  const std::size_t start = head.size();
  head.resize(start + text.size() / sizeof(word) + 1);
  std::memcpy(&head[start], text.data(), text.size());
  return head;
}

words assembler::finish(word version) const {
  words module{spv::MagicNumber, version, 0, bound_, 0};
  for (const spv::Capability capability : capabilities_)
    module.insert(module.end(), {2 << spv::WordCountShift | spv::OpCapability, capability});
  for (const words& part : sections_) module.insert(module.end(), part.begin(), part.end());
  return module;
}

} // namespace falx::jit::spirv
