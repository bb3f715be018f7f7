// Before:  %v = load <3 x float>, ptr %p
//          %w = fmul <3 x float> %v, %v
// After:   %v.0 = load float, ptr %p          ...and at offsets 4 and 8
//          %w.0 = fmul float %v.0, %v.0       ...
//
// A driver spreads work-items over its own vector lanes, so nothing is lost.
#include "jit/spirv/passes.hpp"
#include "jit/spirv/splitter.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace falx::jit::spirv {
namespace {

using llvm::Value;

std::uint64_t member_count(const llvm::Type* type) {
  if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type))
    return vector->getNumElements();
  return type->isArrayTy() ? type->getArrayNumElements() : type->getStructNumElements();
}

class composite_splitter final : public splitter {
public:
  explicit composite_splitter(llvm::Function& function)
      : splitter(function.getContext()), layout_(function.getDataLayout()) {}

private:
  struct leaf {
    llvm::Type* type;
    std::uint64_t bit_offset;
  };

  bool is_split(const llvm::Type* type) const override {
    return type->isVectorTy() || type->isAggregateType();
  }

  bool is_affected(const llvm::Instruction& instruction) const override {
    const bool reads_exchange = llvm::isa<llvm::ExtractValueInst>(instruction) &&
                                llvm::isa<llvm::AtomicCmpXchgInst>(instruction.getOperand(0));
    return !reads_exchange && !llvm::isa<llvm::AtomicCmpXchgInst>(instruction) &&
           splitter::is_affected(instruction);
  }

  parts split_constant(llvm::Constant& constant) override {
    parts all;
    for (std::uint64_t index = 0; index < member_count(constant.getType()); ++index) {
      llvm::Constant* member = constant.getAggregateElement(index);
      if (!member) refuse(constant);
      all.append(parts_of(member));
    }
    return all;
  }

  std::vector<leaf> leaves_of(llvm::Type* type, std::uint64_t start = 0) const {
    if (!is_split(type)) return {{type, start}};
    std::vector<leaf> all;
    for (std::uint64_t index = 0; index < member_count(type); ++index) {
      llvm::Type* member = llvm::GetElementPtrInst::getTypeAtIndex(type, index);
      std::uint64_t offset = index * (type->isVectorTy() ? layout_.getTypeSizeInBits(member)
                                                         : layout_.getTypeAllocSizeInBits(member));
      if (auto* record = llvm::dyn_cast<llvm::StructType>(type))
        offset = layout_.getStructLayout(record)->getElementOffsetInBits(index);
      llvm::append_range(all, leaves_of(member, start + offset));
    }
    return all;
  }

  /// The position of a member's first leaf.
  std::size_t position_of(llvm::Type* type, llvm::ArrayRef<unsigned> path) const {
    std::size_t position = 0;
    for (const unsigned step : path) {
      for (unsigned index = 0; index < step; ++index)
        position += leaves_of(llvm::GetElementPtrInst::getTypeAtIndex(type, index)).size();
      type = llvm::GetElementPtrInst::getTypeAtIndex(type, step);
    }
    return position;
  }

  parts split_access(llvm::Instruction& access) {
    const bool is_store = llvm::isa<llvm::StoreInst>(access);
    parts values = is_store ? parts_of(access.getOperand(0)) : parts();
    for (const auto [index, part] : llvm::enumerate(leaves_of(llvm::getLoadStoreType(&access)))) {
      if (part.bit_offset % 8 != 0 || access.isAtomic()) refuse(access);
      Value* at = code.CreateInBoundsPtrAdd(llvm::getLoadStorePointerOperand(&access),
                                            code.getInt64(part.bit_offset / 8));
      const llvm::Align alignment =
          llvm::commonAlignment(llvm::getLoadStoreAlignment(&access), part.bit_offset / 8);
      if (is_store)
        code.CreateAlignedStore(values[index], at, alignment, access.isVolatile());
      else
        values.push_back(code.CreateAlignedLoad(part.type, at, alignment, access.isVolatile()));
    }
    return values;
  }

