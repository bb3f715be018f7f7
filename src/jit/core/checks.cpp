// Before:  %p = load ptr, %closure      After:  %p = load ptr, %closure
//          store %v, (%p + %i)                  %start, %bytes = __falx_check_bounds(%p)
//                                               if (%p + %i - %start >= %bytes - 3)
//                                                 __falx_check_stray(...)
//                                               store %v, (%p + %i)
//
// A pointer keeps the bounds of its root, so an index that lands in another allocation is caught.
// The tests are ordinary code, which is vectorised with the rest.
#include "jit/core/checks.hpp"

#include "abi/checks.hpp"
#include "jit/core/analyses.hpp"
#include "jit/core/builtins.hpp"
#include "jit/core/race_candidates.hpp"
#include "jit/core/target.hpp"
#include "support/text.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace falx::jit {

using namespace llvm;

namespace {

std::string symbol_of(const char* hook) { return std::string(abi::check_prefix) + hook; }

/// A hook with a result depends only on its arguments, for as long as the entry runs.
CallInst* call_hook(IRBuilderBase& builder, const char* name, ArrayRef<Value*> arguments,
                    Type* result = nullptr) {
  SmallVector<Type*> types;
  for (const Value* each : arguments) types.push_back(each->getType());
  FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      symbol_of(name), FunctionType::get(result ? result : builder.getVoidTy(), types, false));
  auto& hook = *cast<Function>(callee.getCallee());
  hook.setDoesNotThrow();
  hook.setMemoryEffects(result ? MemoryEffects::none() : MemoryEffects::inaccessibleMemOnly());
  if (result) {
    hook.setWillReturn();
    hook.setSpeculatable();
  }
  return builder.CreateCall(callee, arguments);
}

class instrumenter {
public:
  explicit instrumenter(kernel& subject)
      : body_(*subject.body), image_(subject.image), accesses_(accesses_of(subject)),
        builder_(&*body_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()) {
    if (image_.kind != image::kind::range) may_race_ = race_candidates(subject);
  }

  void run() {
    const SmallVector<Instruction*> original(make_pointer_range(instructions(body_)));
    start_ = &*builder_.GetInsertPoint();
    barriers_ = counter();
    sub_group_barriers_ = counter();
    for (Instruction* each : original) {
      for (const access& found : accesses_.of(*each)) check_access(found);
      if (const std::optional<builtin> which = builtin_of(*each)) count_barrier(*each, *which);
    }
    DominatorTree dominators(body_);
    PromoteMemToReg({barriers_, sub_group_barriers_}, dominators);
  }

private:
  /// The root's address, then its object's start and size.
  using bounds = std::array<Value*, 3>;

  AllocaInst* counter() {
    auto* variable = new AllocaInst(builder_.getInt32Ty(), 0, "", body_.getEntryBlock().begin());
    builder_.CreateStore(builder_.getInt32(0), variable);
    return variable;
  }
  Value* read(AllocaInst* count) { return builder_.CreateLoad(builder_.getInt32Ty(), count); }

  Value* place(const Instruction& instruction) {
    const std::string text = place_of(instruction);
    Value*& known = places_[text];
    return known ? known : known = builder_.CreateGlobalString(text);
  }

  Value* linear_local_id() {
    Value* id = builder_.getInt64(0);
    for (unsigned axis = image_.dimensions; axis-- > 0;) {
      id = builder_.CreateMul(id, call(builder_, builtin::local_size, axis));
      id = builder_.CreateAdd(id, call(builder_, builtin::local_id, axis));
    }
    return builder_.CreateTrunc(id, builder_.getInt32Ty());
  }

  void count_barrier(Instruction& site, builtin which) {
    if (effect_of(which) != builtin_effect::barrier && effect_of(which) != builtin_effect::exchange)
      return;
    builder_.SetInsertPoint(&site);
    if (which == builtin::barrier)
      call_hook(builder_, "barrier",
                {place(site), builder_.getInt32(numbered_++), linear_local_id(), read(barriers_)});
    AllocaInst* count = which == builtin::barrier ? barriers_ : sub_group_barriers_;
    builder_.CreateStore(builder_.CreateAdd(read(count), builder_.getInt32(1)), count);
  }

