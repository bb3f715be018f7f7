// Before:  define @body(%launch, %closure)
//            %i = call @__falx_local_id(0)
//            %n = call @__falx_group_count(0)
// After:   define @item(%launch, %closure, ..., %x, %y, %z, %linear, %lane)
//            %n = load (%launch + 24)        ; and %x stands for %i
#include "jit/cpu/work_item.hpp"

#include "abi/launch.hpp"
#include "jit/core/builtins.hpp"
#include "jit/cpu/vector/vectorise.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::jit::cpu {

using namespace llvm;

namespace {

Value* read_field(const launch_reader& from, std::size_t offset, unsigned bytes, unsigned index) {
  IRBuilderBase& builder = from.builder;
  Value* address = builder.CreatePtrAdd(from.launch, builder.getInt64(offset + index * bytes));
  return builder.CreateZExt(builder.CreateLoad(builder.getIntNTy(8 * bytes), address),
                            builder.getInt64Ty());
}

Function& declare_item(Module& module) {
  LLVMContext& context = module.getContext();
  SmallVector<Type*> types(static_cast<unsigned>(parameter::group_x), PointerType::get(context, 0));
  types.resize(static_cast<unsigned>(parameter::count), Type::getInt64Ty(context));
  return *Function::Create(FunctionType::get(Type::getVoidTy(context), types, false),
                           GlobalValue::ExternalLinkage, "item", module);
}

bool is_local_memory(const Value* object) {
  const std::optional<builtin> which = builtin_of(*object);
  return which == builtin::local_base || which == builtin::static_local_base;
}

/// The only variables that are not constant stand for a thread's tallies.
bool is_thread_private(const Value* object) {
  const auto* variable = dyn_cast<GlobalVariable>(object);
  return isa<AllocaInst>(object) || is_local_memory(object) ||
         (variable && !variable->isConstant());
}

bool all_objects_of(const Instruction& access, bool (*holds)(const Value*)) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(access.getOperand(isa<StoreInst>(access) ? 1 : 0), objects, nullptr, 0);
  return all_of(objects, holds);
}

// One thread runs a whole work-group. An atomic in global memory stays one whatever its scope,
// since programs that name too narrow a scope work on GPUs.
void narrow_scopes(Function& item) {
  for (Instruction& access : instructions(item)) {
    if (!access.isAtomic()) continue;
    const bool alone = isa<FenceInst>(access) ? scope_of(access) <= scope::work_group
                                              : all_objects_of(access, is_thread_private);
    setAtomicSyncScopeID(&access, alone ? SyncScope::SingleThread : SyncScope::System);
  }
}

class builtin_lowering {
public:
  builtin_lowering(Function& item, const item_layout& layout)
      : item_(item), layout_(layout), builder_(item.getContext()),
        launch_{builder_, argument(item, parameter::launch), layout} {}

  void run() {
    SmallVector<CallInst*> sites;
    for (Instruction& instruction : instructions(item_))
      if (builtin_of(instruction)) sites.push_back(cast<CallInst>(&instruction));
    for (CallInst* site : sites) {
      builder_.SetInsertPoint(site);
      if (builtin_of(*site) == builtin::end_item) {
        site->getParent()->getTerminator()->eraseFromParent();
        ReturnInst::Create(item_.getContext(), site->getParent());
      } else if (Value* value = lower(*site)) {
        site->replaceAllUsesWith(value);
      } else {
        continue;
      }
      site->eraseFromParent();
    }
  }

private:
  Value* get(parameter which) const { return argument(item_, which); }

