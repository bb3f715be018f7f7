// Before:  call ptr @__memcpy_chk(ptr %to, ptr %from, i64 %size, i64 %room)
//          call float @sqrtf(float %x)
//          call void @std::__throw_out_of_range_fmt(...)
// After:   call void @llvm.memcpy(ptr %to, ptr %from, i64 %size, i1 false)
//          call float @llvm.sqrt.f32(float %x)
//          call void @__falx_trap(ptr @"std::__throw_out_of_range_fmt was called")
#include "compiler/ir/library.hpp"

#include "compiler/ir/call_chain.hpp"
#include "compiler/ir/host.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

#include <algorithm>
#include <span>
#include <string_view>

namespace falx::compiler {
namespace {

using name_list = std::span<const std::string_view>;
namespace intrinsic = llvm::Intrinsic;

// Each maths function stands for its float version too.
constexpr std::string_view pure_maths[] = {
    "acos",  "acosh",  "asin",  "asinh",  "atan",      "atan2",   "atanh",     "cbrt",    "cos",
    "cosh",  "erf",    "erfc",  "exp",    "exp10",     "exp2",    "expm1",     "fdim",    "fmod",
    "hypot", "ilogb",  "ldexp", "lgamma", "llrint",    "llround", "log",       "log10",   "log1p",
    "log2",  "logb",   "lrint", "lround", "nextafter", "pow",     "remainder", "scalbln", "scalbn",
    "sin",   "sinh",   "tan",   "tanh",   "tgamma",    "cabs",    "cacos",     "cacosh",  "carg",
    "casin", "casinh", "catan", "catanh", "ccos",      "ccosh",   "cexp",      "clog",    "cpow",
    "cproj", "csin",   "csinh", "csqrt",  "ctan",      "ctanh",   "j0",        "j1",      "y0",
    "y1",    "nan"};
constexpr std::string_view maths_with_pointers[] = {"frexp",  "modf",     "remquo",
                                                    "sincos", "lgamma_r", "lgammaf_r"};
constexpr std::string_view complex_arithmetic[] = {"__mulsc3", "__muldc3", "__divsc3", "__divdc3"};
constexpr std::string_view string_functions[] = {"bcmp",   "memchr", "memcmp",
                                                 "strcmp", "strlen", "strncmp"};
constexpr std::string_view reporting_functions[] = {"printf", "__assert_fail", "__falx_trap"};

/// Those that every device computes exactly.
constexpr std::pair<std::string_view, intrinsic::ID> exact_maths[] = {
    {"ceil", intrinsic::ceil},   {"copysign", intrinsic::copysign},
    {"fabs", intrinsic::fabs},   {"floor", intrinsic::floor},
    {"fma", intrinsic::fma},     {"fmax", intrinsic::maxnum},
    {"fmin", intrinsic::minnum}, {"nearbyint", intrinsic::nearbyint},
    {"rint", intrinsic::rint},   {"round", intrinsic::round},
    {"sqrt", intrinsic::sqrt},   {"trunc", intrinsic::trunc}};

bool is_version_of(std::string_view name, std::string_view maths) {
  return name == maths || (name.ends_with('f') && name.substr(0, name.size() - 1) == maths);
}

bool lists(name_list list, std::string_view name) {
  return std::ranges::find(list, name) != list.end();
}

bool lists_maths(name_list list, std::string_view name) {
  return std::ranges::any_of(list, [&](auto maths) { return is_version_of(name, maths); });
}

bool is_pure(llvm::StringRef name) {
  return lists_maths(pure_maths, name) || lists(complex_arithmetic, name);
}

/// What a call to `name` should give instead, or null.
llvm::Value* substitute(llvm::CallInst& call, llvm::StringRef name) {
  llvm::IRBuilder<> code{&call};
  const llvm::SmallVector<llvm::Value*, 4> arguments{call.args()};
  if (name == "__printf_chk") {
    auto* type = llvm::FunctionType::get(code.getInt32Ty(), code.getPtrTy(), true);
    return code.CreateCall(call.getModule()->getOrInsertFunction("printf", type),
                           llvm::ArrayRef(arguments).drop_front());
  }
  if (name.ends_with("_chk")) name = name.drop_back(4).ltrim('_');
  if (arguments.size() >= 3 && (name == "memcpy" || name == "memmove" || name == "memset")) {
    if (name == "memcpy")
      code.CreateMemCpy(arguments[0], {}, arguments[1], {}, arguments[2]);
    else if (name == "memmove")
      code.CreateMemMove(arguments[0], {}, arguments[1], {}, arguments[2]);
    else
      code.CreateMemSet(arguments[0], code.CreateTrunc(arguments[1], code.getInt8Ty()),
                        arguments[2], {});
    return arguments[0];
  }
  if (call.getType()->isIntegerTy() && (name == "abs" || name == "labs" || name == "llabs"))
    return code.CreateBinaryIntrinsic(intrinsic::abs, arguments[0], code.getFalse());
  if (arguments.size() == 2 && arguments[0]->getType()->isIntegerTy() &&
      (call.getType()->isIntegerTy(64) || call.getType()->isStructTy()) &&
      (name == "div" || name == "ldiv" || name == "lldiv")) {
    llvm::Value* quotient = code.CreateSDiv(arguments[0], arguments[1]);
    llvm::Value* rest = code.CreateSRem(arguments[0], arguments[1]);
    // Two ints come back in one register.
    if (llvm::Type* both = call.getType(); both->isIntegerTy(64))
      return code.CreateOr(code.CreateZExt(quotient, both),
                           code.CreateShl(code.CreateZExt(rest, both), 32));
    llvm::Value* pair = code.CreateInsertValue(llvm::PoisonValue::get(call.getType()), quotient, 0);
    return code.CreateInsertValue(pair, rest, 1);
  }
  if (call.getType()->isFloatingPointTy())
    for (const auto& [maths, id] : exact_maths)
      if (is_version_of(name, maths))
        return code.CreateIntrinsic(id, call.getType(), arguments, &call);
  return nullptr;
}

bool stops_the_program(llvm::StringRef name) {
  // The mangled names in std begin _ZSt and the length of the name.
  const bool throw_helper =
      name.starts_with("_ZSt") && name.drop_front(4).ltrim("0123456789").starts_with("__throw_");
  return throw_helper || name == "_ZSt9terminatev" || name == "abort" || name == "llvm.trap" ||
         name == "llvm.debugtrap";
}

void call_before(llvm::CallInst& place, llvm::StringRef name,
                 llvm::ArrayRef<llvm::Value*> arguments) {
  llvm::IRBuilder<> code{&place};
  llvm::SmallVector<llvm::Type*, 4> types;
  for (const llvm::Value* argument : arguments) types.push_back(argument->getType());
  llvm::FunctionCallee callee = place.getModule()->getOrInsertFunction(
      name, llvm::FunctionType::get(code.getVoidTy(), types, false));
  auto* function = llvm::cast<llvm::Function>(callee.getCallee());
  function->setDoesNotReturn();
  function->setDoesNotThrow();
  code.CreateCall(callee, arguments);
}

/// If `call` begins a throw or ends the program, cuts its block short with a report.
bool end_with_report(llvm::CallInst& call, const llvm::Function& callee) {
  const llvm::StringRef name = callee.getName();
  const auto trap = [&](const std::string& message) {
    call_before(call, "__falx_trap", make_string(*call.getModule(), message));
  };
  llvm::Instruction* first_dead = &call;
  if (name == "__cxa_allocate_exception" || name == "__cxa_rethrow") {
    // The user's own throw stays for the check to find, without the building of its exception.
    if (is_library_code(call))
      trap(readable_name(*call.getFunction()) + " threw an exception");
    else
      first_dead = call.getNextNode();
  } else if (name == "_ZSt21__glibcxx_assert_failPKciS0_S0_") {
    call_before(call, "__assert_fail",
                {call.getArgOperand(3), call.getArgOperand(0), call.getArgOperand(1),
                 call.getArgOperand(2)});
  } else if (stops_the_program(name)) {
    trap((callee.isIntrinsic() ? "__builtin_trap" : readable_name(callee)) + " was called");
  } else {
    return false;
  }
  llvm::changeToUnreachable(first_dead);
  return true;
}

} // namespace

bool is_builtin(llvm::StringRef name) {
  constexpr std::string_view host_functions[] = {"__falx_register_images",
                                                 "__falx_unregister_images",
                                                 "__falx_describe_kernel", "__falx_kernel_name"};
  return name.starts_with("__falx_") && !lists(host_functions, name);
}

bool is_in_device_library(llvm::StringRef name) {
  return is_builtin(name) || is_pure(name) || lists_maths(maths_with_pointers, name) ||
         lists(string_functions, name) || writes_reports(name);
}

bool writes_reports(llvm::StringRef name) { return lists(reporting_functions, name); }

void bind_library_calls(llvm::Function& function) {
  bool cut = false;
  for (llvm::BasicBlock& block : function) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(block)) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      const llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
      if (!callee) continue;
      if (end_with_report(*call, *callee)) {
        cut = true;
        break;
      }
      if (callee->getName().starts_with("_Z")) continue;
      if (llvm::Value* value = substitute(*call, callee->getName())) {
        call->replaceAllUsesWith(value);
        call->eraseFromParent();
      }
    }
  }
  if (cut) llvm::removeUnreachableBlocks(function);
}

void describe_library_function(llvm::Function& function) {
  if (is_pure(function.getName()))
    function.setMemoryEffects(llvm::MemoryEffects::none());
  else if (lists_maths(maths_with_pointers, function.getName()))
    function.setMemoryEffects(llvm::MemoryEffects::argMemOnly(llvm::ModRefInfo::Mod));
  else
    return;
  function.setWillReturn();
}

} // namespace falx::compiler
