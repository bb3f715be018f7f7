// For the bytes of a word a, and any four bytes b, which are first gathered into a word if need be:
//
// Before:  sum += a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
// After:   sum = call i32 @llvm.nvvm.idp4a.s.s(%a, %b, sum)
#include "jit/core/byte_products.hpp"

#include "jit/ptx/passes.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>

namespace falx::jit::ptx {
namespace {

using namespace llvm::PatternMatch;

/// The right bytes as one word. Each digit of prmt's selector picks a byte of its two operands.
llvm::Value* gather(llvm::IRBuilder<>& code, const quartet& four) {
  llvm::Value* word = word_of(code, four[0].right);
  std::array<unsigned, 4> digits{0, 1, 2, 3};
  std::array<bool, 4> is_placed{};
  const auto take = [&](const extended_byte& source, unsigned first_digit) {
    for (unsigned place = 0; place < 4; ++place)
      if (!is_placed[place] && in_one_word(four[place].right, source)) {
        digits[place] = first_digit + four[place].right.index % 4;
        is_placed[place] = true;
      }
  };
  const auto permute_with = [&](llvm::Value* other) {
    const unsigned selector = digits[0] | digits[1] << 4 | digits[2] << 8 | digits[3] << 12;
    if (selector != 0x3210)
      word =
          code.CreateIntrinsic(llvm::Intrinsic::nvvm_prmt, {word, other, code.getInt32(selector)});
    digits = {0, 1, 2, 3};
  };
  take(four[0].right, 0);
  for (unsigned place = 1; place < 4; ++place) {
    if (is_placed[place]) continue;
    take(four[place].right, 4);
    permute_with(word_of(code, four[place].right));
  }
  permute_with(word);
  return word;
}

llvm::Value* add_quartet(llvm::IRBuilder<>& code, const quartet& four, llvm::Value* sum) {
  namespace id = llvm::Intrinsic;
  constexpr id::ID forms[2][2] = {{id::nvvm_idp4a_u_u, id::nvvm_idp4a_u_s},
                                  {id::nvvm_idp4a_s_u, id::nvvm_idp4a_s_s}};
  return code.CreateIntrinsic(forms[four[0].left.is_signed][four[0].right.is_signed],
                              {word_of(code, four[0].left), gather(code, four), sum});
}

} // namespace

void match_byte_products(kernel& subject) {
  const auto multiplies_loaded_bytes = [](const llvm::Instruction& step) {
    const llvm::Value* address = nullptr;
    return match(&step, m_Mul(m_ZExtOrSExt(m_Load(m_Value(address))), m_ZExtOrSExt(m_Value()))) &&
           llvm::cast<llvm::CastInst>(step.getOperand(0))->getSrcTy()->isIntegerTy(8);
  };
  if (llvm::count_if(llvm::instructions(*subject.body), multiplies_loaded_bytes) >= 4)
    run(subject, "function(separate-const-offset-from-gep,early-cse,load-store-vectorizer)");
  replace_quartets(*subject.body, true, add_quartet);
}

} // namespace falx::jit::ptx
