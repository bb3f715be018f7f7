// Makes one body of several kernels. Each has its arithmetic settled alone, so it rounds as it does
// by itself. With the pointers at 8 and 16 equal:
//
// Before:  first:   closure[8][i] = 2 * closure[0][i]
//          second:  closure[8][i] = closure[0][i] + 1           ; its closure starts at 16
// After:   closure[8][i] = 2 * closure[0][i]
//          closure[24][i] = closure[8][i] + 1                   ; which LLVM then need not load
#include "jit/core/bitcode.hpp"
#include "jit/core/builtins.hpp"
#include "jit/core/maths.hpp"
#include "jit/core/origins.hpp"
#include "jit/core/passes.hpp"
#include "jit/core/visits.hpp"
#include "support/error.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <set>

namespace falx::jit {
namespace {

class fuser {
public:
  fuser(kernel& whole, std::string_view settling) : whole_(whole), parts_(whole.request.parts) {
    for (const part& each : parts_) link_part(each, settling);
    if (precisions_.size() > 1) throw error("its parts' maths differ in precision");
    whole.approximates_maths = !precisions_.contains(false);

    llvm::LLVMContext& context = whole.module.getContext();
    llvm::IRBuilder<> code(context);
    auto* entry =
        llvm::Function::Create(llvm::FunctionType::get(code.getVoidTy(), code.getPtrTy(), false),
                               llvm::Function::ExternalLinkage, image::entry_symbol, whole.module);
    code.SetInsertPoint(llvm::BasicBlock::Create(context, "", entry));
    llvm::Instruction* end = code.CreateRetVoid();
    whole.body = &make_body(whole.module, whole.image);
    if (whole.kind == image::kind::looped)
      run_parts_in_loops(*end);
    else
      for (const part& each : parts_) run_part(each, *end);
    for (const part& each : parts_) body_of(each).eraseFromParent();
    for (llvm::Instruction& step : llvm::instructions(*whole.body)) {
      // One kernel may read as one type what another wrote as a second.
      step.setMetadata(llvm::LLVMContext::MD_tbaa, nullptr);
      step.setMetadata(llvm::LLVMContext::MD_tbaa_struct, nullptr);
      share_equal_field(step);
    }
  }

private:
  std::string symbol_of(const part& which) const {
    return concat("__falx_part.", &which - parts_.data());
  }
  llvm::Function& body_of(const part& which) const {
    return *whole_.module.getFunction(symbol_of(which));
  }

  void link_part(const part& each, std::string_view settling) {
    const request own{.image = each.image,
                      .libraries = each.libraries,
                      .addresses = each.addresses,
                      .isa = whole_.request.isa,
                      .options = whole_.request.options};
    std::unique_ptr<llvm::Module> module =
        read_module(each.image->bitcode, whole_.module.getContext());
    module->setTargetTriple(whole_.module.getTargetTriple());
    module->setDataLayout(whole_.module.getDataLayout());
    link_program(*module, own);
    kernel alone{.module = *module,
                 .body = &make_body(*module, *each.image),
                 .image = *each.image,
                 .kind = each.image->kind,
                 .request = own,
                 .destination = whole_.destination,
                 .passes = whole_.passes,
                 .model = whole_.model};
    if (alone.kind == image::kind::looped && !expose_visits(alone))
      throw error("its reduction is not over one dimension");
    run(alone, settling);
    if (llvm::any_of(llvm::instructions(*alone.body),
                     [](const llvm::Instruction& step) { return maths_name(step).has_value(); }))
      precisions_.insert(alone.approximates_maths);
    llvm::StripDebugInfo(*module);
    alone.body->setName(symbol_of(each));
    alone.body->setAttributes({});
    if (llvm::Linker::linkModules(whole_.module, std::move(module)))
      throw error("cannot link ", each.image->display_name);
  }

  void run_part(const part& which, llvm::Instruction& before) const {
    llvm::IRBuilder<> code(&before);
    if (which.follows_barrier) call(code, builtin::barrier);
    llvm::Value* closure =
        code.CreateInBoundsPtrAdd(whole_.body->getArg(1), code.getInt64(which.offset));
    llvm::InlineFunctionInfo unused;
    if (!llvm::InlineFunction(*code.CreateCall(&body_of(which), {whole_.body->getArg(0), closure}),
                              unused)
             .isSuccess())
      throw error("cannot inline ", which.image->display_name);
  }

  /// The earlier parts run where the last, a reduction, starts each work-item.
  void run_parts_in_loops(llvm::Instruction& end) const {
    run_part(parts_.back(), end);
    llvm::Function& body = *whole_.body;
    const std::array askers{builtin::global_id, builtin::global_size};
    llvm::SmallPtrSet<llvm::CallInst*, 4> own_calls;
    for (const builtin which : askers) own_calls.insert_range(calls_to(body, which));
    std::vector<llvm::Instruction*> visits;
    for (llvm::Instruction& step : llvm::instructions(body))
      if (is_visit(step)) visits.push_back(&step);

    for (llvm::Instruction* visit : visits) {
      for (const part& each : llvm::drop_end(parts_)) run_part(each, *visit);
      // A visit's operands are the answers on axis 0, and their numbers those on the other axes.
      for (const auto [operand, which] : llvm::enumerate(askers))
        for (llvm::CallInst* site : calls_to(body, which)) {
          if (own_calls.contains(site)) continue;
          llvm::IRBuilder<> code(site);
          site->replaceAllUsesWith(code.CreateSelect(code.CreateIsNull(site->getArgOperand(0)),
                                                     visit->getOperand(operand),
                                                     code.getInt64(operand)));
          site->eraseFromParent();
        }
      visit->replaceAllUsesWith(visit->getOperand(0));
      visit->eraseFromParent();
    }
  }

  void share_equal_field(llvm::Instruction& step) const {
    const auto offset = closure_offset(step, *whole_.body);
    if (!offset) return;
    const std::vector<equal_field>& fields = whole_.request.equal_fields;
    const auto found = std::ranges::find(fields, *offset, &equal_field::offset);
    if (found == fields.end() ||
        step.getDataLayout().getTypeStoreSize(step.getType()) != found->size)
      return;
    auto& load = llvm::cast<llvm::LoadInst>(step);
    llvm::IRBuilder<> code(&load);
    load.setOperand(0,
                    code.CreateInBoundsPtrAdd(whole_.body->getArg(1), code.getInt64(found->twin)));
    load.setAlignment(llvm::commonAlignment(load.getAlign(), found->twin));
  }

  kernel& whole_;
  const std::vector<part>& parts_;
  /// kernel::approximates_maths, of each part that has maths.
  std::set<bool> precisions_;
};

} // namespace

void fuse_parts(kernel& whole, std::string_view settling) { const fuser fused(whole, settling); }

} // namespace falx::jit
