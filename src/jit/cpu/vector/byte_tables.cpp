// No CPU gathers bytes, and a lane at a time takes three instructions for each.
//
// Before:  %v = load i8, ptr (%table + zext i8 %i)
// After:   if the table lies within one page:
//            %v = select %i < 16, shuffle(its first 16 bytes, %i), shuffle(the next 16, %i) ...
//          else: a load for each lane
#include "jit/cpu/vector/byte_tables.hpp"

#include "jit/cpu/architecture.hpp"
#include "jit/cpu/vector/parts.hpp"
#include "jit/cpu/vector/widener.hpp"

#include <llvm/Analysis/Loads.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/KnownBits.h>

namespace falx::jit::cpu {

using namespace llvm;

constexpr unsigned least_piece_bytes = 16;

std::optional<byte_table> byte_table_of(const Instruction& access, const spmd::divergence& shapes,
                                        const cpu_model& model, unsigned lanes) {
  const auto* load = dyn_cast<LoadInst>(&access);
  if (model.shuffled_bytes == 0 || !load || !load->isSimple() || !load->getType()->isIntegerTy(8))
    return std::nullopt;
  const auto* address = dyn_cast<GetElementPtrInst>(load->getPointerOperand());
  const DataLayout& layout = access.getDataLayout();
  if (!address || address->getNumIndices() != 1 ||
      layout.getTypeAllocSize(address->getSourceElementType()) != 1 ||
      !shapes.of(address->getOperand(0)).is_uniform() || !shapes.of(address).is_varying())
    return std::nullopt;

  Value *const start = address->getOperand(0), *const index = address->getOperand(1);
  const KnownBits known = computeKnownBits(index, layout);
  if (!known.isNonNegative() || known.countMaxActiveBits() > 8) return std::nullopt;
  const unsigned bytes = std::max(1U << known.countMaxActiveBits(), least_piece_bytes);
  const unsigned piece_bytes =
      bytes < model.shuffled_bytes ? least_piece_bytes : model.shuffled_bytes;
  const byte_table table{start, index, bytes / piece_bytes, piece_bytes};
  const Value* object = getUnderlyingObject(start);
  // LLVM may take a load that overruns a variable for one that never happens.
  const bool may_overrun =
      isa<GlobalVariable>(object) &&
      !isDereferenceableAndAlignedPointer(start, Align(1), APInt(64, bytes), layout);
  if (may_overrun || isa<AllocaInst>(object) || 2 * table.pieces > lanes) return std::nullopt;
  return table;
}

Value* widener::look_up(const byte_table& table, emitter otherwise) {
  const unsigned piece_bytes = table.piece_bytes;
  const unsigned width = model_.vector_bits / 8;
  const unsigned used = std::min(lanes_, width);
  Type* byte = builder_.getInt8Ty();
  Value* start = base_of(table.start);

  const auto in_register = [&](Value* places) {
    Value* within = builder_.CreateAnd(places, piece_bytes - 1);
    SmallVector<Value*> found;
    for (std::uint64_t piece = 0; piece < table.pieces; ++piece) {
      Value* bytes = builder_.CreateAlignedLoad(
          FixedVectorType::get(byte, piece_bytes),
          builder_.CreateConstGEP1_64(byte, start, piece * piece_bytes), Align(1));
      found.push_back(architecture::shuffle_bytes(builder_, builder_.CreateFreeze(bytes), within));
    }
    return pick_by_bits(builder_, found, places, piece_bytes);
  };
  const auto shuffled = [&] {
    Value* places = builder_.CreateZExtOrTrunc(vector_of(table.index), wide_type(byte));
    SmallVector<Value*> results;
    for (unsigned first = 0; first < lanes_; first += used) {
      Value* padded =
          builder_.CreateShuffleVector(places, createSequentialMask(first, used, width - used));
      results.push_back(part_of(builder_, in_register(builder_.CreateFreeze(padded)), 0, used));
    }
    return joined(builder_, results);
  };
  // The table may be shorter than its indices' range, but some lane reads from this page.
  return choose(fits_in_page(start, std::uint64_t{table.pieces} * piece_bytes), shuffled,
                otherwise);
}

} // namespace falx::jit::cpu