  Value* lower(CallInst& site) {
    switch (*builtin_of(site)) {
    case builtin::global_id:
    case builtin::local_id: return id(site);
    case builtin::global_size: return launch_.global_size(axis_of(site));
    case builtin::local_size: return launch_.local_size(axis_of(site));
    case builtin::group_id: return get(on_axis(parameter::group_x, axis_of(site)));
    case builtin::group_count: return launch_.group_count(axis_of(site));
    case builtin::sub_group_id:
      return builder_.CreateTrunc(
          builder_.CreateLShr(get(parameter::linear), Log2_32(layout_.sub_group_size)),
          site.getType());
    case builtin::sub_group_lane: return builder_.CreateTrunc(sub_group_lane(), site.getType());
    case builtin::static_local_base: return get(parameter::workspace);
    case builtin::local_base:
      return builder_.CreateConstInBoundsGEP1_64(
          builder_.getInt8Ty(), get(parameter::workspace),
          alignTo(layout_.static_local_bytes, abi::max_alignment));
    case builtin::address_space: return address_space(site.getArgOperand(0));
    case builtin::sub_group_barrier:
      if (layout_.lanes == 1) return nullptr;
      return builder_.CreateFence(AtomicOrdering::AcquireRelease, SyncScope::SingleThread);
    case builtin::shuffle_32:
    case builtin::shuffle_64: return layout_.lanes == 1 ? shuffle(site) : nullptr;
    case builtin::ballot: return layout_.lanes == 1 ? ballot(site) : nullptr;
    default: return nullptr;
    }
  }

  Value* id(const CallInst& site) {
    const unsigned axis = axis_of(site);
    if (!layout_.flat) {
      Argument* given = argument(item_, on_axis(parameter::x, axis));
      if (site.hasRetAttr(Attribute::Range)) given->addAttr(site.getRetAttr(Attribute::Range));
      return given;
    }
    // The vectoriser sees through shifts and masks, and not through divisions by small numbers.
    Value* rest = get(parameter::linear);
    for (unsigned below = 0; below < axis; ++below) {
      const std::uint32_t size = layout_.local_size[below];
      if (!isPowerOf2_32(size))
        rest = builder_.CreateUDiv(rest, launch_.local_size(below));
      else if (size != 1)
        rest = builder_.CreateLShr(rest, Log2_32(size));
    }
    const auto is_flat = [&](unsigned above) { return layout_.local_size[above] == 1; };
    if (all_of(seq(axis + 1, layout_.dimensions), is_flat)) return rest;
    const std::uint32_t size = layout_.local_size[axis];
    return isPowerOf2_32(size) ? builder_.CreateAnd(rest, size - 1)
                               : builder_.CreateURem(rest, launch_.local_size(axis));
  }

  Value* sub_group_lane() {
    if (layout_.lanes == layout_.sub_group_size && layout_.is_aligned())
      return get(parameter::lane);
    return builder_.CreateAnd(get(parameter::linear), layout_.sub_group_size - 1);
  }

  Value* address_space(Value* pointer) {
    const auto lies_in = [&](Value* start, Value* bytes) {
      return builder_.CreateICmpULT(builder_.CreatePtrDiff(builder_.getInt8Ty(), pointer, start),
                                    bytes);
    };
    Value* space = builder_.CreateZExt(lies_in(get(parameter::workspace), launch_.local_bytes()),
                                       builder_.getInt32Ty());
    const auto private_if_in = [&](Value* start, std::uint64_t bytes) {
      space = builder_.CreateSelect(lies_in(start, builder_.getInt64(bytes)), builder_.getInt32(2),
                                    space);
    };
    private_if_in(get(parameter::closure), layout_.closure_size);
    for (Instruction& instruction : item_.getEntryBlock())
      if (auto* variable = dyn_cast<AllocaInst>(&instruction);
          variable && variable->isStaticAlloca())
        private_if_in(variable, *variable->getAllocationSize(item_.getDataLayout()));
    return space;
  }

  Value* mailbox(Value* linear) {
    return builder_.CreateGEP(builder_.getInt64Ty(), get(parameter::exchange), linear);
  }
  Value* first_of_sub_group() {
    return builder_.CreateSub(get(parameter::linear), sub_group_lane());
  }
  void wait() { call(builder_, builtin::sub_group_barrier); }

