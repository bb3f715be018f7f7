#include "compiler/ir/check.hpp"

#include "abi/launch.hpp"
#include "compiler/ir/call_chain.hpp"
#include "compiler/ir/group_variables.hpp"
#include "compiler/ir/library.hpp"
#include "compiler/ir/outline.hpp"
#include "support/text.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <set>

namespace falx::compiler {
namespace {

/// What a kernel cannot do, as the rest of a sentence. Empty means nothing.
using fault = std::string;

/// Whether the instruction's value or an operand has a type, or elements, that `matches`.
template <class Predicate> bool touches(const llvm::Instruction& instruction, Predicate matches) {
  const auto has_it = [&](const llvm::Value* value) {
    return matches(*value->getType()->getScalarType());
  };
  return has_it(&instruction) || llvm::any_of(instruction.operand_values(), has_it);
}

bool starts_with_any(llvm::StringRef name, std::initializer_list<llvm::StringRef> prefixes) {
  return llvm::any_of(prefixes, [&](llvm::StringRef prefix) { return name.starts_with(prefix); });
}

fault fault_of_alignment(std::string_view what, std::uint64_t alignment) {
  if (alignment <= abi::greatest_alignment) return {};
  return concat("use ", what, " aligned to ", alignment, " bytes; the limit is ",
                abi::greatest_alignment);
}

fault fault_of_intrinsic(const llvm::Function& intrinsic) {
  const llvm::StringRef name = intrinsic.getName();
  if (name.starts_with("llvm.va_")) return "call a function with a variable argument list";
  if (name.starts_with("llvm.coro.")) return "be or call a coroutine";
  if (intrinsic.isTargetIntrinsic() ||
      starts_with_any(name, {"llvm.returnaddress", "llvm.frameaddress", "llvm.read", "llvm.eh.",
                             "llvm.write_register", "llvm.get.", "llvm.set.", "llvm.thread.pointer",
                             "llvm.clear_cache"}))
    return concat("use the host processor's intrinsic '", name.str(), "'");
  return {};
}

fault fault_of_undefined(const llvm::Function& callee) {
  const llvm::StringRef name = callee.getName();
  if (name == "__cxa_allocate_exception" || name == "__cxa_rethrow") return "throw an exception";
  if (name == virtual_function_placeholder) return "call a virtual function";
  if (name.starts_with("__kmpc_")) return concat("use this OpenMP construct ('", name.str(), "')");
  if (name == "__dynamic_cast") return "use run-time type information";
  if (name.starts_with("__cxa_guard_") || name == "__cxa_atexit")
    return "use a static variable that is initialised at run time";
  if (starts_with_any(name, {"_Znw", "_Zna", "_Zdl", "_Zda"}) ||
      llvm::is_contained({"malloc", "calloc", "realloc", "aligned_alloc", "free"}, name))
    return concat("allocate or free memory ('", readable_name(callee), "')");
  return concat("call '", readable_name(callee),
                "', which is neither defined in this file nor declared SYCL_EXTERNAL");
}

bool is_native(const llvm::CallBase& call) {
  return call.isInlineAsm() || call.getCalledOperand()->getName().starts_with("llvm.nvvm.");
}

class checker {
public:
  using handler = llvm::function_ref<void(const llvm::Instruction&, const fault&)>;

  checker(const device_code& code, handler found) : code_(code), found_(found) {}

  void check(llvm::Function& function) {
    is_active_[&function] = true;
    for (llvm::Instruction& instruction : llvm::instructions(function))
      if (const fault what = fault_of(instruction); !what.empty()) found_(instruction, what);
    is_active_[&function] = false;
  }

private:
  fault fault_of(llvm::Instruction& instruction) {
    if (touches(instruction,
                [](llvm::Type& type) { return type.isX86_FP80Ty() || type.isFP128Ty(); }))
      return "use 'long double' or '__float128', which devices lack";
    if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
      if (!variable->isStaticAlloca()) return "use an array whose size is known only at run time";
      if (hides_group_variable(*variable->getAllocatedType()))
        return "have a work_group_static as a member; declare it as a variable of its own";
      return fault_of_alignment("a variable", variable->getAlign().value());
    }
    if (llvm::isa<llvm::IndirectBrInst>(instruction)) return "use a computed goto";
    if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
      if (fault what = fault_of_call(*call); !what.empty()) return what;
    return fault_of_variables(instruction);
  }

