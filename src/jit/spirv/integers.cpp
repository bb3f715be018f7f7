// An integer of any other width becomes 32-bit digits, the lowest first, with no stray bits in the
// highest.
//
// Before:  %v = load i24, ptr %p
//          %s = add i65 %a, %b
// After:   %v.0 = three bytes, loaded, shifted and joined
//          %s.0, %s.1, %s.2 = three sums with carries, the last masked to one bit
#include "jit/spirv/intrinsics.hpp"
#include "jit/spirv/passes.hpp"
#include "jit/spirv/splitter.hpp"

namespace falx::jit::spirv {
namespace {

using llvm::Value;
using opcode = llvm::Instruction;

constexpr unsigned digit_bits = 32;

unsigned digit_count(unsigned bits) { return llvm::divideCeil(bits, digit_bits); }

class integer_splitter final : public splitter {
public:
  explicit integer_splitter(llvm::LLVMContext& context) : splitter(context) {}

private:
  bool is_split(const llvm::Type* type) const override {
    return type->isIntegerTy() && !is_native_width(type->getIntegerBitWidth());
  }

  parts split_constant(llvm::Constant& constant) override {
    const unsigned count = digit_count(width_of(&constant));
    if (llvm::isa<llvm::UndefValue>(constant)) return parts(count, code.getInt32(0));
    const auto* number = llvm::dyn_cast<llvm::ConstantInt>(&constant);
    if (!number) refuse(constant);
    const llvm::APInt bits = number->getValue().zext(count * digit_bits);
    parts digits;
    for (unsigned index = 0; index < count; ++index)
      digits.push_back(code.getInt(bits.extractBits(digit_bits, index * digit_bits)));
    return digits;
  }

  Value* wide(Value* digit) { return code.CreateZExt(digit, code.getInt64Ty()); }
  Value* low(Value* word) { return code.CreateZExtOrTrunc(word, code.getInt32Ty()); }
  Value* high(Value* word) { return code.CreateLShr(word, digit_bits); }

  /// The digits of an integer of any width, extended or cut to `count`.
  parts digits_of(Value* value, unsigned count, bool is_signed = false) {
    parts digits = parts_of(value);
    if (!is_split(value->getType())) digits = {low(value)};
    if (width_of(value) == 64) digits.push_back(low(high(value)));
    Value* filler = code.getInt32(0);
    if (is_signed) {
      const unsigned spare = digits.size() * digit_bits - width_of(value);
      digits.back() = code.CreateAShr(code.CreateShl(digits.back(), spare), spare);
      filler = code.CreateAShr(digits.back(), digit_bits - 1);
    }
    digits.resize(count, filler);
    return digits;
  }

  /// The parts of a value of `type` that has these digits.
  parts assemble(parts digits, llvm::Type* type) {
    const unsigned bits = type->getIntegerBitWidth();
    if (bits == 64)
      return {code.CreateOr(wide(digits[0]), code.CreateShl(wide(digits[1]), digit_bits))};
    if (!is_split(type)) return {code.CreateTrunc(digits[0], type)};
    if (bits % digit_bits != 0)
      digits.back() = code.CreateAnd(digits.back(), (1U << bits % digit_bits) - 1);
    return digits;
  }

  parts add(parts left, const parts& right, bool subtracts) {
    Value* carry = code.getInt64(subtracts);
    for (auto [digit, other] : llvm::zip(left, right)) {
      Value* sum = code.CreateAdd(
          code.CreateAdd(wide(digit), wide(subtracts ? code.CreateNot(other) : other)), carry);
      digit = low(sum);
      carry = high(sum);
    }
    return left;
  }

  parts multiply(const parts& left, const parts& right) {
    parts product(left.size(), code.getInt32(0));
    for (std::size_t row = 0; row < left.size(); ++row) {
      Value* carry = code.getInt64(0);
      for (std::size_t at = row; at < left.size(); ++at) {
        Value* sum = code.CreateAdd(code.CreateMul(wide(left[row]), wide(right[at - row])),
                                    code.CreateAdd(wide(product[at]), carry));
        product[at] = low(sum);
        carry = high(sum);
      }
    }
    return product;
  }

  /// Towards the low end, or the high one if `amount` is negative. `filler` comes in at the top.
  parts shift_by(const parts& digits, std::int64_t amount, Value* filler) {
    const auto digit = [&](std::int64_t index) -> Value* {
      if (index < 0) return code.getInt32(0);
      return index < std::ssize(digits) ? digits[index] : filler;
    };
    const std::int64_t whole = llvm::divideFloorSigned(amount, std::int64_t{digit_bits});
    const std::uint64_t rest = amount - whole * digit_bits;
    parts shifted;
    for (std::int64_t index = whole; index < whole + std::ssize(digits); ++index)
      shifted.push_back(rest == 0
                            ? digit(index)
                            : code.CreateOr(code.CreateLShr(digit(index), rest),
                                            code.CreateShl(digit(index + 1), digit_bits - rest)));
    return shifted;
  }

