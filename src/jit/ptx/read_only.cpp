// Where %from and %to lie in different allocations, and nothing else is written:
//
// Before:  %x = load float, ptr %from
//          store float %x, ptr %to
// After:   %x = load float, ptr %from, !invariant.load
//
// That becomes ld.global.nc, which the driver's compiler may move ahead of any store.
#include "jit/core/builtins.hpp"
#include "jit/core/origins.hpp"
#include "jit/ptx/passes.hpp"

#include <llvm/ADT/SmallSet.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace falx::jit::ptx {
namespace {

/// 0 if it may be in any.
unsigned region_of(const origin& source, const abi::facts& facts) {
  const auto fact = std::ranges::find(facts.pointers, source.offset, &abi::pointer_fact::offset);
  return source.where == origin::place::captured && fact != facts.pointers.end() ? fact->region : 0;
}

/// Through these the kernel may learn of what the host or another kernel has written meanwhile.
bool hears_from_outside(llvm::Instruction& instruction) {
  if (instruction.isVolatile()) return true;
  if (!instruction.isAtomic() || scope_of(instruction) < scope::device) return false;
  for (const llvm::Value* pointer : accessed_pointers(instruction))
    if (llvm::all_of(origins_of(pointer, *instruction.getFunction()),
                     [](origin each) { return each.where == origin::place::launch; }))
      return false;
  const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
  return !update || update->getOrdering() != llvm::AtomicOrdering::Monotonic;
}

} // namespace

void mark_read_only_loads(kernel& subject) {
  llvm::Function& body = *subject.body;
  llvm::SmallSet<unsigned, 8> written;
  for (llvm::Instruction& instruction : llvm::instructions(body)) {
    if (hears_from_outside(instruction)) return;
    const auto pointers = accessed_pointers(instruction);
    if (pointers.empty() || !instruction.mayWriteToMemory()) continue;
    for (const origin& source : origins_of(pointers[0], body))
      if (source.where == origin::place::captured || source.where == origin::place::unknown)
        written.insert(region_of(source, subject.facts));
  }
  if (written.contains(0)) return;

  for (llvm::Instruction& instruction : llvm::instructions(body)) {
    auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    if (!load || !load->isSimple()) continue;
    if (llvm::all_of(origins_of(load->getPointerOperand(), body), [&](const origin& source) {
          const unsigned region = region_of(source, subject.facts);
          return region != 0 && !written.contains(region);
        }))
      load->setMetadata(llvm::LLVMContext::MD_invariant_load,
                        llvm::MDNode::get(body.getContext(), {}));
  }
}

} // namespace falx::jit::ptx
