// Butterflies, strided pairs and the like in local memory, as shuffles of registers.
//
// Before:  %v = load i32, ptr (%local + 4 * (%x ^ %j))
// After:   if the lanes' addresses lie otherwise than those of the vector before:
//            work out %places, and whether they are within two registers
//          if they are:  %v = permute(load <16 x i32>, %places)
//          else:         a gather
//
// A store permutes its values the other way, and blends them with what is there.
#include "abi/cpu_kernel.hpp"
#include "jit/cpu/architecture.hpp"
#include "jit/cpu/vector/address_paths.hpp"
#include "jit/cpu/vector/parts.hpp"
#include "jit/cpu/vector/widener.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Operator.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

/// All the addresses of a vector lie within so many times its size.
constexpr unsigned widest_spread = 4;
static_assert(widest_spread * 64 * 8 + 256 <= abi::workspace_margin);

constexpr unsigned misses_for_a_lesson = 16;

/// An address as a pointer, a constant, and indices with their scales.
struct address_terms {
  Value* root;
  APInt constant{64, 0};
  SmallMapVector<Value*, APInt, 4> indices{};

  explicit address_terms(const Instruction& access)
      : root(access.getOperand(isa<StoreInst>(access) ? 1 : 0)) {
    for (; isa<GetElementPtrInst>(root); root = cast<Instruction>(root)->getOperand(0))
      cast<GEPOperator>(root)->collectOffset(access.getDataLayout(), 64, indices, constant);
  }
};

unsigned length_of(const Value* vector) {
  return cast<FixedVectorType>(vector->getType())->getNumElements();
}

} // namespace

/// It works on 32-bit words, of which an element has one or two.
class widener::window {
public:
  window(widener& owner, Instruction& access)
      : owner_(owner), builder_(owner.builder_), access_(access), terms_(access),
        words_in_element_(size_of(access) / 4), width_(owner.model_.vector_bits / 32),
        words_(owner.wide_type(builder_.getInt32Ty())) {}

  Value* run(emitter otherwise) {
    Value* places = offsets();
    // Registers are loaded from aligned places, so that they can take their values from stores.
    shift_ = builder_.CreateAnd(builder_.CreateExtractElement(places, std::uint64_t{0}),
                                builder_.getInt32(-4 * width_));
    places = builder_.CreateSub(places, owner_.splat(shift_));

    // At first it remembers that lanes which all have one place do not suit.
    AllocaInst* last_places = remembered(words_);
    suits_ = remembered(builder_.getInt1Ty());
    for (unsigned first = 0; first < words_in_element_ * owner_.lanes_; first += width_)
      spans_.push_back({remembered(builder_.getInt32Ty()),
                        remembered(FixedVectorType::get(
                            builder_.getInt32Ty(), (isa<StoreInst>(access_) ? 2 : 1) * width_))});
    AllocaInst* misses = remembered(builder_.getInt32Ty());
    const auto hit = [&] {
      builder_.CreateStore(builder_.getInt32(0), misses);
      return read(suits_);
    };
    const auto learn = [&] {
      builder_.CreateStore(places, last_places);
      lay_out(places);
      return read(suits_);
    };
    // Places that differ from each vector to the next are seldom worked out.
    const auto miss = [&] {
      Value* before = read(misses);
      builder_.CreateStore(builder_.CreateAdd(before, builder_.getInt32(1)), misses);
      return owner_.choose(
          builder_.CreateIsNull(builder_.CreateAnd(before, misses_for_a_lesson - 1)), learn,
          [&] { return builder_.getFalse(); });
    };
    Value* serves = owner_.choose(
        builder_.CreateAndReduce(builder_.CreateICmpEQ(places, read(last_places))), hit, miss);
    return owner_.choose(
        serves, [&] { return isa<LoadInst>(access_) ? load() : store(); }, otherwise);
  }

private:
  /// What one register of the vector's words touches.
  struct span {
    /// In bytes from `shift_`.
    AllocaInst* start;
    /// For a load, the place of each word. For a store, the word for each place, or -1.
    AllocaInst* order;
  };

  static Value* nothing() { return nullptr; }

  AllocaInst* remembered(Type* type) {
    AllocaInst* variable = owner_.temporary(type);
    mark(*variable, hint::remembered);
    return variable;
  }
  Value* read(AllocaInst* variable) {
    return builder_.CreateLoad(variable->getAllocatedType(), variable);
  }

  /// In bytes from the root, which is near enough for 32 bits.
  Value* offsets() {
    Value* sum = ConstantInt::get(words_, terms_.constant.trunc(32));
    for (const auto& [index, scale] : terms_.indices)
      sum = builder_.CreateAdd(
          sum, builder_.CreateMul(builder_.CreateSExtOrTrunc(owner_.vector_of(index), words_),
                                  ConstantInt::get(words_, scale.trunc(32))));
    return builder_.CreateFreeze(sum);
  }

  Value* for_each_word(Value* lanes) {
    return builder_.CreateShuffleVector(lanes,
                                        createReplicatedMask(words_in_element_, owner_.lanes_));
  }
  Value* spread(Value* scalar, unsigned count) { return builder_.CreateVectorSplat(count, scalar); }
  Value* all_below(Value* values, unsigned bound) {
    return builder_.CreateAndReduce(
        builder_.CreateICmpULT(values, ConstantInt::get(values->getType(), bound)));
  }

