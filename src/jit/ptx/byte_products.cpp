// For the bytes of a word a, and any four bytes b, which are first gathered into a word if need be:
//
// Before:  sum += a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
// After:   sum = call i32 @llvm.nvvm.idp4a.s.s(%a, %b, sum)
#include "jit/ptx/passes.hpp"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::jit::ptx {
namespace {

using namespace llvm::PatternMatch;

/// A byte of an integer or of a vector, extended.
struct extended_byte {
  llvm::Value* whole;
  unsigned index;
  bool is_signed;
};

/// Where the lowest byte of a value comes from.
std::optional<extended_byte> lowest_byte(llvm::Value* value, bool is_signed) {
  llvm::Value* whole = nullptr;
  std::uint64_t place = 0;
  if (match(value, m_Trunc(m_Value(whole)))) return lowest_byte(whole, is_signed);
  if (match(value, m_ExtractElt(m_Value(whole), m_ConstantInt(place))))
    place *= value->getType()->getScalarSizeInBits();
  else if (!match(value, m_Shr(m_Value(whole), m_ConstantInt(place))))
    whole = value;
  const std::uint64_t bits = whole->getType()->getPrimitiveSizeInBits();
  if (place % 8 != 0 || place >= bits || bits % 32 != 0) return std::nullopt;
  return {{whole, static_cast<unsigned>(place / 8), is_signed}};
}

std::optional<extended_byte> as_byte(llvm::Value* value) {
  llvm::Value* inner = nullptr;
  std::uint64_t shift = 0;
  if (match(value, m_ZExtOrSExt(m_Value(inner))) && inner->getType()->isIntegerTy(8))
    return lowest_byte(inner, llvm::isa<llvm::SExtInst>(value));
  if (match(value, m_And(m_Value(inner), m_SpecificInt(255)))) return lowest_byte(inner, false);
  if (match(value, m_AShr(m_Shl(m_Value(inner), m_ConstantInt(shift)), m_SpecificInt(24))) &&
      shift % 8 == 0)
    return {{inner, static_cast<unsigned>(3 - shift / 8), true}};
  if (match(value, m_Shr(m_Value(inner), m_SpecificInt(24))))
    return {{inner, 3, llvm::isa<llvm::AShrOperator>(value)}};
  return std::nullopt;
}

bool is_sum(const llvm::Value* value) {
  return value->getType()->isIntegerTy(32) && match(value, m_Add(m_Value(), m_Value()));
}

bool is_inner_sum(const llvm::Value* value) {
  const auto* step = llvm::dyn_cast<llvm::Instruction>(value);
  return step && is_sum(step) && step->hasOneUse() && is_sum(step->user_back()) &&
         step->user_back()->getParent() == step->getParent();
}

/// Also a value that is merely known to fit in a byte.
std::optional<extended_byte> as_small(llvm::Value* value, const llvm::DataLayout& layout) {
  if (const auto part = as_byte(value)) return part;
  if (llvm::ComputeMaxSignificantBits(value, layout) <= 8) return {{value, 0, true}};
  if (llvm::computeKnownBits(value, layout).countMaxActiveBits() <= 8) return {{value, 0, false}};
  return std::nullopt;
}

bool in_one_word(const extended_byte& one, const extended_byte& other) {
  return one.whole == other.whole && one.index / 4 == other.index / 4;
}

struct byte_product {
  llvm::Value* product = nullptr;
  extended_byte left;
  extended_byte right;
};

/// The products of one instruction. Their left bytes are those of one word, in order.
using quartet = std::array<byte_product, 4>;

/// Takes every whole quartet out of `open`. With `is_exact`, its right bytes are a word too.
void take_quartets(std::vector<byte_product>& open, bool is_exact, std::vector<quartet>& found) {
  llvm::SmallPtrSet<llvm::Value*, 16> taken;
  for (const byte_product& first : open) {
    if (first.left.index % 4 != 0 || taken.contains(first.product)) continue;
    quartet four{};
    for (const byte_product& each : open) {
      const unsigned place = each.left.index % 4;
      if (!four[place].product && in_one_word(each.left, first.left) &&
          each.left.is_signed == first.left.is_signed &&
          each.right.is_signed == first.right.is_signed && !taken.contains(each.product) &&
          !llvm::is_contained(llvm::map_range(four, std::mem_fn(&byte_product::product)),
                              each.product) &&
          (!is_exact || (in_one_word(each.right, first.right) && each.right.index % 4 == place)))
        four[place] = each;
    }
    if (!llvm::all_of(four, std::mem_fn(&byte_product::product))) continue;
    for (const byte_product& each : four) taken.insert(each.product);
    found.push_back(four);
  }
  std::erase_if(open, [&](const byte_product& each) { return taken.contains(each.product); });
}

llvm::Value* word_of(llvm::IRBuilder<>& code, const extended_byte& part) {
  const unsigned words = part.whole->getType()->getPrimitiveSizeInBits() / 32;
  return code.CreateExtractElement(
      code.CreateBitCast(part.whole, llvm::FixedVectorType::get(code.getInt32Ty(), words)),
      part.index / 4);
}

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

void rewrite_sum(llvm::Instruction& root) {
  std::vector<llvm::Value*> terms;
  std::vector<byte_product> products;
  for (std::vector<llvm::Value*> open{root.getOperand(0), root.getOperand(1)}; !open.empty();) {
    llvm::Value* term = open.back();
    open.pop_back();
    if (is_inner_sum(term)) {
      llvm::append_range(open, llvm::cast<llvm::User>(term)->operand_values());
      continue;
    }
    terms.push_back(term);
    llvm::Value* left = nullptr;
    llvm::Value* right = nullptr;
    if (!match(term, m_OneUse(m_Mul(m_Value(left), m_Value(right))))) continue;
    const auto first = as_small(left, root.getDataLayout());
    const auto second = as_small(right, root.getDataLayout());
    if (first && second)
      products.insert(products.end(), {{term, *first, *second}, {term, *second, *first}});
  }
  std::vector<quartet> quartets;
  for (const bool is_exact : {true, false}) take_quartets(products, is_exact, quartets);
  if (quartets.empty()) return;

  llvm::IRBuilder<> code(&root);
  llvm::SmallPtrSet<llvm::Value*, 16> taken;
  for (const quartet& four : quartets)
    for (const byte_product& each : four) taken.insert(each.product);
  llvm::Value* sum = code.getInt32(0);
  for (llvm::Value* term : terms)
    if (!taken.contains(term)) sum = code.CreateAdd(term, sum);
  namespace id = llvm::Intrinsic;
  constexpr id::ID forms[2][2] = {{id::nvvm_idp4a_u_u, id::nvvm_idp4a_u_s},
                                  {id::nvvm_idp4a_s_u, id::nvvm_idp4a_s_s}};
  for (const quartet& four : llvm::reverse(quartets))
    sum = code.CreateIntrinsic(forms[four[0].left.is_signed][four[0].right.is_signed],
                               {word_of(code, four[0].left), gather(code, four), sum});
  root.replaceAllUsesWith(sum);
  llvm::RecursivelyDeleteTriviallyDeadInstructions(&root);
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

  std::vector<llvm::WeakVH> roots;
  for (llvm::Instruction& step : llvm::instructions(*subject.body))
    if (is_sum(&step) && !is_inner_sum(&step)) roots.emplace_back(&step);
  for (const llvm::WeakVH& root : roots)
    if (root) rewrite_sum(llvm::cast<llvm::Instruction>(*root));
}

} // namespace falx::jit::ptx
