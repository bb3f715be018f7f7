// What a function may do with the address of an object, also by way of variables that hold it.
#pragma once

namespace llvm {
class Function;
class Value;
} // namespace llvm

namespace falx::jit {

struct address_uses {
  bool may_write = false;
  /// It may turn the address into a number.
  bool may_inspect = false;
};

/// `body` is a kernel's, with every call inlined.
address_uses uses_of_address(const llvm::Value& object, const llvm::Function& body);

} // namespace falx::jit