  Value* shuffle(CallInst& site) {
    builder_.CreateStore(site.getArgOperand(0), mailbox(get(parameter::linear)));
    wait();
    Value* lane =
        builder_.CreateZExt(builder_.CreateAnd(site.getArgOperand(1), layout_.sub_group_size - 1),
                            builder_.getInt64Ty());
    Value* source = builder_.CreateBinaryIntrinsic(
        Intrinsic::umin, builder_.CreateAdd(first_of_sub_group(), lane),
        builder_.CreateSub(launch_.group_items(), builder_.getInt64(1)));
    Value* result = builder_.CreateLoad(site.getType(), mailbox(source));
    wait();
    return result;
  }

  Value* ballot(CallInst& site) {
    Type* word = site.getType();
    Value* votes = mailbox(first_of_sub_group());
    builder_.CreateStore(builder_.getInt64(0), votes);
    wait();
    Value* mine =
        builder_.CreateShl(builder_.CreateZExt(site.getArgOperand(0), word), sub_group_lane());
    builder_.CreateStore(builder_.CreateOr(builder_.CreateLoad(word, votes), mine), votes);
    wait();
    Value* result = builder_.CreateLoad(word, votes);
    wait();
    return result;
  }

  Function& item_;
  const item_layout& layout_;
  IRBuilder<> builder_;
  launch_reader launch_;
};

} // namespace

std::uint64_t state_layout::add(std::uint64_t bytes_per_lane, Align alignment) {
  alignment_ = std::max(alignment_, alignment);
  const std::uint64_t start = alignTo(bytes_, alignment);
  bytes_ = start + bytes_per_lane;
  return start * lanes_;
}

Value* launch_reader::global_size(unsigned axis) const {
  if (axis >= layout.dimensions) return builder.getInt64(1);
  return read_field(*this, offsetof(abi::launch_block, global_size), 8, axis);
}

Value* launch_reader::group_count(unsigned axis) const {
  if (axis >= layout.dimensions) return builder.getInt64(1);
  if (layout.runs_grid) return read_field(*this, offsetof(abi::launch_block, grid), 4, axis);
  return read_field(*this, offsetof(abi::launch_block, group_count), 8, axis);
}

Value* launch_reader::local_size(unsigned axis) const {
  if (axis >= layout.dimensions) return builder.getInt64(1);
  if (layout.local_size[axis] != 0) return builder.getInt64(layout.local_size[axis]);
  return read_field(*this, offsetof(abi::launch_block, local_size), 4, axis);
}

Value* launch_reader::group_items() const {
  Value* items = local_size(0);
  for (unsigned axis = 1; axis < layout.dimensions; ++axis)
    items = builder.CreateMul(items, local_size(axis));
  return items;
}

Value* launch_reader::local_bytes() const {
  const std::uint64_t fixed = alignTo(layout.static_local_bytes, abi::max_alignment);
  Value* accessors = read_field(*this, offsetof(abi::launch_block, local_bytes), 4, 0);
  return builder.CreateAnd(
      builder.CreateAdd(accessors, builder.getInt64(fixed + abi::max_alignment - 1)),
      ~std::uint64_t{abi::max_alignment - 1});
}

Function& make_work_item(Function& body, const item_layout& layout) {
  Function& item = declare_item(*body.getParent());
  ValueToValueMapTy copies;
  for (const Argument& from : body.args()) copies[&from] = item.getArg(from.getArgNo());
  SmallVector<ReturnInst*> returns;
  CloneFunctionInto(&item, &body, copies, CloneFunctionChangeType::LocalChangesOnly, returns);
  item.setAttributes({});
  for (const parameter which : {parameter::launch, parameter::closure})
    argument(item, which)->addAttr(Attribute::ReadOnly);

  narrow_scopes(item);
  for (Instruction& access : instructions(item))
    if (layout.lanes > 1 && isa<LoadInst, StoreInst>(access) &&
        all_objects_of(access, is_local_memory))
      mark(access, hint::local);
  builtin_lowering(item, layout).run();
  return item;
}

} // namespace falx::jit::cpu
