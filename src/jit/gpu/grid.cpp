// For a range kernel:
//
// Before:  %i = call i64 @__falx_global_id(i32 0)
//          ...
// After:   %i = zext (group_id(0) * local_size(0) + local_id(0))
//          br (icmp ult %i, (load global_size[0])), label %work, label %done
#include "abi/launch.hpp"
#include "jit/core/builtins.hpp"
#include "jit/core/passes.hpp"
#include "jit/gpu/lowering.hpp"
#include "jit/gpu/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include <map>

namespace falx::jit::gpu {
namespace {

using enum grid_value;

/// In the order of grid_value.
constexpr std::array grid_builtins{builtin::local_id, builtin::local_size, builtin::group_id,
                                   builtin::group_count};

/// Works every id and size out in a block ahead of the body. Those not used are deleted later.
class grid {
public:
  explicit grid(kernel& subject)
      : subject_(subject), body_(*subject.body), shape_(subject.facts.shape),
        dimensions_(subject.kind == image::kind::single_task ? 0 : subject.image.dimensions),
        code_(body_.getContext()), index_type_(code_.getIntNTy(shape_.narrow ? 32 : 64)) {
    for (llvm::Instruction& instruction : llvm::instructions(body_))
      if (const auto which = builtin_of(instruction))
        sites_[*which].push_back(llvm::cast<llvm::CallInst>(&instruction));
  }

  void lower() {
    llvm::BasicBlock* head = &body_.front();
    llvm::BasicBlock* work = head->splitBasicBlock(head->getFirstNonPHIOrDbgOrAlloca());
    head->getTerminator()->eraseFromParent();
    code_.SetInsertPoint(head);
    runs_ = code_.getTrue();
    if (shape_.folded_grid) rest_of_block_number_ = block_number();
    if (subject_.plan.alternates) obey_direction();
    if (subject_.plan.group_band != 0) order_in_bands(subject_.plan.group_band);

    llvm::Value* thread = code_.getInt32(0);
    llvm::Value* stride = code_.getInt32(1);
    for (unsigned axis = 0; axis < dimensions_; ++axis) {
      const std::uint32_t known = shape_.local_size[axis];
      llvm::Value* size = known != 0 ? code_.getInt32(known) : read(block_size, axis);
      llvm::Value* id = known == 1 ? code_.getInt32(0) : read(thread_index, axis);
      lower_axis(axis, widen(id), widen(size));
      thread = code_.CreateNUWAdd(thread, code_.CreateNUWMul(id, stride));
      stride = code_.CreateNUWMul(stride, size);
    }
    const std::uint32_t lanes = subject_.traits.sub_group_size;
    define(builtin::sub_group_id, 0, code_.CreateUDiv(thread, code_.getInt32(lanes)));
    define(builtin::sub_group_lane, 0, code_.CreateURem(thread, code_.getInt32(lanes)));

    auto* done = llvm::BasicBlock::Create(body_.getContext(), "beyond", &body_);
    code_.CreateCondBr(runs_, work, done);
    llvm::ReturnInst::Create(body_.getContext(), done);
  }

private:
  llvm::Value* read(grid_value which, unsigned axis) {
    if (which == block_index && reordered_[axis]) return reordered_[axis];
    const std::uint64_t blocks = known_blocks(axis);
    if (which == grid_size && blocks != 0) return code_.getInt32(blocks);
    llvm::Value* value = code_.CreateTrunc(
        call(code_, grid_builtins[static_cast<std::size_t>(which)], axis), code_.getInt32Ty());
    if (which == block_index && blocks != 0)
      code_.CreateAssumption(code_.CreateICmpULT(value, code_.getInt32(blocks)));
    return value;
  }

  /// The work-items that a block of a range kernel covers, or 0 if launches decide that.
  std::uint64_t block_span(unsigned axis) const {
    const abi::kernel_traits& traits = subject_.traits;
    return std::uint64_t{shape_.local_size[axis]} *
           (axis == traits.coarsened_axis ? traits.items_per_thread : 1);
  }

