// Emits the vector form of single instructions. The caller owns the control flow.
#pragma once

#include "jit/cpu/vector/byte_tables.hpp"
#include "jit/cpu/vector/field_groups.hpp"
#include "jit/cpu/vector/record_pieces.hpp"
#include "jit/cpu/vector/vectorise.hpp"

#include <llvm/IR/IRBuilder.h>

namespace falx::jit::cpu {

/// The lanes that are running.
struct lane_mask {
  llvm::Value* lanes = nullptr; ///< A vector of i1.
  /// Cheap scalar tests. Each implies what its name says, and may be false although that holds.
  llvm::Value* full = nullptr;
  llvm::Value* none = nullptr;

  bool is_constant_full() const {
    const auto* constant = llvm::dyn_cast<llvm::Constant>(lanes);
    return constant && constant->isAllOnesValue();
  }
};

/// What stands for a scalar value. Lanes that are not running may hold poison.
struct wide_value {
  /// Of a varying value, one for each lane; a struct becomes a struct of vectors. Of a guarded
  /// phi, how far each lane is from `base`.
  llvm::Value* vector = nullptr;
  /// Lane 0's value, if the shape is linear.
  llvm::Value* base = nullptr;
  /// If the shape is guarded: whether it is linear this time.
  llvm::Value* guard = nullptr;
};

class widener {
public:
  /// `segment_shapes` are those within each of the request's segments, or null if it has none.
  widener(llvm::IRBuilder<>& builder, spmd::control_flow& flow, const spmd::divergence& shapes,
          const spmd::divergence* segment_shapes, const vector_request& request)
      : builder_(builder), flow_(flow), shapes_(shapes), segment_shapes_(segment_shapes),
        request_(request), fields_(flow, shapes, request.model.widest_step),
        lanes_(request.plan.lanes), model_(request.model) {
    if (request.plan.transposes)
      records_.find(flow, segment_shapes ? *segment_shapes : shapes, fields_);
  }

  void set_mask(const lane_mask& mask) { mask_ = mask; }
  void define(const llvm::Value* scalar, const wide_value& wide) { values_[scalar] = wide; }

  /// Any instruction but a phi or a terminator. It may end the builder's block and start another.
  void widen(llvm::Instruction&);

  // values.cpp
  llvm::Type* wide_type(llvm::Type*) const;
  llvm::Value* base_of(llvm::Value*) const;
  llvm::Value* guard_of(llvm::Value*) const;
  /// A value that is not varying is spread out here and now, so rare paths pay for their own.
  llvm::Value* vector_of(llvm::Value*);
  /// As wide_value::vector of a guarded phi.
  llvm::Value* offsets_of(llvm::Value*);
  llvm::Value* blend(llvm::Value* condition, llvm::Value* if_true, llvm::Value* if_false);
  llvm::Value* bits_of(llvm::Value* mask);
  llvm::AllocaInst* temporary(llvm::Type*);

  // masks.cpp
  /// The running lanes for which `condition` is true, and those for which it is false.
  std::pair<lane_mask, lane_mask> split(llvm::Value* condition);
  /// With exact tests.
  lane_mask mask_from(llvm::Value* lanes);
  /// Whether it compares ids with uniform values, so that most vectors go one way whole.
  bool is_coherent(llvm::Value* condition) const;

private:
  using emitter = llvm::function_ref<llvm::Value*()>;
  struct verdict {
    llvm::Value* all_true;
    llvm::Value* all_false;
  };
  /// Lane 0's address, and whether the running lanes' addresses follow it as an array's do.
  struct adjacency {
    llvm::Value* first;
    llvm::Value* holds;
  };
  class lane_loop;
  class segmented;
  class window;

  // values.cpp
  void widen_linear(llvm::Instruction&);
  /// A copy of a scalar instruction, which promises nothing that only running lanes would keep.
  llvm::Instruction* for_idle_lane(const llvm::Instruction&, llvm::ArrayRef<llvm::Value*> operands);
  llvm::Value* check_no_wrap(llvm::Instruction&, llvm::Instruction& first);
  llvm::Value* advance(llvm::Value* base, std::int64_t stride, llvm::Value* lane);
  llvm::Constant* steps(llvm::Type*, std::int64_t stride) const;
  llvm::Value* splat(llvm::Value*);
  /// As the last running lane holds it.
  llvm::Value* last_of(llvm::Value*);
  llvm::Value* scalar_if_uniform(llvm::Value*);
  /// Branches, unless the condition is a constant. Gives the result of the way taken, if any.
  llvm::Value* choose(llvm::Value* condition, emitter likely, emitter otherwise);

