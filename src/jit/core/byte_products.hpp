// Sums of products of bytes, four of which some processors take in one instruction.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <array>

namespace falx::jit {

/// A byte of an integer or of a vector, extended.
struct extended_byte {
  llvm::Value* whole;
  unsigned index;
  bool is_signed;
};

struct byte_product {
  llvm::Value* product = nullptr;
  extended_byte left;
  extended_byte right;
};

/// The products of one instruction. Their left bytes are those of one word, in order.
using quartet = std::array<byte_product, 4>;

bool in_one_word(const extended_byte&, const extended_byte&);
/// The 32 bits that hold the byte.
llvm::Value* word_of(llvm::IRBuilder<>&, const extended_byte&);

/// Gives `sum` plus the quartet's products.
using quartet_adder =
    llvm::function_ref<llvm::Value*(llvm::IRBuilder<>&, const quartet&, llvm::Value* sum)>;

/// Lets `add` take the place of each quartet in the function's sums. Unless `add` `gathers`, the
/// right bytes too are those of one word, in order.
void replace_quartets(llvm::Function&, bool gathers, quartet_adder add);

} // namespace falx::jit