  fault fault_of_call(llvm::CallBase& call) {
    if (code_.may_hold_ptx && is_native(call)) return {};
    if (call.isInlineAsm()) return "use the host's inline assembly";
    auto* callee = llvm::dyn_cast<llvm::Function>(call.getCalledOperand());
    if (!callee) return "call a virtual function, or call through a function pointer";
    if (callee->isIntrinsic()) return fault_of_intrinsic(*callee);
    if (callee->getName() == "__falx_local_allocate")
      if (const auto* alignment = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(1)))
        return fault_of_alignment("local memory", alignment->getZExtValue());
    if (callee->isDeclaration() && !code_.imports.contains(callee->getName()) &&
        !is_in_device_library(callee->getName()))
      return fault_of_undefined(*callee);
    if (callee->getFunctionType() != call.getFunctionType())
      return concat("call '", readable_name(*callee), "' through a pointer of another type");
    if (callee->isDeclaration()) return {};

    const auto state = is_active_.find(callee);
    if (state == is_active_.end())
      check(*callee);
    else if (state->second)
      return concat("use recursion ('", readable_name(*callee), "' calls itself)");
    return {};
  }

  fault fault_of_variables(llvm::User& user) {
    fault first;
    each_global_operand(user, [&](llvm::GlobalValue& value) {
      auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&value);
      if (variable && first.empty()) first = fault_of_variable(*variable);
    });
    return first;
  }

  fault fault_of_variable(llvm::GlobalVariable& variable) {
    if (fault what = fault_of_alignment("a constant", variable.getAlign().valueOrOne().value());
        variable.isConstant() && !what.empty())
      return what;
    if (variable.hasInitializer())
      return seen_constants_.insert(&variable).second ? fault_of_variables(variable) : fault{};
    if (code_.imports.contains(variable.getName())) return {};
    if (variable.getName().starts_with("_ZTI")) return "use run-time type information";
    if (variable.getName().starts_with("_ZGV"))
      return "use a static variable that is initialised at run time";
    const std::string name = concat("'", readable_name(variable), "'");
    if (variable.isThreadLocal()) return concat("use the thread-local variable ", name);
    if (variable.isConstant()) return concat("use ", name, ", whose value is in another file");
    return concat("use the global variable ", name,
                  ", which is mutable or is initialised at run time; capture a copy of it");
  }

  const device_code& code_;
  handler found_;
  /// Holds every function seen so far; true while its calls are being followed.
  llvm::DenseMap<llvm::Function*, bool> is_active_;
  llvm::SmallPtrSet<llvm::GlobalVariable*, 8> seen_constants_;
};

bool is_atomic_64(const llvm::Instruction& instruction) {
  if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    const llvm::StringRef name = call->getCalledOperand()->getName();
    return name.starts_with("__falx_atomic_") && name.ends_with("_64");
  }
  return instruction.isAtomic() &&
         touches(instruction, [](llvm::Type& type) { return type.getScalarSizeInBits() == 64; });
}

} // namespace

bool is_fit_for_devices(const device_code& code) {
  bool fit = true;
  const auto found = [&](const llvm::Instruction&, const fault&) { fit = false; };
  checker{code, found}.check(*code.root);
  return fit;
}

bool report_misfits(const device_code& code, std::string_view display_name) {
  const call_tree calls{*code.root};
  // One mistake often shows in many instructions.
  std::set<fault> reported;
  const auto found = [&](const llvm::Instruction& instruction, const fault& what) {
    if (!reported.insert(what).second) return;
    calls.blame(instruction, severity::error, "a kernel cannot " + what);
    report(instruction.getContext(), severity::note, {},
           concat("in the device code of '", display_name, "'"));
  };
  checker{code, found}.check(*code.root);
  return reported.empty();
}

std::uint32_t features_of(const llvm::Instruction& instruction) {
  std::uint32_t features = 0;
  if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    if (writes_reports(call->getCalledOperand()->getName())) return image::uses_reports;
    if (is_native(*call)) features |= image::uses_native_code;
  }
  if (touches(instruction, [](llvm::Type& type) { return type.isHalfTy(); }))
    features |= image::uses_fp16;
  // C promotes printf's floats to double, which is not the kernel's doing.
  const bool is_promotion = llvm::isa<llvm::FPExtInst>(instruction) &&
                            llvm::all_of(instruction.users(), [](const llvm::User* user) {
                              const auto* call = llvm::dyn_cast<llvm::CallInst>(user);
                              return call && writes_reports(call->getCalledOperand()->getName());
                            });
  if (!is_promotion && touches(instruction, [](llvm::Type& type) { return type.isDoubleTy(); }))
    features |= image::uses_fp64;
  if (is_atomic_64(instruction)) features |= image::uses_atomic64;
  return features;
}

} // namespace falx::compiler
