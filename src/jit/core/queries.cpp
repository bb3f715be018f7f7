// For an nd_range kernel whose groups are known to be 64 wide:
//
// Before:  %id = call i64 @__falx_global_id(i32 0)
//          %tile = call ptr @__falx_local_allocate(i64 256, i64 4)
// After:   %id = add nuw (mul nuw (call i64 @__falx_group_id(i32 0)), 64),
//                        (call range(i64 0, 64) i64 @__falx_local_id(i32 0))
//          %tile = getelementptr i8, ptr (call @__falx_static_local_base()), i64 0
#include "abi/launch.hpp"
#include "jit/architecture.hpp"
#include "jit/core/alignment.hpp"
#include "jit/core/builtins.hpp"
#include "jit/core/passes.hpp"
#include "support/error.hpp"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/IRBuilder.h>

namespace falx::jit {
namespace {

/// Bounds that no launch reaches: the runtime refuses it first.
constexpr std::uint64_t greatest_local_size = 1 << 16;
constexpr std::uint64_t greatest_global_size = std::numeric_limits<std::int64_t>::max();
constexpr std::uint64_t greatest_local_bytes = 1 << 30;

class index_space {
public:
  index_space(const kernel& subject, llvm::IRBuilderBase& code)
      : code_(code), shape_(subject.facts.shape), global_size_(subject.facts.global_size),
        dimensions_(subject.kind == image::kind::single_task ? 0 : subject.image.dimensions),
        grouped_(subject.kind != image::kind::range) {}

  llvm::Value* on_axis(builtin which, llvm::Value* axis) {
    if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(axis))
      return value(which, known->getLimitedValue(3));
    llvm::Value* result = value(which, 0);
    for (unsigned other = 1; other < 3; ++other)
      result = code_.CreateSelect(code_.CreateICmpEQ(axis, code_.getInt32(other)),
                                  value(which, other), result);
    return result;
  }

private:
  llvm::Value* value(builtin which, unsigned axis) {
    const bool is_size = which == builtin::global_size || which == builtin::local_size ||
                         which == builtin::group_count;
    const bool is_global = which == builtin::global_id || which == builtin::global_size;
    if (axis >= dimensions_) return code_.getInt64(is_size);
    if (!grouped_ && !is_global) throw error("a kernel over a range asks for its work-group");
    if (grouped_ && is_global) return spelt_out(is_size, axis);

    const std::uint64_t known_local = grouped_ ? shape_.local_size[axis] : 0;
    std::uint64_t greatest = shape_.narrow ? abi::narrow_limit : greatest_global_size;
    if (which == builtin::local_id || which == builtin::local_size) {
      if (known_local != 0 && (is_size || known_local == 1))
        return code_.getInt64(is_size ? known_local : 0);
      greatest = known_local != 0 ? known_local : greatest_local_size;
    } else if (global_size_[axis] != 0 && (is_global || known_local != 0)) {
      greatest = global_size_[axis] / (is_global ? 1 : known_local);
      if (is_size || greatest == 1) return code_.getInt64(is_size ? greatest : 0);
    } else if (known_local != 0) {
      greatest /= known_local;
    }
    llvm::CallInst* result = call(code_, which, axis);
    result->addRangeRetAttr({llvm::APInt(64, is_size), llvm::APInt(64, greatest + is_size)});
    return result;
  }

  llvm::Value* spelt_out(bool is_size, unsigned axis) {
    llvm::Type* type = code_.getIntNTy(shape_.narrow ? 32 : 64);
    const auto part = [&](builtin which) { return code_.CreateTrunc(value(which, axis), type); };
    llvm::Value* groups = part(is_size ? builtin::group_count : builtin::group_id);
    llvm::Value* items = code_.CreateMul(groups, part(builtin::local_size), "", true, true);
    if (!is_size) items = code_.CreateAdd(items, part(builtin::local_id), "", true, true);
    return code_.CreateZExt(items, code_.getInt64Ty(), "", true);
  }

  llvm::IRBuilderBase& code_;
  const abi::shape_facts& shape_;
  const std::array<std::uint64_t, 3>& global_size_;
  unsigned dimensions_;
  bool grouped_;
};

} // namespace

void allocate_local_memory(kernel& subject) {
  const auto argument = [](const llvm::CallInst& site, unsigned index) {
    const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(site.getArgOperand(index));
    if (!constant) throw error("the size of a group's variable is not a constant");
    return constant->getLimitedValue(greatest_local_bytes + 1);
  };
  std::uint64_t alignment = 1;
  for (const llvm::CallInst* site : calls_to(*subject.body, builtin::local_allocate))
    alignment = std::max(alignment, argument(*site, 1));
  const std::uint64_t padding = padding_for(alignment, "a group's variable");

  std::uint64_t used = 0;
  replace_calls(*subject.body, builtin::local_allocate, [&](auto& code, llvm::CallInst& site) {
    const std::uint64_t size = argument(site, 0);
    // Wide accesses need at least this.
    const std::uint64_t natural = size >= 16 ? 16 : 1;
    const std::uint64_t start = llvm::alignTo(used, std::max(argument(site, 1), natural));
    used = start + size;
    if (used > greatest_local_bytes) throw error("its groups' variables take more than 1 GiB");
    return code.CreateInBoundsPtrAdd(
        align_up(code, call(code, builtin::static_local_base), alignment), code.getInt64(start));
  });
  subject.traits.static_local_bytes = used + padding;
}

void lower_index_space(kernel& subject) {
  // The first two come last, since they expand to the others.
  for (const builtin which : {builtin::local_id, builtin::local_size, builtin::group_id,
                              builtin::group_count, builtin::global_id, builtin::global_size})
    replace_calls(*subject.body, which, [&](auto& code, llvm::CallInst& site) {
      return index_space(subject, code).on_axis(which, site.getArgOperand(0));
    });
  for (llvm::CallInst* site : calls_to(*subject.body, builtin::sub_group_lane))
    site->addRangeRetAttr({llvm::APInt(32, 0), llvm::APInt(32, subject.traits.sub_group_size)});
}

void lower_queries(kernel& subject) {
  llvm::Function& body = *subject.body;
  const auto fold = [&](builtin which, std::uint64_t value) {
    replace_calls(body, which, [&](auto&, llvm::CallInst& site) {
      return llvm::ConstantInt::get(site.getType(), value);
    });
  };
  fold(builtin::is_device, 1);
  fold(builtin::architecture, architecture_of(subject.request.isa, subject.request.options.arch));
  fold(builtin::groups_prefer_contiguous, subject.destination.groups_prefer_contiguous());
  fold(builtin::sub_group_max_size, subject.traits.sub_group_size);

  const auto read = [&](builtin which, std::size_t offset) {
    replace_calls(body, which, [&](auto& code, llvm::CallInst&) {
      return code.CreateLoad(code.getPtrTy(),
                             code.CreateInBoundsPtrAdd(body.getArg(0), code.getInt64(offset)));
    });
  };
  read(builtin::scratch, offsetof(abi::launch_block, scratch));
  read(builtin::report_buffer, offsetof(abi::launch_block, report));
}

} // namespace falx::jit
