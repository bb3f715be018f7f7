// Finds the closure's numbers whose values the code would gain from. It changes no IR. They are:
// - integers that divide, or that bound a loop, choose a path in one or scale an index in one;
// - integers that choose among many paths anywhere, as an image's format and sampler do;
// - on a GPU, also integers that are compared or multiplied anywhere; and, since each thread would
//   work it out again, the floating-point terms of a divisor, a square root or an argument of a
//   maths function that depends on the closure alone.
#include "jit/core/analyses.hpp"
#include "jit/core/maths.hpp"
#include "jit/core/passes.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace falx::jit {
namespace {

/// So many values that follow from a field are looked at.
constexpr std::size_t reach = 64;

/// A field with so many cases, branches and selections leaves much code dead once it is known.
constexpr unsigned many_choices = 8;

unsigned choices_of(const llvm::User& user) {
  if (const auto* cases = llvm::dyn_cast<llvm::SwitchInst>(&user)) return cases->getNumCases();
  return llvm::isa<llvm::BranchInst, llvm::SelectInst>(user);
}

bool gains(const llvm::Use& use, const llvm::LoopInfo& loops, bool anywhere) {
  const auto& user = *llvm::cast<llvm::Instruction>(use.getUser());
  if (user.isIntDivRem()) return use.getOperandNo() == 1;
  return (anywhere || loops.getLoopFor(user.getParent())) &&
         (llvm::isa<llvm::ICmpInst>(user) || user.isTerminator() ||
          user.getOpcode() == llvm::Instruction::Mul);
}

bool steers(const llvm::Value& field, const llvm::LoopInfo& loops, bool anywhere) {
  llvm::SmallSetVector<const llvm::Value*, 16> derived;
  derived.insert(&field);
  unsigned choices = 0;
  for (std::size_t index = 0; index < std::min(derived.size(), reach); ++index) {
    for (const llvm::Use& use : derived[index]->uses()) {
      if (gains(use, loops, anywhere)) return true;
      const llvm::User* user = use.getUser();
      if (use.getOperandNo() == 0) choices += choices_of(*user);
      if (choices >= many_choices) return true;
      if (user->getType()->isIntegerTy() &&
          llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::CmpInst, llvm::FreezeInst,
                    llvm::MinMaxIntrinsic>(user) &&
          !loops.getLoopFor(llvm::cast<llvm::Instruction>(user)->getParent()))
        derived.insert(user);
    }
  }
  return false;
}

using value_list = llvm::SmallVector<const llvm::Value*>;

value_list costly_terms(const llvm::Function& body) {
  value_list found;
  for (const llvm::Instruction& step : llvm::instructions(body)) {
    if (const auto name = maths_name(step); name && !name->starts_with("native_"))
      for (const llvm::Value* argument : llvm::cast<llvm::CallInst>(step).args())
        found.append(closure_terms(*argument, body));
    const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&step);
    const bool divides = step.getOpcode() == llvm::Instruction::FDiv;
    if (!divides && !(intrinsic && intrinsic->getIntrinsicID() == llvm::Intrinsic::sqrt)) continue;
    const value_list whole = closure_terms(step, body);
    found.append(whole.empty() && divides ? closure_terms(*step.getOperand(1), body) : whole);
  }
  return found;
}

} // namespace

void find_steering_fields(kernel& subject) {
  const llvm::LoopInfo& loops = loops_of(subject);
  const std::vector<image::field>& fields = subject.image.fields;
  const bool is_gpu = subject.module.getTargetTriple().isGPU();
  const value_list terms = is_gpu ? costly_terms(*subject.body) : value_list();
  for (const llvm::Instruction& instruction : llvm::instructions(*subject.body)) {
    const auto offset = closure_offset(instruction, *subject.body);
    if (!offset) continue;
    if (!llvm::is_contained(terms, &instruction) &&
        !(instruction.getType()->isIntegerTy() && steers(instruction, loops, is_gpu)))
      continue;
    const std::uint64_t size = instruction.getDataLayout().getTypeStoreSize(instruction.getType());
    for (std::size_t index = 0; index < std::min<std::size_t>(fields.size(), 64); ++index)
      if (fields[index].kind == image::field_kind::scalar && fields[index].offset - *offset < size)
        subject.traits.steering_fields |= std::uint64_t{1} << index;
  }
}

} // namespace falx::jit