  // masks.cpp
  verdict judge(llvm::Value* condition);
  verdict judge_comparison(llvm::ICmpInst&);

  // operations.cpp
  llvm::Value* widen_varying(llvm::Instruction&);
  llvm::Value* widen_call(llvm::CallInst&);
  llvm::Value* widen_maths(llvm::CallInst&, std::string_view name);
  /// Of glibc's vector function for the call, or empty.
  std::string vector_symbol(const llvm::CallInst&) const;
  llvm::Value* call_library(llvm::CallInst&, const std::string& symbol, unsigned count);
  llvm::Value* widen_division(llvm::BinaryOperator&);
  llvm::Value* widen_shuffle(llvm::CallInst&);

  // memory.cpp
  void widen_prefetch(llvm::Instruction&);
  llvm::Value* widen_load(llvm::LoadInst&);
  llvm::Value* load_if_adjacent(llvm::LoadInst&, const adjacency&, std::int64_t step,
                                emitter otherwise);
  llvm::Value* load_field(llvm::LoadInst&, const field_group&);
  llvm::Value* gather(llvm::LoadInst&);
  void widen_store(llvm::StoreInst&);
  llvm::Value* store_adjacent(llvm::StoreInst&, llvm::Value* first, bool reversed);
  void store_fields(const field_group&);
  llvm::Value* scatter(llvm::StoreInst&);
  llvm::Value* element_at(llvm::Instruction& access, std::int64_t index);
  bool can_mask(const llvm::Instruction& access) const;
  llvm::Value* fits_in_page(llvm::Value* first, std::uint64_t bytes);

  // byte_tables.cpp
  llvm::Value* look_up(const byte_table&, emitter otherwise);

  // probes.cpp
  /// Empty where the lanes' addresses are unlikely to be adjacent.
  std::optional<adjacency> probe(llvm::Instruction& access);

  // segments.cpp
  /// Whether the lanes of each row have adjacent addresses, or for a load the same.
  bool suits_segments(const llvm::Instruction& access) const;
  llvm::Value* by_segments(llvm::Instruction& access, emitter otherwise);

  // windows.cpp
  /// Whether its lanes may well lie within a register or two of local memory.
  bool suits_window(const llvm::Instruction& access) const;
  llvm::Value* through_window(llvm::Instruction& access, emitter otherwise);
  /// The words of `table` at `places`. Both fill whole registers, and the model `permutes_words`.
  llvm::Value* pick_words(llvm::Value* table, llvm::Value* places);

  // records.cpp
  /// One for each lane. Those of idle lanes are of a few bytes that nothing else uses.
  llvm::SmallVector<llvm::Value*> addresses_of(llvm::Value* pointer, std::int64_t offset);
  llvm::Value* lane_of(llvm::Value*, unsigned lane);
  llvm::Value* load_by_lane(llvm::LoadInst&);
  llvm::Value* load_from_piece(llvm::LoadInst&, const record_piece&);
  void store_piece(const record_piece&);

  // atomics.cpp
  llvm::Value* widen_atomic(llvm::AtomicRMWInst&);
  /// Empty unless it adds to floats that may share an atomic operation.
  std::optional<adjacency> adjacent_floats(llvm::AtomicRMWInst&);
  llvm::Value* add_in_blocks(llvm::AtomicRMWInst&, llvm::Value* first);

  // lane_loop.cpp
  /// Runs the instruction once for each running lane, in order.
  llvm::Value* each_lane(llvm::Instruction&);

  llvm::IRBuilder<>& builder_;
  const spmd::control_flow& flow_;
  const spmd::divergence& shapes_;
  const spmd::divergence* segment_shapes_;
  const vector_request& request_;
  field_groups fields_;
  record_pieces records_;
  unsigned lanes_;
  const cpu_model& model_;
  lane_mask mask_;
  llvm::DenseMap<const llvm::Value*, wide_value> values_;
  /// Each unit of a piece, for all lanes, as the latest copy of its block has loaded them.
  llvm::DenseMap<const record_piece*, llvm::SmallVector<llvm::Value*, 4>> loaded_;
  llvm::AllocaInst* idle_bytes_ = nullptr;
  /// The guarded values that the current call of vector_of has spread out already.
  llvm::DenseMap<const llvm::Value*, llvm::Value*>* spread_ = nullptr;
};

} // namespace falx::jit::cpu
