// Before:  call i32 (ptr, ...) @printf(ptr @format, i32 %n)
//          call void @__assert_fail(ptr @condition, ptr @file, i32 12, ptr @function)
// After:   store i64 (sext %n), ptr %words
//          call void @__falx_report(i8 print, ptr @format, ptr %words, i32 1, i64 0)
//          br label %failed             ; one block for all, since the call is long once inlined
//        failed:
//          call void @__falx_report(i8 failure, ...)
//          call void @__falx_end_item()
#include "abi/reports.hpp"
#include "jit/core/builtins.hpp"
#include "jit/core/passes.hpp"
#include "support/error.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::jit {
namespace {

using values = llvm::SmallVector<llvm::Value*, 8>;

llvm::Value* as_word(llvm::IRBuilder<>& code, llvm::Value* value) {
  llvm::Type* word = code.getInt64Ty();
  if (value->getType()->isPointerTy()) return code.CreatePtrToInt(value, word);
  if (value->getType()->isIntegerTy()) return code.CreateSExtOrTrunc(value, word);
  if (!value->getType()->isFloatingPointTy())
    throw error("it gives printf an argument that is neither a number nor a pointer");
  return code.CreateBitCast(code.CreateFPCast(value, code.getDoubleTy()), word);
}

void write_report(llvm::IRBuilder<>& code, abi::report_kind kind, llvm::Value* format,
                  llvm::ArrayRef<llvm::Value*> arguments) {
  if (arguments.size() > abi::max_report_arguments)
    throw error("it gives printf ", arguments.size(), " arguments; the limit is ",
                abi::max_report_arguments);
  llvm::Function& body = *code.GetInsertBlock()->getParent();
  llvm::Type* word = code.getInt64Ty();
  auto* words = new llvm::AllocaInst(llvm::ArrayType::get(word, arguments.size() + 1), 0, "words",
                                     body.front().begin());
  std::uint64_t pointers = 0;
  for (const auto [index, argument] : llvm::enumerate(arguments)) {
    code.CreateStore(as_word(code, argument), code.CreateConstGEP1_64(word, words, index));
    pointers |= std::uint64_t{argument->getType()->isPointerTy()} << index;
  }
  const auto report = body.getParent()->getOrInsertFunction(
      "__falx_report", code.getVoidTy(), code.getInt8Ty(), code.getPtrTy(), code.getPtrTy(),
      code.getInt32Ty(), word);
  code.CreateCall(report, {code.getInt8(static_cast<std::uint8_t>(kind)), format, words,
                           code.getInt32(arguments.size()), code.getInt64(pointers)});
}

void lower_printf(llvm::CallInst& site) {
  llvm::IRBuilder<> code(&site);
  const values arguments(llvm::drop_begin(site.args()));
  write_report(code, abi::report_kind::print, site.getArgOperand(0), arguments);
  site.replaceAllUsesWith(llvm::Constant::getNullValue(site.getType()));
  site.eraseFromParent();
}

/// The block that every failing work-item goes to.
class failure_block {
public:
  explicit failure_block(kernel& subject) {
    llvm::LLVMContext& context = subject.module.getContext();
    block_ = llvm::BasicBlock::Create(context, "failed", subject.body);
    llvm::IRBuilder<> code(block_);
    llvm::Type* text = code.getPtrTy();
    llvm::Type* line = code.getInt32Ty();
    for (llvm::Type* type : {text, text, text, line, text})
      inputs_.push_back(code.CreatePHI(type, 0));

    // A looped kernel's ids are not those of the user's range.
    const image::kind kind = subject.kind;
    const bool has_ids = kind == image::kind::range || kind == image::kind::nd_range;
    const unsigned dimensions = has_ids ? subject.image.dimensions : 0;
    values arguments{code.CreateGlobalString(subject.image.display_name)};
    for (unsigned axis = dimensions; axis-- > 0;)
      arguments.push_back(call(code, builtin::global_id, axis));
    arguments.append(inputs_.begin() + 1, inputs_.end());
    write_report(code, abi::report_kind::failure, inputs_[0], arguments);
    call(code, builtin::end_item);
    code.CreateUnreachable();

    constexpr const char* ids[] = {"", ", work-item %zu", ", work-item (%zu, %zu)",
                                   ", work-item (%zu, %zu, %zu)"};
    const std::string place = concat("kernel %s", ids[dimensions], ": ");
    trap_format_ = code.CreateGlobalString(place + "%s");
    assert_format_ = code.CreateGlobalString(place + "assertion `%s' failed at %s:%u, in %s");
  }

  void redirect(llvm::CallInst& site) {
    values given{site.arg_size() == 1 ? trap_format_ : assert_format_};
    given.append(site.arg_begin(), site.arg_end());
    llvm::BasicBlock* from = site.getParent();
    for (const auto [index, input] : llvm::enumerate(inputs_))
      input->addIncoming(index < given.size() ? given[index]
                                              : llvm::Constant::getNullValue(input->getType()),
                         from);
    llvm::changeToUnreachable(&site);
    from->getTerminator()->eraseFromParent();
    llvm::BranchInst::Create(block_, from);
  }

private:
  llvm::BasicBlock* block_;
  /// The format, and then the arguments of __assert_fail.
  llvm::SmallVector<llvm::PHINode*, 5> inputs_;
  llvm::Value* trap_format_;
  llvm::Value* assert_format_;
};

} // namespace

void lower_reports(kernel& subject) {
  std::vector<llvm::CallInst*> prints;
  std::vector<llvm::WeakVH> failures;
  for (llvm::Instruction& instruction : llvm::instructions(*subject.body)) {
    auto* site = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const llvm::StringRef name = site ? site->getCalledOperand()->getName() : "";
    if (name == "printf") prints.push_back(site);
    if (name == "__assert_fail" || name == "__falx_trap") failures.emplace_back(site);
  }
  subject.traits.reports = !prints.empty() || !failures.empty();
  for (llvm::CallInst* site : prints) lower_printf(*site);
  if (failures.empty()) return;
  failure_block failed(subject);
  for (llvm::Value* site : failures)
    if (site) failed.redirect(*llvm::cast<llvm::CallInst>(site));
}

} // namespace falx::jit
