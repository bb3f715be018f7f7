// Before:  sum += a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]      ; of bytes in two
// words After:   sum = call i32 @llvm.nvvm.idp4a.s.s(%a, %b, sum)
#include "jit/ptx/passes.hpp"

#include <llvm/ADT/SetVector.h>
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

/// The two operands of one instruction.
struct word_pair {
  extended_byte left;
  extended_byte right;
  std::array<llvm::Value*, 4> products{};

  bool takes(const extended_byte& first, const extended_byte& second) const {
    const auto same_word = [](const extended_byte& one, const extended_byte& other) {
      return one.whole == other.whole && one.index / 4 == other.index / 4 &&
             one.is_signed == other.is_signed;
    };
    return same_word(left, first) && same_word(right, second) && !products[first.index % 4];
  }
};

llvm::Value* word_of(llvm::IRBuilder<>& code, const extended_byte& part) {
  const unsigned words = part.whole->getType()->getPrimitiveSizeInBits() / 32;
  return code.CreateExtractElement(
      code.CreateBitCast(part.whole, llvm::FixedVectorType::get(code.getInt32Ty(), words)),
      part.index / 4);
}

void rewrite_sum(llvm::Instruction& root) {
  llvm::SmallSetVector<llvm::Value*, 16> taken;
  std::vector<llvm::Value*> terms;
  std::vector<word_pair> pairs;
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
    const auto first = as_byte(left);
    const auto second = as_byte(right);
    if (!first || !second || first->index % 4 != second->index % 4) continue;
    auto home = llvm::find_if(pairs, [&](const word_pair& each) {
      return each.takes(*first, *second) || each.takes(*second, *first);
    });
    if (home == pairs.end()) home = pairs.insert(home, {*first, *second});
    home->products[first->index % 4] = term;
  }
  std::erase_if(pairs,
                [](const word_pair& each) { return llvm::is_contained(each.products, nullptr); });
  if (pairs.empty()) return;

  llvm::IRBuilder<> code(&root);
  for (const word_pair& each : pairs) taken.insert_range(each.products);
  llvm::Value* sum = code.getInt32(0);
  for (llvm::Value* term : terms)
    if (!taken.contains(term)) sum = code.CreateAdd(term, sum);
  namespace id = llvm::Intrinsic;
  constexpr id::ID forms[2][2] = {{id::nvvm_idp4a_u_u, id::nvvm_idp4a_u_s},
                                  {id::nvvm_idp4a_s_u, id::nvvm_idp4a_s_s}};
  for (const word_pair& each : llvm::reverse(pairs))
    sum = code.CreateIntrinsic(forms[each.left.is_signed][each.right.is_signed],
                               {word_of(code, each.left), word_of(code, each.right), sum});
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
