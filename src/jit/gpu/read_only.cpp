// Where %from and %to lie in different allocations, and nothing else is written:
//
// Before:  %x = load float, ptr %from
//          store float %x, ptr %to
// After:   %x = load float, ptr %from, !invariant.load
//
// In PTX that is ld.global.nc, which the driver's compiler may move ahead of any store. On AMD's
// cards a uniform one can be a scalar load.
#include "jit/core/analyses.hpp"
#include "jit/core/builtins.hpp"
#include "jit/gpu/passes.hpp"

#include <llvm/ADT/SmallSet.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace falx::jit::gpu {
namespace {

/// 0 if it may be in any.
unsigned region_of(const origin& source, const abi::facts& facts) {
  const auto fact = std::ranges::find(facts.pointers, source.offset, &abi::pointer_fact::offset);
  return source.where == origin::place::captured && fact != facts.pointers.end() ? fact->region : 0;
}

/// Through these the kernel may learn of what the host or another kernel has written meanwhile.
bool hears_from_outside(const llvm::Instruction& instruction, llvm::ArrayRef<access> accessed) {
  if (instruction.isVolatile()) return true;
  if (!instruction.isAtomic() || scope_of(instruction) < scope::device) return false;
  if (!accessed.empty() && accessed.front().is_in({origin::place::launch})) return false;
  const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
  return !update || update->getOrdering() != llvm::AtomicOrdering::Monotonic;
}

} // namespace

void mark_read_only_loads(kernel& subject) {
  // The driver's compiler would move such loads ahead of the wait for the kernel before.
  if (starts_early(subject) || subject.has_native_code) return;
  const accesses& memory = accesses_of(subject);
  llvm::SmallSet<unsigned, 8> written;
  for (const llvm::Instruction& instruction : llvm::instructions(*subject.body)) {
    const llvm::ArrayRef<access> accessed = memory.of(instruction);
    if (hears_from_outside(instruction, accessed)) return;
    if (accessed.empty() || !instruction.mayWriteToMemory()) continue;
    for (const origin& source : accessed.front().origins)
      if (source.where == origin::place::captured || source.where == origin::place::unknown)
        written.insert(region_of(source, subject.facts));
  }
  if (written.contains(0)) return;

  for (const access& each : memory.all()) {
    auto* load = llvm::dyn_cast<llvm::LoadInst>(each.instruction);
    if (load && load->isSimple() && llvm::all_of(each.origins, [&](const origin& source) {
          const unsigned region = region_of(source, subject.facts);
          return region != 0 && !written.contains(region);
        }))
      load->setMetadata(llvm::LLVMContext::MD_invariant_load,
                        llvm::MDNode::get(load->getContext(), {}));
  }
}

} // namespace falx::jit::gpu
