// LLVM 22 writes every atomicrmw that PTX has an instruction for as relaxed and device-wide,
// whatever it says. So the order becomes fences, and system scope an instruction written out.
//
// Before:  atomicrmw add ptr %p, i32 1 acq_rel
// After:   fence release
//          call i32 asm "atom.relaxed.sys.add.u32 $0, [$1], $2;"(ptr %p, i32 1)
//          fence acquire
#include "jit/core/analyses.hpp"
#include "jit/core/builtins.hpp"
#include "jit/ptx/passes.hpp"
#include "support/text.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

namespace falx::jit::ptx {
namespace {

using llvm::AtomicOrdering;
using update = llvm::AtomicRMWInst;

/// No other group sees local memory, though an order may publish more than that.
scope needed_scope(const accesses& memory, const update& change) {
  const scope asked = scope_of(change);
  return memory.of(change).front().is_in({origin::place::local})
             ? std::min(asked, scope::work_group)
             : asked;
}

llvm::SyncScope::ID id_of(scope which, llvm::LLVMContext& context) {
  constexpr std::array names{"block", "block", "block", "device", ""};
  return context.getOrInsertSyncScopeID(names[static_cast<std::size_t>(which)]);
}

/// As in "add.u". Null for what LLVM does with a compare-and-swap, which keeps its scope.
const char* instruction_for(const update& access) {
  if (access.getType()->getScalarSizeInBits() < 32 || access.getType()->isVectorTy())
    return nullptr;
  switch (access.getOperation()) {
  case update::Xchg: return "exch.b";
  case update::Add:
  case update::Sub: return "add.u";
  case update::And: return "and.b";
  case update::Or: return "or.b";
  case update::Xor: return "xor.b";
  case update::Min: return "min.s";
  case update::Max: return "max.s";
  case update::UMin: return "min.u";
  case update::UMax: return "max.u";
  case update::FAdd: return "add.f";
  default: return nullptr;
  }
}

void write_system_wide(update& access, const char* instruction) {
  llvm::IRBuilder<> code(&access);
  llvm::Type* type = access.getType();
  const unsigned bits = type->getScalarSizeInBits();
  const char kind = type->isFloatingPointTy() ? (bits == 32 ? 'f' : 'd') : (bits == 32 ? 'r' : 'l');
  auto* text =
      llvm::InlineAsm::get(llvm::FunctionType::get(type, {code.getPtrTy(), type}, false),
                           concat("atom.relaxed.sys.", instruction, bits, " $0, [$1], $2;"),
                           concat('=', kind, ",l,", kind, ",~{memory}"), true);
  llvm::Value* operand = access.getValOperand();
  if (access.getOperation() == update::Sub) operand = code.CreateNeg(operand);
  access.replaceAllUsesWith(code.CreateCall(text, {access.getPointerOperand(), operand}));
  access.eraseFromParent();
}

void lower_update(update& access, scope needed) {
  const AtomicOrdering order = access.getOrdering();
  const llvm::SyncScope::ID asked = id_of(scope_of(access), access.getContext());
  const bool is_sequential = order == AtomicOrdering::SequentiallyConsistent;
  if (llvm::isReleaseOrStronger(order))
    llvm::IRBuilder<>(&access).CreateFence(is_sequential ? order : AtomicOrdering::Release, asked);
  if (llvm::isAcquireOrStronger(order))
    llvm::IRBuilder<>(access.getNextNode()).CreateFence(AtomicOrdering::Acquire, asked);
  access.setOrdering(AtomicOrdering::Monotonic);

  access.setSyncScopeID(id_of(needed, access.getContext()));
  const char* instruction = instruction_for(access);
  if (needed == scope::system && instruction) write_system_wide(access, instruction);
}

} // namespace

void lower_atomics(kernel& subject) {
  const accesses& memory = accesses_of(subject);
  std::vector<llvm::Instruction*> atomics;
  for (llvm::Instruction& instruction : llvm::instructions(*subject.body))
    if (instruction.isAtomic()) atomics.push_back(&instruction);
  for (llvm::Instruction* each : atomics) {
    if (auto* access = llvm::dyn_cast<update>(each))
      lower_update(*access, needed_scope(memory, *access));
    else
      llvm::setAtomicSyncScopeID(each, id_of(scope_of(*each), each->getContext()));
  }
}

} // namespace falx::jit::ptx
