// Before:  %a = load float, ptr %p               ; %p varies, or has a long stride
//          %b = load float, ptr (%p + 4)         ; and %c and %d
// After:   for each lane:  load <4 x float>, ptr %p[lane]
//          %a, %b, %c, %d = those, transposed
//
// Stores go the other way.
#include "jit/cpu/vector/parts.hpp"
#include "jit/cpu/vector/widener.hpp"

#include <llvm/Analysis/VectorUtils.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

/// Takes `rows.size()` elements at a time from each row, and transposes each such square. Every
/// shuffle stays within 16 bytes, where CPUs are quickest.
SmallVector<Value*, 4> transpose_squares(IRBuilderBase& builder, SmallVector<Value*, 4> rows,
                                         unsigned length) {
  const unsigned side = rows.size();
  for (unsigned round = 1; round < side; round *= 2) {
    SmallVector<Value*, 4> next;
    for (unsigned row = 0; row < side / 2; ++row)
      for (const unsigned half : {0U, side / 2}) {
        SmallVector<int> picks;
        for (unsigned place = 0; place < length; ++place)
          picks.push_back(place / side * side + half + place % side / 2 + place % 2 * length);
        next.push_back(builder.CreateShuffleVector(rows[row], rows[row + side / 2], picks));
      }
    rows = std::move(next);
  }
  return rows;
}

/// The piece may only say what holds of all its members.
void keep_common_scopes(Instruction& made, const record_piece& piece) {
  AAMDNodes common = piece.members[0].access->getAAMetadata();
  for (const record_piece::member& each : piece.members)
    common = common.merge(each.access->getAAMetadata());
  made.setAAMetadata(AAMDNodes(nullptr, nullptr, common.Scope, common.NoAlias, nullptr));
}

} // namespace

// A row's start then leaves its vector once, and not in each iteration of a loop along the row.
Value* widener::lane_of(Value* value, unsigned lane) {
  const spmd::shape form = shapes_.of(value);
  if (form.is_uniform()) return base_of(value);
  if (form.is_linear()) return advance(base_of(value), form.stride, builder_.getInt64(lane));
  const auto& step = *cast<Instruction>(value);
  const auto moves = [&](Value* operand) { return !shapes_.of(operand).is_uniform(); };
  const bool adds = step.getOpcode() == Instruction::Add && step.getType()->isIntegerTy(64);
  if (!isa<GetElementPtrInst, SExtInst, ZExtInst>(step) &&
      !(adds && count_if(step.operands(), moves) == 1))
    return builder_.CreateExtractElement(vector_of(value), lane);
  SmallVector<Value*, 2> operands;
  for (Value* operand : step.operands()) operands.push_back(lane_of(operand, lane));
  return for_idle_lane(step, operands);
}

SmallVector<Value*> widener::addresses_of(Value* pointer, std::int64_t offset) {
  SmallVector<Value*> addresses;
  if (mask_.is_constant_full()) {
    for (unsigned lane = 0; lane < lanes_; ++lane)
      addresses.push_back(builder_.CreatePtrAdd(lane_of(pointer, lane), builder_.getInt64(offset)));
    return addresses;
  }
  if (!idle_bytes_)
    idle_bytes_ = temporary(FixedVectorType::get(builder_.getInt8Ty(), most_piece_bytes));
  Value* all = builder_.CreateSelect(
      mask_.lanes, builder_.CreatePtrAdd(vector_of(pointer), builder_.getInt64(offset)),
      splat(idle_bytes_));
  for (unsigned lane = 0; lane < lanes_; ++lane)
    addresses.push_back(builder_.CreateExtractElement(all, lane));
  return addresses;
}

Value* widener::load_by_lane(LoadInst& load) {
  Value* result = PoisonValue::get(wide_type(load.getType()));
  for (const auto [lane, address] : enumerate(addresses_of(load.getPointerOperand(), 0))) {
    LoadInst* one = builder_.CreateAlignedLoad(load.getType(), address, Align(1));
    one->setAAMetadata(load.getAAMetadata());
    result = builder_.CreateInsertElement(result, one, lane);
  }
  return result;
}

Value* widener::load_from_piece(LoadInst& load, const record_piece& piece) {
  const std::int64_t offset =
      find_if(piece.members, [&](const auto& each) { return each.access == &load; })->offset;
  if (piece.members[0].access == &load) {
    const unsigned side = PowerOf2Ceil(piece.units);
    const auto load_units = [&](Value* address, unsigned first, unsigned count) -> Value* {
      Type* unit = builder_.getIntNTy(8 * piece.unit_bytes);
      LoadInst* own =
          builder_.CreateAlignedLoad(FixedVectorType::get(unit, count),
                                     builder_.CreateConstGEP1_64(unit, address, first), Align(1));
      keep_common_scopes(*own, piece);
      return own;
    };
    SmallVector<SmallVector<Value*>, 4> parts(side);
    for (const auto [lane, address] : enumerate(addresses_of(load.getPointerOperand(), -offset))) {
      // Three units are quickest as two pairs that overlap.
      parts[lane % side].push_back(
          piece.units == 3
              ? concatenateVectors(builder_, {load_units(address, 0, 2), load_units(address, 1, 2)})
              : load_units(address, 0, side));
    }
    SmallVector<Value*, 4> rows;
    for (const auto& each : parts) rows.push_back(joined(builder_, each));
    loaded_[&piece] = transpose_squares(builder_, rows, lanes_);
    if (piece.units == 3) loaded_[&piece][2] = loaded_[&piece][3];
  }
  Value* bits = builder_.CreateLShr(loaded_[&piece][offset / piece.unit_bytes],
                                    8 * (offset % piece.unit_bytes));
  return builder_.CreateBitOrPointerCast(
      builder_.CreateTrunc(bits, wide_type(builder_.getIntNTy(8 * size_of(load)))),
      wide_type(load.getType()));
}

void widener::store_piece(const record_piece& piece) {
  const unsigned side = PowerOf2Ceil(piece.units);
  Type* units = wide_type(builder_.getIntNTy(8 * piece.unit_bytes));
  SmallVector<Value*, 4> columns(side, Constant::getNullValue(units));
  for (const auto& [access, offset] : piece.members) {
    // One member's poison must not spoil its neighbours.
    Value* bits =
        builder_.CreateBitOrPointerCast(builder_.CreateFreeze(vector_of(access->getOperand(0))),
                                        wide_type(builder_.getIntNTy(8 * size_of(*access))));
    Value*& unit = columns[offset / piece.unit_bytes];
    unit = builder_.CreateOr(
        builder_.CreateShl(builder_.CreateZExt(bits, units), 8 * (offset % piece.unit_bytes)),
        unit);
  }
  const SmallVector<Value*, 4> rows = transpose_squares(builder_, columns, lanes_);
  const auto& [last, offset] = piece.members.back();
  for (const auto [lane, address] : enumerate(addresses_of(last->getOperand(1), -offset))) {
    Value* own = part_of(builder_, rows[lane % side], lane / side * side, piece.units);
    keep_common_scopes(*builder_.CreateAlignedStore(own, address, Align(1)), piece);
  }
}

} // namespace falx::jit::cpu