  /// The size of the grid, or 0 if it is no fact.
  std::uint64_t known_blocks(unsigned axis) const {
    const std::uint64_t span = subject_.kind == image::kind::range
                                   ? block_span(axis)
                                   : std::uint64_t{subject_.request.facts.shape.local_size[axis]} *
                                         (axis == 0 ? subject_.traits.groups_per_block : 1);
    if (span == 0 || shape_.folded_grid || !shape_.narrow) return 0;
    return llvm::divideCeil(subject_.facts.global_size[axis], span);
  }

  void obey_direction() {
    llvm::Value* flags =
        code_.CreateLoad(code_.getInt32Ty(),
                         code_.CreateInBoundsPtrAdd(
                             body_.getArg(0), code_.getInt64(offsetof(abi::launch_block, flags))));
    llvm::Value* backwards = code_.CreateIsNotNull(code_.CreateAnd(flags, abi::runs_backwards));
    for (unsigned axis = 0; axis < dimensions_; ++axis) {
      llvm::Value* index = read(block_index, axis);
      llvm::Value* last = code_.CreateNUWSub(read(grid_size, axis), code_.getInt32(1));
      reordered_[axis] = code_.CreateSelect(backwards, code_.CreateNUWSub(last, index), index);
    }
    subject_.traits.launch_flags |= abi::can_run_backwards;
  }

  llvm::Value* widen(llvm::Value* value) { return code_.CreateZExt(value, index_type_); }

  llvm::Value* launch_field(std::size_t offset, unsigned axis) {
    llvm::Value* at = code_.CreateInBoundsPtrAdd(
        body_.getArg(0), code_.getInt64(offset + axis * sizeof(std::uint64_t)));
    return code_.CreateLoad(index_type_, at);
  }

  /// Blocks start row by row. Within each band of rows, they take their places column by column.
  void order_in_bands(unsigned band) {
    const bool is_small = known_blocks(0) != 0 && known_blocks(0) * band <= abi::narrow_limit;
    const auto wide = [&](llvm::Value* value) {
      return code_.CreateZExt(value, code_.getIntNTy(is_small ? 32 : 64));
    };
    llvm::Value* row = read(block_index, 1);
    llvm::Value* row_in_band = code_.CreateURem(row, code_.getInt32(band));
    llvm::Value* first_row = code_.CreateSub(row, row_in_band);
    llvm::Value* rows_left = code_.CreateSub(read(grid_size, 1), first_row);
    llvm::Value* rows =
        wide(code_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, rows_left, code_.getInt32(band)));
    llvm::Value* columns = wide(read(grid_size, 0));
    llvm::Value* before = code_.CreateMul(wide(row_in_band), columns);
    llvm::Value* place = code_.CreateAdd(before, wide(read(block_index, 0)));
    reordered_[0] = code_.CreateTrunc(code_.CreateUDiv(place, rows), row->getType());
    reordered_[1] = code_.CreateAdd(
        first_row, code_.CreateTrunc(code_.CreateURem(place, rows), row->getType()));
  }

  /// In a folded grid.
  llvm::Value* block_number() {
    llvm::Type* wide = code_.getInt64Ty();
    llvm::Value* number = code_.getInt64(0);
    for (unsigned axis = 3; axis-- > 0;)
      number =
          code_.CreateAdd(code_.CreateMul(number, code_.CreateZExt(read(grid_size, axis), wide)),
                          code_.CreateZExt(read(block_index, axis), wide));
    return number;
  }

  llvm::Value* next_folded_id(unsigned axis, llvm::Value* count) {
    llvm::Value* number = rest_of_block_number_;
    count = code_.CreateZExt(count, number->getType());
    if (axis + 1 == dimensions_) {
      require(code_.CreateICmpULT(number, count));
      return code_.CreateTrunc(number, index_type_);
    }
    rest_of_block_number_ = code_.CreateUDiv(number, count);
    return code_.CreateTrunc(code_.CreateURem(number, count), index_type_);
  }