  bounds bounds_of(Value* pointer) {
    // A local accessor's root is the sum of the base and its offset.
    if (auto* step = dyn_cast<GEPOperator>(pointer);
        step && builtin_of(*step->getPointerOperand()) != builtin::local_base)
      return bounds_of(step->getPointerOperand());
    if (const auto known = bounds_.find(pointer); known != bounds_.end()) return known->second;
    if (auto* phi = dyn_cast<PHINode>(pointer)) return bounds_of_phi(*phi);

    bounds found{};
    if (auto* choice = dyn_cast<SelectInst>(pointer)) {
      const bounds first = bounds_of(choice->getTrueValue());
      const bounds second = bounds_of(choice->getFalseValue());
      IRBuilder<> builder(choice);
      for (auto [part, if_true, if_false] : zip(found, first, second))
        part = builder.CreateSelect(choice->getCondition(), if_true, if_false);
    } else {
      found = bounds_of_root(*pointer);
    }
    return bounds_[pointer] = found;
  }

  bounds bounds_of_phi(PHINode& phi) {
    bounds merged{};
    for (Value*& part : merged) part = IRBuilder<>(&phi).CreatePHI(builder_.getInt64Ty(), 2);
    bounds_[&phi] = merged;
    for (const auto [value, block] : zip(phi.incoming_values(), phi.blocks()))
      for (const auto [part, incoming] : zip(merged, bounds_of(value)))
        cast<PHINode>(part)->addIncoming(incoming, block);
    return merged;
  }

  /// Where the closure's tail has the size, if `root` starts a local accessor. The size is then a
  /// fact of the launch, so most tests of a tile's bounds fold away.
  std::optional<std::size_t> size_offset_of(const Value& root) const {
    const auto* sum = dyn_cast<GetElementPtrInst>(&root);
    if (!sum || sum->getNumIndices() != 1 || !sum->getSourceElementType()->isIntegerTy(8))
      return std::nullopt;
    const std::optional<std::uint32_t> slot = closure_offset(*sum->getOperand(1), body_);
    for (const auto [index, field] : enumerate(image_.fields))
      if (field.kind == image::field_kind::local_slot && field.offset == slot)
        return abi::slot_size_offset(image_.closure_size, index);
    return std::nullopt;
  }

  bounds bounds_of_root(Value& root) {
    auto* definition = dyn_cast<Instruction>(&root);
    IRBuilder<> builder(definition ? definition->getNextNode() : start_);
    if (is_trusted(&root))
      return {builder.getInt64(0), builder.getInt64(0), builder.getInt64(UINT64_MAX)};
    Type* word = builder.getInt64Ty();
    Value* address = builder.CreatePtrToInt(&root, word);
    if (builtin_of(root) == builtin::local_allocate)
      return {address, address, definition->getOperand(0)};
    if (const std::optional<std::size_t> offset = size_offset_of(root))
      return {address, address,
              builder.CreateLoad(word,
                                 builder.CreatePtrAdd(body_.getArg(1), builder.getInt64(*offset)))};
    Value* extent = call_hook(builder, "bounds", address, StructType::get(word, word));
    return {address, builder.CreateExtractValue(extent, 0), builder.CreateExtractValue(extent, 1)};
  }

  /// Private variables, constants and the runtime's own memory have no bounds.
  bool is_trusted(const Value* pointer) const {
    using enum origin::place;
    const std::optional<builtin> which = builtin_of(*getUnderlyingObject(pointer, 0));
    return which == builtin::scratch || which == builtin::report_buffer ||
           !may_come_from(pointer, body_, {captured, local, unknown});
  }

  Value* size_of(Instruction& access) {
    if (auto* block = dyn_cast<MemIntrinsic>(&access))
      return builder_.CreateZExt(block->getLength(), builder_.getInt64Ty());
    Type* type = llvm::isa<LoadInst, StoreInst>(access) ? getLoadStoreType(&access)
                                                        : access.getOperand(1)->getType();
    return builder_.getInt64(access.getDataLayout().getTypeStoreSize(type));
  }

  void continue_if(Value* rare, Instruction& access) {
    builder_.SetInsertPoint(SplitBlockAndInsertIfThen(
        rare, &access, false, MDBuilder(access.getContext()).createUnlikelyBranchWeights()));
  }