  /// Sets the spans, and whether they can serve.
  void lay_out(Value* places) {
    Value* least = builder_.CreateIntMinReduce(places, true);
    Value* suits = builder_.CreateAnd(all_below(builder_.CreateSub(places, owner_.splat(least)),
                                                widest_spread * owner_.lanes_ * size_of(access_)),
                                      all_below(builder_.CreateAnd(places, 3), 1));
    Value* words = for_each_word(places);
    SmallVector<std::uint32_t> within;
    for (unsigned word = 0; word < length_of(words); ++word)
      within.push_back(word % words_in_element_ * 4);
    words = builder_.CreateAdd(words, ConstantDataVector::get(builder_.getContext(), within));

    for (const auto [index, each] : enumerate(spans_)) {
      Value* own = part_of(builder_, words, index * width_, width_);
      Value* start = builder_.CreateAnd(builder_.CreateIntMinReduce(own, true),
                                        builder_.getInt32(-4 * width_));
      Value* order = builder_.CreateLShr(builder_.CreateSub(own, spread(start, width_)), 2);
      suits = builder_.CreateAnd(suits, all_below(order, 2 * width_));
      if (isa<StoreInst>(access_)) {
        // Where two lanes share a place, it matters which of them runs.
        order = inverse_of(order);
        Value* taken =
            builder_.CreateBitCast(builder_.CreateIsNotNeg(order), builder_.getIntNTy(2 * width_));
        suits = builder_.CreateAnd(
            suits, builder_.CreateICmpEQ(builder_.CreateUnaryIntrinsic(Intrinsic::ctpop, taken),
                                         ConstantInt::get(taken->getType(), width_)));
      }
      builder_.CreateStore(start, each.start);
      builder_.CreateStore(order, each.order);
    }
    builder_.CreateStore(suits, suits_);
  }

  Value* inverse_of(Value* places) {
    auto* type = FixedVectorType::get(builder_.getInt32Ty(), 2 * width_);
    Value* inverse = Constant::getAllOnesValue(type);
    for (unsigned word = 0; word < width_; ++word)
      inverse = builder_.CreateSelect(
          builder_.CreateICmpEQ(builder_.CreateStepVector(type),
                                spread(builder_.CreateExtractElement(places, word), 2 * width_)),
          ConstantInt::get(type, word), inverse);
    return inverse;
  }

  Value* address_of(const span& each, unsigned word) {
    Value* offset = builder_.CreateAdd(
        builder_.CreateAdd(read(each.start), builder_.getInt32(4 * word)), shift_);
    return builder_.CreatePtrAdd(owner_.base_of(terms_.root),
                                 builder_.CreateSExt(offset, builder_.getInt64Ty()));
  }

  Value* load_words(Value* address, unsigned count) {
    return builder_.CreateAlignedLoad(FixedVectorType::get(builder_.getInt32Ty(), count), address,
                                      Align(1));
  }

  Value* load() {
    SmallVector<Value*> parts;
    for (const span& each : spans_)
      parts.push_back(owner_.pick_words(
          builder_.CreateFreeze(load_words(address_of(each, 0), 2 * width_)), read(each.order)));
    return builder_.CreateBitCast(joined(builder_, parts), owner_.wide_type(access_.getType()));
  }

  Value* store() {
    Value* running = for_each_word(builder_.CreateSExt(owner_.mask_.lanes, words_));
    Value* values = builder_.CreateBitCast(
        builder_.CreateFreeze(owner_.vector_of(access_.getOperand(0))), running->getType());
    for (const auto [index, each] : enumerate(spans_))
      for (const unsigned half : {0U, width_}) {
        Value* order = part_of(builder_, read(each.order), half, width_);
        Value* written = builder_.CreateIsNotNeg(order);
        const auto in_place = [&](Value* all) {
          return owner_.pick_words(part_of(builder_, all, index * width_, width_), order);
        };
        const auto write = [&]() -> Value* {
          Value* address = address_of(each, half);
          Value* fresh = owner_.mask_.is_constant_full()
                             ? written
                             : builder_.CreateAnd(written, builder_.CreateIsNeg(in_place(running)));
          builder_.CreateAlignedStore(
              builder_.CreateSelect(fresh, in_place(values), load_words(address, width_)), address,
              Align(1));
          return nullptr;
        };
        // A needless store would hold up the next vector's load.
        if (half == 0)
          write();
        else
          owner_.choose(builder_.CreateOrReduce(written), write, nothing);
      }
    return nullptr;
  }

  widener& owner_;
  IRBuilder<>& builder_;
  Instruction& access_;
  address_terms terms_;
  unsigned words_in_element_;
  /// The words of a register.
  unsigned width_;
  /// A word for each lane.
  Type* words_;
  /// The offset from which this vector's places count.
  Value* shift_ = nullptr;
  AllocaInst* suits_ = nullptr;
  SmallVector<span> spans_;
};

bool widener::suits_window(const Instruction& access) const {
  if (!request_.has_long_rows || segment_shapes_ || !model_.permutes_words ||
      !is_marked(access, hint::local) || !has_vector_form(access) ||
      getLoadStoreType(&access)->isPointerTy() || size_of(access) < 4 ||
      8 * size_of(access) * lanes_ < model_.vector_bits ||
      flow_.loops().getLoopFor(access.getParent()))
    return false;
  return shapes_.of(address_terms(access).root).is_uniform() && reorders_lanes(access, shapes_);
}

Value* widener::through_window(Instruction& access, emitter otherwise) {
  return window(*this, access).run(otherwise);
}

Value* widener::pick_words(Value* table, Value* places) {
  const unsigned width = model_.vector_bits / 32;
  SmallVector<Value*> results;
  for (unsigned first = 0; first < length_of(places); first += width) {
    Value* wanted = part_of(builder_, places, first, width);
    SmallVector<Value*> found;
    for (unsigned from = 0; from < length_of(table); from += width)
      found.push_back(
          architecture::permute_words(builder_, part_of(builder_, table, from, width), wanted));
    results.push_back(pick_by_bits(builder_, found, wanted, width));
  }
  return joined(builder_, results);
}

} // namespace falx::jit::cpu
