// The address is followed through arithmetic, and through the private variables that it is stored
// in. If it is stored anywhere else it is lost, and then any pointer of unknown origin may be it.
#include "jit/core/address_uses.hpp"

#include "jit/core/builtins.hpp"
#include "jit/core/origins.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::jit {
namespace {

bool only_reads_arguments(const llvm::CallInst& site) {
  const llvm::StringRef name = site.getCalledOperand()->getName();
  constexpr llvm::StringLiteral readers[] = {"printf", "__assert_fail", "__falx_trap",
                                             "__falx_enter_work_items", "__falx_keep_private"};
  return site.onlyReadsMemory() || site.isLifetimeStartOrEnd() || site.isDroppable() ||
         builtin_of(site) || llvm::is_contained(readers, name) ||
         name.starts_with("__falx_atomic_load");
}

/// The distance from the start of a variable, if that is a constant.
std::optional<std::int64_t> place_in(const llvm::Value& variable, const llvm::Value* pointer,
                                     const llvm::DataLayout& layout) {
  std::int64_t offset = 0;
  if (llvm::GetPointerBaseWithConstantOffset(pointer, offset, layout) != &variable) return {};
  return offset;
}

class address_walk {
public:
  /// The variables that hold the address are walked in turn, to a depth.
  explicit address_walk(const llvm::Value& object, unsigned depth = 0) : depth_(depth) {
    carriers_.insert(&object);
    for (std::size_t next = 0; next < carriers_.size(); ++next)
      for (const llvm::Use& use : carriers_[next]->uses()) follow(use);
  }

  bool writes = false;
  bool inspects = false;
  bool is_lost = false;

private:
  static constexpr unsigned deepest = 4;

  void follow(const llvm::Use& use) {
    const auto& user = *llvm::cast<llvm::Instruction>(use.getUser());
    const bool is_first = use.getOperandNo() == 0;
    if (llvm::isa<llvm::LoadInst>(user)) {
      reads_.push_back(&user);
    } else if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&user)) {
      if (is_first) keep_in(store->getPointerOperand(), store);
      writes |= !is_first;
    } else if (llvm::isa<llvm::MemIntrinsic>(user)) {
      if (use.getOperandNo() == 1 && llvm::isa<llvm::MemTransferInst>(user))
        reads_.push_back(&user);
      writes |= is_first;
    } else if (const auto* site = llvm::dyn_cast<llvm::CallInst>(&user)) {
      if (!only_reads_arguments(*site)) {
        writes |= use->getType()->isPointerTy();
        is_lost = true;
      } else if (use->getType()->isPointerTy() && !llvm::isa<llvm::IntrinsicInst>(site)) {
        // It may print the address, or read what lies there.
        inspects |= !site->getType()->isVoidTy();
        if (site->getType()->isIntegerTy(64)) reads_.push_back(site);
      } else {
        carriers_.insert(site);
      }
    } else if (user.mayWriteToMemory()) {
      writes |= is_first;
      is_lost |= !is_first;
    } else if (llvm::isa<llvm::GetElementPtrInst>(user) ? is_first
                                                        : !llvm::isa<llvm::CmpInst>(user)) {
      inspects |= llvm::isa<llvm::PtrToIntInst, llvm::PtrToAddrInst>(user);
      carriers_.insert(&user);
    }
  }

  /// `store` is null if the address may have been copied to any part of the destination.
  void keep_in(const llvm::Value* destination, const llvm::StoreInst* store) {
    llvm::SmallVector<const llvm::Value*, 2> variables;
    llvm::getUnderlyingObjects(destination, variables, nullptr, 0);
    for (const llvm::Value* variable : variables) {
      if (!llvm::isa<llvm::AllocaInst>(variable) || depth_ == deepest) {
        is_lost = true;
        continue;
      }
      if (!store && !copied_to_.insert(variable).second) continue;
      std::unique_ptr<address_walk>& holder = holders_[variable];
      if (!holder) holder = std::make_unique<address_walk>(*variable, depth_ + 1);
      is_lost |= holder->is_lost;
      for (const llvm::Instruction* read : llvm::ArrayRef(holder->reads_)) {
        if (llvm::isa<llvm::MemTransferInst>(read))
          keep_in(read->getOperand(0), nullptr);
        else if (may_read_back(*read, *variable, store))
          carriers_.insert(read);
      }
    }
  }

  static bool may_read_back(const llvm::Instruction& read, const llvm::Value& variable,
                            const llvm::StoreInst* store) {
    if (!store) return true;
    const llvm::DataLayout& layout = read.getDataLayout();
    const auto from = place_in(variable, read.getOperand(0), layout);
    const auto to = place_in(variable, store->getPointerOperand(), layout);
    const auto bytes = [&](const llvm::Value* value) {
      return static_cast<std::int64_t>(layout.getTypeStoreSize(value->getType()).getFixedValue());
    };
    return !from || !to ||
           (*from < *to + bytes(store->getValueOperand()) && *to < *from + bytes(&read));
  }

  unsigned depth_;
  llvm::SetVector<const llvm::Value*> carriers_;
  /// The loads and copies of the object's contents.
  std::vector<const llvm::Instruction*> reads_;
  llvm::DenseMap<const llvm::Value*, std::unique_ptr<address_walk>> holders_;
  llvm::SmallPtrSet<const llvm::Value*, 4> copied_to_;
};

bool writes_unknown_memory(const llvm::Instruction& step) {
  if (!step.mayWriteToMemory() || llvm::isa<llvm::LoadInst>(step) || step.getNumOperands() == 0)
    return false;
  const auto* site = llvm::dyn_cast<llvm::CallInst>(&step);
  if (site && (site->arg_empty() || only_reads_arguments(*site))) return false;
  const llvm::Value* pointer = step.getOperand(llvm::isa<llvm::StoreInst>(step) ? 1 : 0);
  return pointer->getType()->isPointerTy() &&
         may_come_from(pointer, *step.getFunction(), {origin::place::unknown});
}

} // namespace

address_uses uses_of_address(const llvm::Value& object, const llvm::Function& body) {
  const address_walk found(object);
  return {.may_write = found.writes || (found.is_lost && llvm::any_of(llvm::instructions(body),
                                                                      writes_unknown_memory)),
          .may_inspect = found.inspects || found.is_lost};
}

} // namespace falx::jit
