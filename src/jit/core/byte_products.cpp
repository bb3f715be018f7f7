#include "jit/core/byte_products.hpp"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::jit {
namespace {

using namespace llvm::PatternMatch;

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

void rewrite_sum(llvm::Instruction& root, bool gathers, quartet_adder add) {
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
  take_quartets(products, true, quartets);
  if (gathers) take_quartets(products, false, quartets);
  if (quartets.empty()) return;

  llvm::IRBuilder<> code(&root);
  llvm::SmallPtrSet<llvm::Value*, 16> taken;
  for (const quartet& four : quartets)
    for (const byte_product& each : four) taken.insert(each.product);
  llvm::Value* sum = code.getInt32(0);
  for (llvm::Value* term : terms)
    if (!taken.contains(term)) sum = code.CreateAdd(term, sum);
  for (const quartet& four : llvm::reverse(quartets)) sum = add(code, four, sum);
  root.replaceAllUsesWith(sum);
  llvm::RecursivelyDeleteTriviallyDeadInstructions(&root);
}

} // namespace

bool in_one_word(const extended_byte& one, const extended_byte& other) {
  return one.whole == other.whole && one.index / 4 == other.index / 4;
}

llvm::Value* word_of(llvm::IRBuilder<>& code, const extended_byte& part) {
  const unsigned words = part.whole->getType()->getPrimitiveSizeInBits() / 32;
  return code.CreateExtractElement(
      code.CreateBitCast(part.whole, llvm::FixedVectorType::get(code.getInt32Ty(), words)),
      part.index / 4);
}

void replace_quartets(llvm::Function& function, bool gathers, quartet_adder add) {
  std::vector<llvm::WeakVH> roots;
  for (llvm::Instruction& step : llvm::instructions(function))
    if (is_sum(&step) && !is_inner_sum(&step)) roots.emplace_back(&step);
  for (const llvm::WeakVH& root : roots)
    if (root) rewrite_sum(llvm::cast<llvm::Instruction>(*root), gathers, add);
}

} // namespace falx::jit