  /// Through one integer that holds all the bits.
  parts split_bit_cast(llvm::Instruction& cast) {
    const auto integer_like = [&](llvm::Type* type) {
      return code.getIntNTy(layout_.getTypeSizeInBits(type));
    };
    llvm::Type* whole_type = integer_like(cast.getType());
    Value* whole = llvm::Constant::getNullValue(whole_type);
    for (const auto [part, value] :
         llvm::zip(leaves_of(cast.getOperand(0)->getType()), parts_of(cast.getOperand(0)))) {
      Value* bits = code.CreateZExt(code.CreateBitCast(value, integer_like(part.type)), whole_type);
      whole = code.CreateOr(code.CreateShl(bits, part.bit_offset), whole);
    }
    parts made;
    for (const leaf& part : leaves_of(cast.getType()))
      made.push_back(code.CreateBitCast(
          code.CreateTrunc(code.CreateLShr(whole, part.bit_offset), integer_like(part.type)),
          part.type));
    return made;
  }

  Value* if_lane(Value* index, std::size_t lane, Value* chosen, Value* other) {
    if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(index))
      return known->equalsInt(lane) ? chosen : other;
    return code.CreateSelect(
        code.CreateICmpEQ(code.CreateZExt(index, code.getInt64Ty()), code.getInt64(lane)), chosen,
        other);
  }

  parts split_lanewise(llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    if (!instruction.getType()->isVectorTy() ||
        (llvm::isa<llvm::CallInst>(instruction) && !(call && call->doesNotAccessMemory())))
      refuse(instruction);
    llvm::Type* type = instruction.getType()->getScalarType();
    parts made;
    for (std::uint64_t lane = 0; lane < member_count(instruction.getType()); ++lane) {
      parts operands;
      for (Value* operand : call ? call->args() : instruction.operands())
        operands.push_back(parts_of(operand)[is_split(operand->getType()) ? lane : 0]);
      if (call) {
        made.push_back(code.CreateIntrinsic(type, call->getIntrinsicID(), operands));
        continue;
      }
      llvm::Instruction* copy = instruction.clone();
      copy->mutateType(type);
      for (const auto [index, operand] : llvm::enumerate(operands))
        copy->setOperand(index, operand);
      made.push_back(code.Insert(copy));
    }
    return made;
  }

  parts split(llvm::Instruction& instruction) override {
    if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction)) return split_access(instruction);
    if (llvm::isa<llvm::BitCastInst>(instruction)) return split_bit_cast(instruction);
    llvm::Type* type = instruction.getOperand(0)->getType();
    parts source = parts_of(instruction.getOperand(0));
    if (const auto* extract = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction))
      return parts(llvm::ArrayRef(source).slice(position_of(type, extract->getIndices()),
                                                leaves_of(extract->getType()).size()));
    if (const auto* insert = llvm::dyn_cast<llvm::InsertValueInst>(&instruction)) {
      llvm::copy(parts_of(instruction.getOperand(1)),
                 source.begin() + position_of(type, insert->getIndices()));
      return source;
    }
    if (llvm::isa<llvm::ExtractElementInst>(instruction)) {
      for (std::size_t lane = 1; lane < source.size(); ++lane)
        source[0] = if_lane(instruction.getOperand(1), lane, source[lane], source[0]);
      return {source[0]};
    }
    if (llvm::isa<llvm::InsertElementInst>(instruction)) {
      for (auto [lane, value] : llvm::enumerate(source))
        value = if_lane(instruction.getOperand(2), lane, instruction.getOperand(1), value);
      return source;
    }
    if (const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
      source.append(parts_of(instruction.getOperand(1)));
      parts made;
      for (const int lane : shuffle->getShuffleMask()) made.push_back(source[std::max(lane, 0)]);
      return made;
    }
    return split_lanewise(instruction);
  }

  const llvm::DataLayout& layout_;
};

} // namespace

void split_composites(llvm::Function& entry) { composite_splitter(entry).run(entry); }

} // namespace falx::jit::spirv