  void check_access(const jit::access& found) {
    using enum origin::place;
    Instruction& access = *found.instruction;
    Value* pointer = found.pointer;
    if (is_trusted(pointer)) return;
    const auto [root, start, limit] = bounds_of(pointer);
    builder_.SetInsertPoint(&access);
    Value* flags = builder_.getInt32((found.writes ? abi::access_writes : 0) |
                                     (access.isAtomic() ? abi::access_is_atomic : 0) |
                                     (found.may_be_in({unknown}) ? abi::access_is_indirect : 0));
    Value* address = builder_.CreatePtrToInt(pointer, builder_.getInt64Ty());
    Value* bytes = size_of(access);
    Value* room = builder_.CreateBinaryIntrinsic(Intrinsic::usub_sat, limit,
                                                 builder_.CreateSub(bytes, builder_.getInt64(1)));
    continue_if(builder_.CreateICmpUGE(builder_.CreateSub(address, start), room), access);
    const auto id = [&](unsigned axis) { return call(builder_, builtin::global_id, axis); };
    call_hook(builder_, "stray",
              {place(access), flags, address, bytes, root, start, limit, id(0), id(1), id(2)});

    if (!may_race_.contains(&access) || !found.may_be_in({local, unknown})) return;
    builder_.SetInsertPoint(&access);
    continue_if(
        builder_.CreateIsNotNull(call_hook(builder_, "is_watched", {}, builder_.getInt32Ty())),
        access);
    call_hook(builder_, "touch",
              {place(access), flags, address, bytes, linear_local_id(), read(barriers_),
               read(sub_group_barriers_)});
  }

  Function& body_;
  const image::contents& image_;
  const accesses& accesses_;
  IRBuilder<> builder_;
  DenseSet<const Instruction*> may_race_;
  Instruction* start_ = nullptr;
  AllocaInst* barriers_ = nullptr;
  AllocaInst* sub_group_barriers_ = nullptr;
  unsigned numbered_ = 0;
  DenseMap<Value*, bounds> bounds_;
  StringMap<Value*> places_;
};

} // namespace

std::string place_of(const Instruction& instruction) {
  for (const DILocation* at = instruction.getDebugLoc(); at; at = at->getInlinedAt()) {
    const StringRef file = at->getFilename();
    if (at->getLine() != 0 && !file.contains("include/sycl/") && !file.contains("include/c++/"))
      return falx::concat(file.str(), ':', at->getLine());
  }
  return {};
}

bool is_checked(const kernel& subject) { return subject.request.checked; }

void add_checks(kernel& subject) {
  if (is_checked(subject)) instrumenter(subject).run();
}

void drop_barrier_checks(Function& function) {
  const Function* hook = function.getParent()->getFunction(symbol_of("barrier"));
  for (Instruction& each : make_early_inc_range(instructions(function)))
    if (auto* site = dyn_cast<CallInst>(&each); site && site->getCalledOperand() == hook)
      site->eraseFromParent();
}

void run_under_checker(const kernel& subject, Function& entry) {
  Module& module = subject.module;
  Function& stand_in = *Function::Create(entry.getFunctionType(), GlobalValue::InternalLinkage,
                                         "checked entry", module);
  entry.replaceAllUsesWith(&stand_in);
  IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", &stand_in));

  const image::kind kind = subject.kind;
  const bool has_ids = kind == image::kind::range || kind == image::kind::nd_range;
  static_assert(sizeof(abi::checked_kernel) == 56);
  const auto is_called = [&](const char* name) {
    const Function* hook = module.getFunction(symbol_of(name));
    return builder.getInt32(hook && !hook->use_empty());
  };
  Constant* fields = ConstantStruct::getAnon(
      {builder.CreateGlobalString(subject.image.display_name),
       builder.getInt32(has_ids ? subject.image.dimensions : 0),
       builder.getInt32(subject.image.closure_size), module.getNamedValue(subject.entry_name),
       &entry, is_called("touch"), is_called("barrier"), builder.getInt64(0), builder.getInt64(0)});
  auto* description =
      cast<GlobalVariable>(module.getOrInsertGlobal("checked kernel", fields->getType()));
  description->setInitializer(fields);
  description->setLinkage(GlobalValue::InternalLinkage);

  SmallVector<Value*> arguments{description};
  append_range(arguments, make_pointer_range(stand_in.args()));
  call_hook(builder, "run", arguments)->getCalledFunction()->removeFnAttr(Attribute::Memory);
  builder.CreateRetVoid();
}

} // namespace falx::jit