  parts shift(unsigned which, parts digits, Value* amount) {
    const std::int64_t direction = which == opcode::Shl ? -1 : 1;
    Value* filler =
        which == opcode::AShr ? code.CreateAShr(digits.back(), digit_bits - 1) : code.getInt32(0);
    if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(amount))
      return shift_by(digits, direction * static_cast<std::int64_t>(known->getZExtValue()), filler);
    for (std::int64_t step = 1; step < std::ssize(digits) * digit_bits; step *= 2) {
      Value* is_taken = code.CreateIsNotNull(code.CreateAnd(amount, step));
      for (auto [digit, moved] : llvm::zip(digits, shift_by(digits, direction * step, filler)))
        digit = code.CreateSelect(is_taken, moved, digit);
    }
    return digits;
  }

  parts compute(llvm::BinaryOperator& operation) {
    const auto which = operation.getOpcode();
    parts left = digits_of(operation.getOperand(0), digit_count(width_of(&operation)),
                           which == opcode::AShr);
    const parts right = parts_of(operation.getOperand(1));
    if (which == opcode::Add || which == opcode::Sub) return add(left, right, which == opcode::Sub);
    if (which == opcode::Mul) return multiply(left, right);
    if (operation.isShift()) return shift(which, left, right.front());
    if (!operation.isBitwiseLogicOp()) refuse(operation);
    for (auto [digit, other] : llvm::zip(left, right))
      digit = code.CreateBinOp(which, digit, other);
    return left;
  }

  /// The highest digits that differ decide.
  Value* compare(llvm::ICmpInst& comparison) {
    const unsigned count = digit_count(width_of(comparison.getOperand(0)));
    const parts left = digits_of(comparison.getOperand(0), count, comparison.isSigned());
    const parts right = digits_of(comparison.getOperand(1), count, comparison.isSigned());
    Value* result = code.getInt1(comparison.isTrueWhenEqual());
    for (unsigned index = 0; index < count; ++index) {
      const auto relation =
          index + 1 == count ? comparison.getPredicate() : comparison.getUnsignedPredicate();
      result = code.CreateSelect(code.CreateICmpEQ(left[index], right[index]), result,
                                 code.CreateICmp(relation, left[index], right[index]));
    }
    return result;
  }

  /// Touches no byte beyond the value's own.
  parts access(llvm::Instruction& instruction) {
    if (instruction.isAtomic()) refuse(instruction);
    llvm::Type* type = llvm::getLoadStoreType(&instruction);
    const unsigned bytes = llvm::divideCeil(type->getIntegerBitWidth(), 8);
    const bool is_store = llvm::isa<llvm::StoreInst>(instruction);
    parts digits =
        parts_of(is_store ? instruction.getOperand(0) : llvm::Constant::getNullValue(type));
    for (unsigned offset = 0, step = 0; offset < bytes; offset += step) {
      step = bytes - offset >= 4 ? 4 : 1;
      llvm::Type* piece = code.getIntNTy(8 * step);
      Value* at = code.CreateInBoundsPtrAdd(llvm::getLoadStorePointerOperand(&instruction),
                                            code.getInt64(offset));
      const llvm::Align alignment =
          llvm::commonAlignment(llvm::getLoadStoreAlignment(&instruction), offset);
      Value*& digit = digits[offset / 4];
      const unsigned position = offset % 4 * 8;
      if (is_store)
        code.CreateAlignedStore(code.CreateTrunc(code.CreateLShr(digit, position), piece), at,
                                alignment, instruction.isVolatile());
      else
        digit = code.CreateOr(code.CreateShl(low(code.CreateAlignedLoad(piece, at, alignment,
                                                                        instruction.isVolatile())),
                                             position),
                              digit);
    }
    return is_store ? parts() : assemble(digits, type);
  }

  parts split(llvm::Instruction& instruction) override {
    llvm::Type* type = instruction.getType();
    if (auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(&instruction))
      return assemble(compute(*operation), type);
    if (auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(&instruction))
      return {compare(*comparison)};
    if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction)) return access(instruction);
    if (!llvm::isa<llvm::ZExtInst, llvm::SExtInst, llvm::TruncInst>(instruction))
      refuse(instruction);
    return assemble(digits_of(instruction.getOperand(0), digit_count(width_of(&instruction)),
                              llvm::isa<llvm::SExtInst>(instruction)),
                    type);
  }
};

} // namespace

bool is_native_width(unsigned bits) { return llvm::is_contained({1U, 8U, 16U, 32U, 64U}, bits); }

void split_integers(llvm::Function& entry) { integer_splitter(entry.getContext()).run(entry); }

} // namespace falx::jit::spirv
