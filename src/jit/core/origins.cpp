#include "jit/core/origins.hpp"

#include "jit/core/builtins.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::jit {
namespace {

std::optional<std::uint32_t> offset_of_load(const llvm::Value& value, const llvm::Argument* base) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&value);
  if (!load || !load->isSimple()) return std::nullopt;
  llvm::APInt offset(64, 0);
  if (load->getPointerOperand()->stripAndAccumulateConstantOffsets(load->getDataLayout(), offset,
                                                                   true) != base ||
      !offset.isIntN(32))
    return std::nullopt;
  return offset.getZExtValue();
}

bool is_arithmetic(const llvm::Value& value) {
  const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&value);
  return llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CastInst>(value) ||
         (intrinsic && intrinsic->doesNotAccessMemory());
}

origin classify(const llvm::Value& object, const llvm::Function& body) {
  using enum origin::place;
  if (const auto offset = closure_offset(object, body)) return {captured, *offset};
  if (offset_of_load(object, body.getArg(0))) return {launch};
  if (llvm::isa<llvm::AllocaInst>(object)) return {private_memory};
  if (llvm::isa<llvm::Argument, llvm::GlobalVariable>(object)) return {constant};
  const auto which = builtin_of(object);
  const bool is_local = which == builtin::local_base || which == builtin::static_local_base ||
                        which == builtin::local_allocate;
  return {is_local ? local : unknown};
}

} // namespace

std::optional<std::uint32_t> closure_offset(const llvm::Value& value, const llvm::Function& body) {
  return offset_of_load(value, body.getArg(1));
}

llvm::SmallVector<const llvm::Value*> closure_terms(const llvm::Value& value,
                                                    const llvm::Function& body) {
  constexpr std::size_t longest = 64;
  llvm::SmallSetVector<const llvm::Value*, 16> parts;
  parts.insert(&value);
  llvm::SmallVector<const llvm::Value*> terms;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const llvm::Value& part = *parts[index];
    if (closure_offset(part, body))
      terms.push_back(&part);
    else if (is_arithmetic(part) && index < longest)
      parts.insert_range(llvm::cast<llvm::User>(part).operand_values());
    else if (!llvm::isa<llvm::Constant>(part))
      return {};
  }
  return terms;
}

llvm::SmallVector<origin, 2> origins_of(const llvm::Value* pointer, const llvm::Function& body) {
  llvm::SmallVector<const llvm::Value*, 2> objects;
  llvm::getUnderlyingObjects(pointer, objects, nullptr, 0);
  llvm::SmallVector<origin, 2> origins;
  for (const llvm::Value* object : objects) origins.push_back(classify(*object, body));
  if (origins.empty()) origins.push_back({origin::place::unknown});
  return origins;
}

bool may_come_from(const llvm::Value* pointer, const llvm::Function& body,
                   std::initializer_list<origin::place> places) {
  return llvm::any_of(origins_of(pointer, body),
                      [&](const origin& from) { return llvm::is_contained(places, from.where); });
}

llvm::SmallVector<llvm::Value*, 2> accessed_pointers(llvm::Instruction& instruction) {
  if (llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction)) return {pointer};
  if (llvm::isa<llvm::MemTransferInst>(instruction))
    return {instruction.getOperand(0), instruction.getOperand(1)};
  if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst, llvm::MemSetInst>(instruction))
    return {instruction.getOperand(0)};
  return {};
}

} // namespace falx::jit
