// LLVM takes an access through a null or poison pointer for proof that no work-item gets there, and
// removes the branch that leads to it. These passes make it say so.
//
// Before:  define void @body() {             After:  define void @body() null_pointer_is_valid {
//            store i32 1, ptr undef                    store i32 1, ptr null
//
// What is still there after simplifying gets a warning, and is then left to LLVM after all, since a
// correct program may have such a branch and never take it. Under FALX_CHECK it stays, to be
// reported if a work-item does. A kernel with no pointer that may be null is not touched.
#include "jit/core/analyses.hpp"
#include "jit/core/checks.hpp"
#include "jit/core/passes.hpp"
#include "support/log.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

namespace falx::jit {
namespace {

/// LLVM folds a constant offset from null into a number.
bool is_near_null(const llvm::Value* object) {
  using namespace llvm::PatternMatch;
  constexpr std::uint64_t nearby = 1 << 16;
  std::uint64_t address = 0;
  return llvm::isa<llvm::ConstantPointerNull>(object) ||
         (match(object, m_IntToPtr(m_ConstantInt(address))) && address < nearby);
}

llvm::SmallVector<const llvm::Value*, 2> objects_behind(const llvm::Value* pointer) {
  llvm::SmallVector<const llvm::Value*, 2> objects;
  llvm::getUnderlyingObjects(pointer, objects, nullptr, 0);
  return objects;
}

bool may_store_null(const llvm::Instruction& step) {
  return llvm::isa<llvm::MemSetInst>(step) ||
         (llvm::isa<llvm::StoreInst>(step) &&
          llvm::isa<llvm::ConstantPointerNull>(step.getOperand(0))) ||
         (llvm::isa<llvm::MemTransferInst>(step) && llvm::isa<llvm::Constant>(step.getOperand(1)));
}

/// Whether it is null, or may turn out to be once a variable has dissolved into values.
bool is_suspect(const llvm::Value* object, bool variables_hold_null) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(object);
  if (!load) return is_near_null(object);
  const llvm::Value* holder = llvm::getUnderlyingObject(load->getPointerOperand(), 0);
  return llvm::isa<llvm::GlobalVariable>(holder) ||
         (variables_hold_null && llvm::isa<llvm::AllocaInst>(holder));
}

/// Those of the accesses, and of the atomics that are still calls.
std::vector<llvm::Use*> pointer_operands(kernel& subject) {
  std::vector<llvm::Use*> operands;
  for (const access& each : accesses_of(subject).all())
    if (each.may_be_in({origin::place::unknown})) operands.push_back(&each.operand());
  for (llvm::Function& callee : subject.module)
    if (callee.getName().starts_with("__falx_atomic_"))
      for (llvm::User* site : callee.users()) operands.push_back(&site->getOperandUse(0));
  return operands;
}

llvm::Constant* null_like(const llvm::Value* pointer) {
  return llvm::Constant::getNullValue(pointer->getType());
}

} // namespace

void keep_null_accesses(kernel& subject) {
  llvm::Function& body = *subject.body;
  const bool variables_hold_null = llvm::any_of(llvm::instructions(body), may_store_null);
  for (llvm::Use* pointer : pointer_operands(subject)) {
    if (llvm::isa<llvm::UndefValue>(pointer->get())) pointer->set(null_like(*pointer));
    for (const llvm::Value* object : objects_behind(*pointer))
      if (is_suspect(object, variables_hold_null))
        body.addFnAttr(llvm::Attribute::NullPointerIsValid);
  }
}

void keep_poison_accesses(kernel& subject) {
  if (subject.facts.constants.empty()) return;
  llvm::Function& body = *subject.body;
  const llvm::SimplifyQuery query(body.getDataLayout());
  llvm::DenseMap<const llvm::Value*, llvm::Value*> folded;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&body))
    for (llvm::Instruction& step : *block) {
      if (!llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::GetElementPtrInst>(step)) continue;
      llvm::SmallVector<llvm::Value*, 4> operands;
      for (llvm::Value* each : step.operand_values())
        operands.push_back(folded.lookup_or(each, each));
      if (llvm::none_of(operands, llvm::IsaPred<llvm::Constant>)) continue;
      llvm::Value* value = llvm::simplifyInstructionWithOperands(&step, operands, query);
      if (!llvm::isa_and_present<llvm::Constant>(value)) continue;
      folded[&step] = value;
      if (!llvm::isa<llvm::PoisonValue>(value) || !step.getType()->isPointerTy()) continue;
      step.replaceAllUsesWith(null_like(&step));
      body.addFnAttr(llvm::Attribute::NullPointerIsValid);
    }
}

void report_null_accesses(kernel& subject) {
  llvm::Function& body = *subject.body;
  if (!body.nullPointerIsDefined() || is_checked(subject)) return;
  body.removeFnAttr(llvm::Attribute::NullPointerIsValid);
  bool may_simplify = false;
  llvm::StringSet<> places;
  for (const access& each : accesses_of(subject).all()) {
    const auto objects = objects_behind(each.pointer);
    if (llvm::none_of(objects, is_near_null)) continue;
    may_simplify = true;
    const std::string place = place_of(*each.instruction);
    if (!llvm::all_of(objects, is_near_null) || !places.insert(place).second) continue;
    log::warn(place, place.empty() ? "" : ": ", "kernel ", subject.image.display_name,
              each.writes ? " writes" : " reads",
              " through a null or undefined pointer, so the branch that leads there may be removed."
              " FALX_CHECK=1 tells whether a work-item takes it",
              place.empty() ? ", and -g gives the line." : ".");
  }
  if (may_simplify) run(subject, "simplify");
}

} // namespace falx::jit
