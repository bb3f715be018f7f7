// Before:  sum += a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]      ; the bytes of words
// After:   sum += call @falx.dot(%a, %b, is a signed, is b signed)
//
// In the end that is two sums of pairs of 16-bit products. Each is one instruction, and with VNNI
// so is each with its addition.
#include "jit/cpu/dot_products.hpp"

#include "jit/core/byte_products.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Module.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

constexpr const char* dot_symbol = "falx.dot";

Value* add_dot_product(IRBuilder<>& builder, const quartet& four, Value* sum) {
  const auto [product, left, right] = four[0];
  Type* word = sum->getType();
  Type* flag = builder.getInt1Ty();
  auto* dot = cast<Function>(builder.GetInsertBlock()
                                 ->getModule()
                                 ->getOrInsertFunction(dot_symbol, word, word, word, flag, flag)
                                 .getCallee());
  dot->setDoesNotAccessMemory();
  dot->setDoesNotThrow();
  dot->setWillReturn();
  const auto bytes_of = [&](const extended_byte& part) {
    return part.whole->getType() == word ? part.whole : word_of(builder, part);
  };
  return builder.CreateAdd(sum, builder.CreateCall(dot, {bytes_of(left), bytes_of(right),
                                                         builder.getInt1(left.is_signed),
                                                         builder.getInt1(right.is_signed)}));
}

} // namespace

bool is_dot_product(const Instruction& step) {
  const auto* site = dyn_cast<CallInst>(&step);
  return site && site->getCalledOperand()->getName() == dot_symbol;
}

Value* dot_product(IRBuilderBase& builder, const CallInst& site, Value* left, Value* right) {
  const unsigned words = left->getType()->getPrimitiveSizeInBits() / 32;
  const auto bytes = [&](Value* all, unsigned argument, unsigned shift) {
    Value* halves = builder.CreateShl(
        builder.CreateBitCast(all, FixedVectorType::get(builder.getInt16Ty(), 2 * words)), shift);
    halves = site.getArgOperand(argument) == builder.getTrue() ? builder.CreateAShr(halves, 8)
                                                               : builder.CreateLShr(halves, 8);
    return builder.CreateSExt(halves, FixedVectorType::get(builder.getInt32Ty(), 2 * words));
  };
  const auto pairs = [&](unsigned shift) {
    Value* products = builder.CreateMul(bytes(left, 2, shift), bytes(right, 3, shift));
    return builder.CreateAdd(builder.CreateShuffleVector(products, createStrideMask(0, 2, words)),
                             builder.CreateShuffleVector(products, createStrideMask(1, 2, words)));
  };
  Value* low = pairs(8);
  return builder.CreateBitCast(builder.CreateAdd(low, pairs(0)), left->getType());
}

void match_dot_products(kernel& subject) {
  if (subject.plan.lanes != 1) replace_quartets(*subject.body, false, add_dot_product);
}

void expand_dot_products(kernel& subject) {
  Function* dot = subject.module.getFunction(dot_symbol);
  if (!dot) return;
  for (User* user : make_early_inc_range(dot->users())) {
    auto* site = cast<CallInst>(user);
    IRBuilder<> builder(site);
    site->replaceAllUsesWith(dot_product(builder, *site, site->getOperand(0), site->getOperand(1)));
    site->eraseFromParent();
  }
}

} // namespace falx::jit::cpu