  void lower_axis(unsigned axis, llvm::Value* local_id, llvm::Value* local_size) {
    llvm::Value* groups = shape_.folded_grid
                              ? launch_field(offsetof(abi::launch_block, group_count), axis)
                              : widen(read(grid_size, axis));
    llvm::Value* group =
        shape_.folded_grid ? next_folded_id(axis, groups) : widen(read(block_index, axis));
    define(builtin::local_id, axis, local_id);
    define(builtin::local_size, axis, local_size);
    define(builtin::group_id, axis, group);
    define(builtin::group_count, axis, groups);
    if (subject_.kind != image::kind::range) return;

    const std::uint64_t known = subject_.facts.global_size[axis];
    llvm::Value* size = known != 0 ? llvm::ConstantInt::get(index_type_, known)
                                   : launch_field(offsetof(abi::launch_block, global_size), axis);
    llvm::Value* id = code_.CreateAdd(code_.CreateMul(group, local_size), local_id);
    // A coarsened body tests this bound itself.
    const bool is_coarsened = block_span(axis) != shape_.local_size[axis];
    const bool is_covered_exactly = known != 0 && known_blocks(axis) * block_span(axis) == known;
    if (!is_coarsened && !is_covered_exactly) require(code_.CreateICmpULT(id, size));
    define(builtin::global_id, axis, id);
    define(builtin::global_size, axis, size);
  }

  void require(llvm::Value* condition) { runs_ = code_.CreateLogicalAnd(runs_, condition); }

  void define(builtin which, unsigned axis, llvm::Value* value) {
    std::erase_if(sites_[which], [&](llvm::CallInst* site) {
      if (!site->arg_empty() && axis_of(*site) != axis) return false;
      // Where the call stood, the thread is within the range, so a narrow value is not negative.
      site->replaceAllUsesWith(
          llvm::IRBuilder<>(site).CreateZExt(value, site->getType(), "", true));
      site->eraseFromParent();
      return true;
    });
  }

  kernel& subject_;
  llvm::Function& body_;
  const abi::shape_facts& shape_;
  unsigned dimensions_;
  llvm::IRBuilder<> code_;
  llvm::Type* index_type_;
  /// The calls that the body made, as against those that read the grid.
  std::map<builtin, std::vector<llvm::CallInst*>> sites_;
  std::array<llvm::Value*, 3> reordered_{};
  llvm::Value* runs_ = nullptr;
  llvm::Value* rest_of_block_number_ = nullptr;
};

} // namespace

bool can_reorder_groups(const kernel& subject) {
  return subject.kind != image::kind::single_task && !subject.facts.shape.folded_grid &&
         !may_wait_for_others(subject);
}

void lower_grid(kernel& subject) {
  if (!can_reorder_groups(subject)) subject.plan.alternates = false;
  if (!can_reorder_groups(subject) || subject.image.dimensions < 2) subject.plan.group_band = 0;
  grid(subject).lower();
}

void read_grid(kernel& subject, grid_reader reader) {
  for (const auto [index, which] : llvm::enumerate(grid_builtins))
    for (llvm::CallInst* site : calls_to(*subject.body, which)) {
      llvm::IRBuilder<> code(site);
      llvm::Value* value = reader(code, grid_value(index), axis_of(*site));
      for (llvm::User* user : llvm::make_early_inc_range(site->users()))
        if (llvm::isa<llvm::TruncInst>(user) && user->getType() == value->getType()) {
          user->replaceAllUsesWith(value);
          llvm::cast<llvm::Instruction>(user)->eraseFromParent();
        }
      if (!site->use_empty()) site->replaceAllUsesWith(code.CreateZExt(value, site->getType()));
      site->eraseFromParent();
    }
}

} // namespace falx::jit::gpu
