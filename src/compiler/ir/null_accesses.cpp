#include "compiler/ir/null_accesses.hpp"

#include "compiler/diagnostics.hpp"
#include "compiler/ir/call_chain.hpp"
#include "compiler/ir/flatten.hpp"
#include "compiler/ir/outline.hpp"
#include "support/text.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::compiler {
namespace {

/// A kernel that inlining would make longer than this is left to the checked mode.
constexpr std::uint64_t most_inlined_instructions = 200'000;

/// Many kernels may come from one template.
llvm::StringSet<> warned_places;

bool holds_pointer(const llvm::Type* type) {
  return type->isPointerTy() || llvm::any_of(type->subtypes(), holds_pointer);
}

bool holds_null(const llvm::Value* value) {
  if (llvm::isa<llvm::ConstantData>(value)) return holds_pointer(value->getType());
  if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(value))
    return variable->hasInitializer() && holds_pointer(variable->getValueType());
  return llvm::isa<llvm::ConstantAggregate, llvm::ConstantExpr>(value) &&
         llvm::any_of(llvm::cast<llvm::User>(value)->operand_values(), holds_null);
}

bool makes_null(const llvm::Instruction& instruction) {
  if (const auto* fill = llvm::dyn_cast<llvm::MemSetInst>(&instruction)) {
    const auto* variable =
        llvm::dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(fill->getRawDest()));
    if (!variable || holds_pointer(variable->getAllocatedType())) return true;
  }
  return !llvm::isa<llvm::ICmpInst>(instruction) &&
         llvm::any_of(instruction.operand_values(), holds_null);
}

std::uint64_t inlined_size(const llvm::Function& function,
                           llvm::DenseMap<const llvm::Function*, std::uint64_t>& known) {
  if (const auto [found, is_new] = known.try_emplace(&function, 0); !is_new) return found->second;
  std::uint64_t size = 0;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    const llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
    size += callee ? inlined_size(*callee, known) : 1;
  }
  return known[&function] = std::min(size, most_inlined_instructions);
}

/// Most kernels hold no null pointer, and so cost no inlining.
bool is_worth_inlining(const device_code& code) {
  const auto has_null = [](const llvm::Function& function) {
    return llvm::any_of(llvm::instructions(function), makes_null);
  };
  llvm::DenseMap<const llvm::Function*, std::uint64_t> sizes;
  return llvm::any_of(*code.module, has_null) &&
         inlined_size(*code.root, sizes) < most_inlined_instructions;
}

/// Null plus a constant is folded to an integer.
bool is_near_null(const llvm::Value* origin) {
  using namespace llvm::PatternMatch;
  const llvm::APInt* address = nullptr;
  return llvm::isa<llvm::ConstantPointerNull>(origin) ||
         (match(origin, m_IntToPtr(m_APInt(address))) && address->isSignedIntN(32));
}

bool is_always_null(const llvm::Value* pointer) {
  llvm::SmallVector<const llvm::Value*> origins;
  llvm::getUnderlyingObjects(pointer, origins);
  return !origins.empty() && llvm::all_of(origins, is_near_null);
}

/// What the instruction does through a null pointer, or nothing.
std::string_view null_access_of(const llvm::Instruction& instruction) {
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
    return is_always_null(load->getPointerOperand()) ? "reads" : "";
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
    return is_always_null(store->getPointerOperand()) ? "writes" : "";
  if (const auto* bytes = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
    // Any other length may be zero.
    const auto* length = llvm::dyn_cast<llvm::ConstantInt>(bytes->getLength());
    if (!length || length->isZero()) return "";
    if (is_always_null(bytes->getRawDest())) return "writes";
    const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(bytes);
    return copy && is_always_null(copy->getRawSource()) ? "reads" : "";
  }
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const bool is_atomic = call
                             ? call->getCalledOperand()->getName().starts_with("__falx_atomic_")
                             : llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction);
  return is_atomic && is_always_null(instruction.getOperand(0)) ? "makes an atomic access" : "";
}

} // namespace

void keep_null_accesses(llvm::Function& function) {
  function.addFnAttr(llvm::Attribute::NullPointerIsValid);
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (!llvm::isa<llvm::LoadInst, llvm::StoreInst, llvm::GetElementPtrInst, llvm::CallInst>(
            instruction))
      continue;
    const bool is_store = llvm::isa<llvm::StoreInst>(instruction);
    for (llvm::Use& operand : llvm::drop_begin(instruction.operands(), is_store ? 1 : 0))
      if (llvm::isa<llvm::UndefValue>(operand) && operand->getType()->isPointerTy())
        operand = llvm::Constant::getNullValue(operand->getType());
  }
}

void release_null_accesses(device_code& code) {
  for (llvm::Function& function : *code.module)
    function.removeFnAttr(llvm::Attribute::NullPointerIsValid);
}

void warn_of_null_accesses(const device_code& code) {
  if (!wants_null_warnings({}) || !is_worth_inlining(code)) return;
  device_code copy{.module = llvm::CloneModule(*code.module)};
  copy.root = copy.module->getFunction(code.root->getName());
  flatten(copy);
  fold_constants_through_loops(*copy.root);

  const call_tree calls{*copy.root};
  for (const llvm::Instruction& instruction : llvm::instructions(*copy.root)) {
    const std::string_view access = null_access_of(instruction);
    if (access.empty()) continue;
    const source_place place = calls.blamed_place(instruction);
    if (wants_null_warnings(place) &&
        warned_places.insert(concat(place.file, ':', place.line)).second)
      calls.blame(instruction, severity::warning,
                  concat("a kernel ", access,
                         " through a null or unset pointer here, so the optimiser may delete the "
                         "code that leads here [-Wnull-dereference]"));
  }
}

} // namespace falx::compiler
