// Before:  call i32 (ptr, ...) @printf(ptr @format, i32 %n)
//          call void @__assert_fail(ptr @condition, ptr @file, i32 12, ptr @function)
// After:   store i64 (sext %n), ptr %words
//          call void @__falx_report(i8 print, ptr @format, ptr %words, i32 1, i64 0)
//          br label %failed             ; one block for all, since the call is long once inlined
//        failed:
//          call void @__falx_report(i8 failure, ...)
//          call void @__falx_end_item()
//
// For the same reason, prints that follow each other fill a table, and one call in a loop writes
// it.
#include "abi/reports.hpp"
#include "jit/core/builtins.hpp"
#include "jit/core/passes.hpp"
#include "support/error.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::jit {
namespace {

using values = llvm::SmallVector<llvm::Value*, 8>;

/// The bits of a float's value as a double, for a device that may have none.
llvm::Value* widened_bits(llvm::IRBuilder<>& code, llvm::Value* real) {
  const auto number = [&](std::uint64_t value) { return code.getInt64(value); };
  llvm::Value* bits = code.CreateZExt(
      code.CreateBitCast(code.CreateFPCast(real, code.getFloatTy()), code.getInt32Ty()),
      code.getInt64Ty());
  llvm::Value* size = code.CreateAnd(bits, 0x7fff'ffff);
  // A subnormal's first bit moves to where a normal number's exponent starts.
  llvm::Value* shift = code.CreateBinaryIntrinsic(
      llvm::Intrinsic::usub_sat,
      code.CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, size, code.getFalse()), number(40));
  llvm::Value* bias =
      code.CreateSelect(code.CreateICmpUGE(size, number(0x7f80'0000)), number(2047 - 255),
                        code.CreateSub(number(1023 - 127), shift));
  llvm::Value* wide =
      code.CreateAdd(code.CreateShl(code.CreateShl(size, shift), 29), code.CreateShl(bias, 52));
  return code.CreateOr(code.CreateSelect(code.CreateIsNull(size), size, wide),
                       code.CreateShl(code.CreateXor(bits, size), 32));
}

llvm::Value* as_word(llvm::IRBuilder<>& code, llvm::Value* value) {
  llvm::Type* word = code.getInt64Ty();
  if (value->getType()->isPointerTy()) return code.CreatePtrToInt(value, word);
  if (value->getType()->isIntegerTy()) return code.CreateSExtOrTrunc(value, word);
  if (!value->getType()->isFloatingPointTy())
    throw error("it gives printf an argument that is neither a number nor a pointer");
  if (auto* promoted = llvm::dyn_cast<llvm::FPExtInst>(value)) value = promoted->getOperand(0);
  if (value->getType()->getScalarSizeInBits() <= 32) return widened_bits(code, value);
  return code.CreateBitCast(code.CreateFPCast(value, code.getDoubleTy()), word);
}

llvm::Value* make_words(llvm::IRBuilder<>& code, std::size_t count) {
  return new llvm::AllocaInst(llvm::ArrayType::get(code.getInt64Ty(), count), 0, "words",
                              code.GetInsertBlock()->getParent()->front().begin());
}

llvm::Value* word_at(llvm::IRBuilder<>& code, llvm::Value* words, std::size_t index) {
  return code.CreateConstGEP1_64(code.getInt64Ty(), words, index);
}

/// Returns a bit for each argument that is a pointer.
llvm::Value* store_arguments(llvm::IRBuilder<>& code, llvm::Value* words,
                             llvm::ArrayRef<llvm::Value*> arguments) {
  if (arguments.size() > abi::max_report_arguments)
    throw error("it gives printf ", arguments.size(), " arguments; the limit is ",
                abi::max_report_arguments);
  std::uint64_t pointers = 0;
  for (const auto [index, argument] : llvm::enumerate(arguments)) {
    code.CreateStore(as_word(code, argument), word_at(code, words, index));
    pointers |= std::uint64_t{argument->getType()->isPointerTy()} << index;
  }
  return code.getInt64(pointers);
}

void call_report(llvm::IRBuilder<>& code, abi::report_kind kind, llvm::Value* format,
                 llvm::Value* words, llvm::Value* count, llvm::Value* pointers) {
  const auto report = code.GetInsertBlock()->getModule()->getOrInsertFunction(
      "__falx_report", code.getVoidTy(), code.getInt8Ty(), code.getPtrTy(), code.getPtrTy(),
      code.getInt32Ty(), code.getInt64Ty());
  code.CreateCall(report,
                  {code.getInt8(static_cast<std::uint8_t>(kind)), format, words, count, pointers});
}

void write_report(llvm::IRBuilder<>& code, abi::report_kind kind, llvm::Value* format,
                  llvm::ArrayRef<llvm::Value*> arguments) {
  llvm::Value* words = make_words(code, arguments.size() + 1);
  call_report(code, kind, format, words, code.getInt32(arguments.size()),
              store_arguments(code, words, arguments));
}

/// Calls of printf in one block, with no write to memory between them.
using print_run = llvm::SmallVector<llvm::CallInst*, 4>;

void write_in_loop(const print_run& sites) {
  // A row holds the format, the count of arguments, which are pointers, and the arguments.
  constexpr std::size_t head = 3;
  std::size_t row_words = 0;
  for (const llvm::CallInst* site : sites)
    row_words = std::max<std::size_t>(row_words, head + site->arg_size());
  llvm::IRBuilder<> code(sites.back());
  llvm::Value* table = make_words(code, sites.size() * row_words);
  for (const auto [index, site] : llvm::enumerate(sites)) {
    llvm::Value* row = word_at(code, table, index * row_words);
    const values arguments(llvm::drop_begin(site->args()));
    code.CreateStore(site->getArgOperand(0), row);
    code.CreateStore(code.getInt32(arguments.size()), word_at(code, row, 1));
    llvm::Value* pointers = store_arguments(code, word_at(code, row, head), arguments);
    code.CreateStore(pointers, word_at(code, row, 2));
  }

  const auto [body, index] = llvm::SplitBlockAndInsertSimpleForLoop(code.getInt64(sites.size()),
                                                                    sites.back()->getIterator());
  llvm::LLVMContext& context = code.getContext();
  body->getParent()->getTerminator()->setMetadata(
      llvm::LLVMContext::MD_loop,
      llvm::makePostTransformationMetadata(
          context, nullptr, {},
          {llvm::MDNode::get(context, llvm::MDString::get(context, "llvm.loop.unroll.disable"))}));
  code.SetInsertPoint(body);
  llvm::Value* row =
      code.CreateGEP(code.getInt64Ty(), table, code.CreateMul(index, code.getInt64(row_words)));
  llvm::Value* format = code.CreateLoad(code.getPtrTy(), row);
  llvm::Value* count = code.CreateLoad(code.getInt32Ty(), word_at(code, row, 1));
  llvm::Value* pointers = code.CreateLoad(code.getInt64Ty(), word_at(code, row, 2));
  call_report(code, abi::report_kind::print, format, word_at(code, row, head), count, pointers);
}

void lower_prints(const print_run& sites) {
  if (sites.size() == 1) {
    llvm::IRBuilder<> code(sites.front());
    write_report(code, abi::report_kind::print, sites.front()->getArgOperand(0),
                 values(llvm::drop_begin(sites.front()->args())));
  } else {
    write_in_loop(sites);
  }
  for (llvm::CallInst* site : sites) {
    site->replaceAllUsesWith(llvm::Constant::getNullValue(site->getType()));
    site->eraseFromParent();
  }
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
    arguments.append({inputs_[2], inputs_[3], inputs_[4]});
    for (const builtin id : {builtin::global_id, builtin::local_id})
      for (unsigned axis = 0; axis < 3; ++axis)
        arguments.push_back(axis < dimensions &&
                                    (id == builtin::global_id || kind == image::kind::nd_range)
                                ? static_cast<llvm::Value*>(call(code, id, axis))
                                : code.getInt64(0));
    arguments.push_back(inputs_[1]);
    write_report(code, abi::report_kind::failure, inputs_[0], arguments);
    call(code, builtin::end_item);
    code.CreateUnreachable();

    constexpr const char* ids[] = {"", ", work-item %zu", ", work-item (%zu, %zu)",
                                   ", work-item (%zu, %zu, %zu)"};
    const std::string place = concat("kernel %s", ids[dimensions], ": ");
    trap_format_ = code.CreateGlobalString(place + "%s");
    assert_format_ = code.CreateGlobalString(concat(
        place, "assertion `%s' failed at %s:%u, in %s", abi::second_wording,
        "%s:%u: %s: global id: [%zu,%zu,%zu], local id: [%zu,%zu,%zu] Assertion `%s` failed."));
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
  std::vector<print_run> prints;
  bool continues_run = false;
  std::vector<llvm::WeakVH> failures;
  for (llvm::Instruction& instruction : llvm::instructions(*subject.body)) {
    auto* site = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const llvm::StringRef name = site ? site->getCalledOperand()->getName() : "";
    if (name == "printf") {
      if (!std::exchange(continues_run, true)) prints.emplace_back();
      prints.back().push_back(site);
    } else if (instruction.isTerminator() ||
               (instruction.mayWriteToMemory() &&
                !llvm::isa<llvm::NoAliasScopeDeclInst>(instruction))) {
      continues_run = false;
    }
    if (name == "__assert_fail" || name == "__falx_trap") failures.emplace_back(site);
  }
  subject.traits.reports = !prints.empty() || !failures.empty();
  for (const print_run& sites : prints) lower_prints(sites);
  if (failures.empty()) return;
  failure_block failed(subject);
  for (llvm::Value* site : failures)
    if (site) failed.redirect(*llvm::cast<llvm::CallInst>(site));
}

} // namespace falx::jit
