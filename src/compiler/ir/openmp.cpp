// Before:  call void @__kmpc_fork_call(ptr @place, i32 1, ptr @region, ptr %sum)
//          %mine = call i32 @__kmpc_single(ptr @place, i32 %thread)
// After:   call void @region(ptr %zero, ptr %zero, ptr %sum)
//          %mine is 1
#include "compiler/ir/openmp.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include <array>
#include <optional>

namespace falx::compiler {
namespace {

/// What a call that does nothing else gives a lone thread. For a void one, any number.
std::optional<int> lone_answer(llvm::StringRef name) {
  return llvm::StringSwitch<std::optional<int>>(name)
      .Cases({"__kmpc_single", "__kmpc_master", "__kmpc_reduce", "__kmpc_reduce_nowait",
              "omp_get_num_threads", "omp_get_max_threads"},
             1)
      .Cases({"__kmpc_global_thread_num", "omp_get_thread_num", "omp_in_parallel"}, 0)
      .Cases({"__kmpc_barrier", "__kmpc_flush", "__kmpc_critical", "__kmpc_critical_with_hint",
              "__kmpc_ordered", "__kmpc_serialized_parallel", "__kmpc_push_num_threads",
              "__kmpc_push_proc_bind", "__kmpc_for_static_fini", "__kmpc_copyprivate"},
             0)
      .Cases({"__kmpc_end_single", "__kmpc_end_master", "__kmpc_end_masked", "__kmpc_end_reduce",
              "__kmpc_end_reduce_nowait", "__kmpc_end_critical", "__kmpc_end_ordered",
              "__kmpc_end_serialized_parallel", "__kmpc_dispatch_deinit"},
             0)
      .StartsWith("__kmpc_dispatch_fini_", 0)
      .Default(std::nullopt);
}

/// The calls are those of LLVM's libomp. Each begins with a source place; most then take the
/// thread's number.
class lone_team {
public:
  explicit lone_team(llvm::Function& function)
      : entry_(function.getEntryBlock()), code_(function.getContext()) {}

  void rewrite(llvm::CallInst& call, llvm::StringRef name) {
    code_.SetInsertPoint(&call);
    llvm::Value* result = nullptr;
    if (const std::optional<int> answer = lone_answer(name))
      result = code_.getInt32(*answer);
    else if (name == "__kmpc_masked")
      result = code_.CreateZExt(code_.CreateIsNull(call.getArgOperand(2)), call.getType());
    else if (name == "__kmpc_fork_call")
      call_region(call);
    else if (name.starts_with("__kmpc_for_static_init_"))
      take_whole_loop(call);
    else if (name.starts_with("__kmpc_dispatch_init_"))
      note_loop(call);
    else if (name.starts_with("__kmpc_dispatch_next_"))
      result = take_noted_loop(call);
    else
      return;
    if (!call.use_empty()) call.replaceAllUsesWith(result);
    call.eraseFromParent();
  }

private:
  llvm::Value* new_variable(llvm::Type* type) {
    return llvm::IRBuilder<>{&entry_, entry_.begin()}.CreateAlloca(type);
  }

  /// (place, count, region, shared...); the region first takes the addresses of two thread numbers.
  void call_region(llvm::CallInst& call) {
    llvm::Value* zero = new_variable(code_.getInt32Ty());
    code_.CreateStore(code_.getInt32(0), zero);
    llvm::SmallVector<llvm::Value*> arguments{zero, zero};
    llvm::append_range(arguments, llvm::drop_begin(call.args(), 3));
    code_.CreateCall(llvm::cast<llvm::Function>(call.getArgOperand(2)), arguments);
  }

  /// (place, thread, schedule, &is_last, &first, &last, &stride, step, chunk)
  void take_whole_loop(llvm::CallInst& call) {
    llvm::Type* index = call.getArgOperand(7)->getType();
    llvm::Value* first = code_.CreateLoad(index, call.getArgOperand(4));
    llvm::Value* last = code_.CreateLoad(index, call.getArgOperand(5));
    code_.CreateStore(code_.getInt32(1), call.getArgOperand(3));
    code_.CreateStore(code_.CreateAdd(code_.CreateSub(last, first), call.getArgOperand(7)),
                      call.getArgOperand(6));
  }

  /// (place, thread, schedule, first, last, step, chunk)
  void note_loop(llvm::CallInst& call) {
    for (const auto [part, variable] : llvm::enumerate(loop_variables()))
      code_.CreateStore(part == 0 ? code_.getInt32(1) : call.getArgOperand(2 + part), variable);
  }

  /// (place, thread, &is_last, &first, &last, &step); gives 1 once, with the whole loop.
  llvm::Value* take_noted_loop(llvm::CallInst& call) {
    llvm::Type* index =
        code_.getIntNTy(call.getCalledFunction()->getName().contains('8') ? 64 : 32);
    const auto& variables = loop_variables();
    llvm::Value* is_left = code_.CreateLoad(code_.getInt32Ty(), variables[0]);
    code_.CreateStore(code_.getInt32(0), variables[0]);
    code_.CreateStore(code_.getInt32(1), call.getArgOperand(2));
    for (unsigned part = 1; part < variables.size(); ++part)
      code_.CreateStore(code_.CreateLoad(index, variables[part]), call.getArgOperand(2 + part));
    return is_left;
  }

  /// Whether the loop is still to run, then its first, last and step. Such loops never nest.
  const std::array<llvm::Value*, 4>& loop_variables() {
    for (llvm::Value*& variable : loop_)
      if (!variable) variable = new_variable(code_.getInt64Ty());
    return loop_;
  }

  llvm::BasicBlock& entry_;
  llvm::IRBuilder<> code_;
  std::array<llvm::Value*, 4> loop_{};
};

} // namespace

void run_openmp_alone(llvm::Function& function) {
  lone_team team{function};
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
    if (callee &&
        (callee->getName().starts_with("__kmpc_") || callee->getName().starts_with("omp_")))
      team.rewrite(*call, callee->getName());
  }
}

} // namespace falx::compiler
