// Before:  call float @sinf(float %x)       call half @llvm.exp.f16(half %h)    frem double %a, %b
// After:   call float @__falx_math_sinf(float %x)
//          fptrunc (call float @__falx_math_expf(fpext %h))
//          call double @__falx_math_fmod(double %a, double %b)
#include "jit/core/maths.hpp"

#include "jit/core/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <numbers>

namespace falx::jit {
namespace {

namespace intrinsic = llvm::Intrinsic;
using scalar_list = llvm::SmallVector<llvm::Value*, 2>;

#define FALX_NAME(name) #name,
constexpr llvm::StringLiteral supplied[] = {FALX_UNARY_MATHS(FALX_NAME)
                                                FALX_BINARY_MATHS(FALX_NAME)};
#undef FALX_NAME

/// The name in maths.hpp of what a program calls `symbol`, or empty.
llvm::StringRef supplied_name(llvm::StringRef symbol) {
  if (symbol == "__falx_rsqrt_f32") return "rsqrtf";
  if (symbol == "__falx_rsqrt_f64") return "rsqrt";
  if (symbol.starts_with("__falx_native_")) return symbol.drop_front(sizeof "__falx_" - 1);
  const bool found = llvm::is_contained(supplied, symbol) ||
                     (symbol.ends_with("f") && llvm::is_contained(supplied, symbol.drop_back()));
  return found ? symbol : "";
}

llvm::Function& declare_maths(llvm::Module& module, llvm::StringRef name,
                              llvm::FunctionType* type) {
  auto& bound = *llvm::cast<llvm::Function>(
      module.getOrInsertFunction((llvm::Twine(maths_prefix) + name).str(), type).getCallee());
  bound.setDoesNotAccessMemory();
  bound.setDoesNotThrow();
  bound.setWillReturn();
  bound.setNoSync();
  return bound;
}

void bind_declaration(llvm::Function& function) {
  const llvm::StringRef name = supplied_name(function.getName());
  if (name.empty()) return;
  function.replaceAllUsesWith(
      &declare_maths(*function.getParent(), name, function.getFunctionType()));
  function.eraseFromParent();
}

/// The C function, for double, that does the instruction's work. Empty if targets do it exactly.
llvm::StringRef c_name_of(const llvm::Instruction& instruction) {
  if (instruction.getOpcode() == llvm::Instruction::FRem) return "fmod";
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  if (!call) return "";
  const llvm::StringRef name = intrinsic::getBaseName(call->getIntrinsicID()).split('.').second;
  if (name == "powi") return "__falx_powi";
  constexpr llvm::StringLiteral in_library[] = {"frexp", "ldexp",  "llrint", "llround",
                                                "lrint", "lround", "modf",   "sincos"};
  return llvm::is_contained(supplied, name) || llvm::is_contained(in_library, name) ? name : "";
}

/// The results of the C function on scalars, in the order of the intrinsic's.
scalar_list call_scalar(llvm::IRBuilder<>& code, llvm::StringRef name, scalar_list arguments) {
  if (name == "sincos")
    return {call_scalar(code, "sin", arguments)[0], call_scalar(code, "cos", arguments)[0]};
  const bool is_double = arguments[0]->getType()->isDoubleTy();
  llvm::Type* real = is_double ? code.getDoubleTy() : code.getFloatTy();
  for (llvm::Value*& argument : arguments)
    argument = argument->getType()->isIntegerTy()
                   ? code.CreateSExtOrTrunc(argument, code.getInt32Ty())
                   : code.CreateFPExt(argument, real);

  llvm::Function& caller = *code.GetInsertBlock()->getParent();
  llvm::Type* second = name == "frexp" ? code.getInt32Ty() : name == "modf" ? real : nullptr;
  if (second) arguments.push_back(new llvm::AllocaInst(second, 0, "", caller.front().begin()));

  llvm::SmallVector<llvm::Type*, 2> types;
  for (const llvm::Value* argument : arguments) types.push_back(argument->getType());
  llvm::Type* result = name.ends_with("rint") || name.ends_with("round") ? code.getInt64Ty() : real;
  scalar_list results{code.CreateCall(
      caller.getParent()->getOrInsertFunction((name + (is_double ? "" : "f")).str(),
                                              llvm::FunctionType::get(result, types, false)),
      arguments)};
  if (second) results.push_back(code.CreateLoad(second, arguments.back()));
  return results;
}

llvm::Value* call_c_function(llvm::Instruction& instruction, llvm::StringRef name) {
  llvm::IRBuilder<> code(&instruction);
  if (llvm::isa<llvm::FPMathOperator>(instruction))
    code.setFastMathFlags(instruction.getFastMathFlags());
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const scalar_list operands(call ? call->args() : instruction.operands());
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(operands[0]->getType());
  llvm::Type* type = instruction.getType();

  scalar_list results;
  for (llvm::Type* part : type->isStructTy() ? type->subtypes() : llvm::ArrayRef(type))
    results.push_back(llvm::PoisonValue::get(part));
  for (unsigned lane = 0; lane < (vector ? vector->getNumElements() : 1); ++lane) {
    scalar_list arguments = operands;
    for (llvm::Value*& argument : arguments)
      if (argument->getType()->isVectorTy()) argument = code.CreateExtractElement(argument, lane);
    const scalar_list scalars = call_scalar(code, name, arguments);
    for (auto [result, scalar] : llvm::zip(results, scalars)) {
      llvm::Type* element = result->getType()->getScalarType();
      llvm::Value* fitted = element->isIntegerTy() ? code.CreateSExtOrTrunc(scalar, element)
                                                   : code.CreateFPCast(scalar, element);
      result = vector ? code.CreateInsertElement(result, fitted, lane) : fitted;
    }
  }
  if (!type->isStructTy()) return results[0];
  return code.CreateInsertValue(code.CreateInsertValue(llvm::PoisonValue::get(type), results[0], 0),
                                results[1], 1);
}

void bind_instruction(llvm::Instruction& instruction) {
  if (const llvm::StringRef name = c_name_of(instruction); !name.empty()) {
    instruction.replaceAllUsesWith(call_c_function(instruction, name));
    instruction.eraseFromParent();
  } else if (auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
    const auto id = call->getIntrinsicID();
    if (id != intrinsic::fmuladd && id != intrinsic::nearbyint) return;
    call->setCalledFunction(intrinsic::getOrInsertDeclaration(
        call->getModule(), id == intrinsic::fmuladd ? intrinsic::fma : intrinsic::rint,
        {call->getType()}));
  }
}

/// x to a constant power, where one correctly rounded operation gives it; else null.
llvm::Value* exact_power(llvm::CallInst& call) {
  const auto* exponent = llvm::dyn_cast<llvm::ConstantFP>(call.getArgOperand(1));
  if (!exponent) return nullptr;
  llvm::IRBuilder<> code(&call);
  llvm::Value* base = call.getArgOperand(0);
  if (exponent->isExactlyValue(1)) return base;
  if (exponent->isExactlyValue(2)) return code.CreateFMulFMF(base, base, &call);
  if (exponent->isExactlyValue(-1))
    return code.CreateFDivFMF(llvm::ConstantFP::get(call.getType(), 1), base, &call);
  return nullptr;
}

} // namespace

std::optional<std::string_view> maths_name(const llvm::Value& value) {
  const auto* site = llvm::dyn_cast<llvm::CallInst>(&value);
  const auto* function = site ? site->getCalledFunction() : llvm::dyn_cast<llvm::Function>(&value);
  if (!function) return std::nullopt;
  llvm::StringRef name = function->getName();
  if (!name.consume_front(maths_prefix)) return std::nullopt;
  return std::string_view(name);
}

llvm::Value* call_maths(llvm::IRBuilderBase& code, std::string_view name,
                        llvm::ArrayRef<llvm::Value*> arguments) {
  llvm::Type* real = arguments.front()->getType();
  auto* type = llvm::FunctionType::get(real, std::vector(arguments.size(), real), false);
  return code.CreateCall(&declare_maths(*code.GetInsertBlock()->getModule(), name, type),
                         arguments);
}

llvm::Value* approximate_maths(llvm::IRBuilderBase& code, std::string_view name, llvm::Value* x) {
  using namespace std::numbers;
  const auto times = [&](llvm::Value* value, double factor) {
    return code.CreateFMul(value, llvm::ConstantFP::get(x->getType(), factor));
  };
  const auto native = [&](const char* function, llvm::Value* value) {
    return call_maths(code, concat("native_", function), {value});
  };
  if (name == "rsqrtf") return native("rsqrt", x);
  if (name == "sinf") return native("sin", x);
  if (name == "cosf") return native("cos", x);
  if (name == "tanf")
    return call_maths(code, "native_divide", {native("sin", x), native("cos", x)});
  if (name == "exp2f") return native("exp2", x);
  if (name == "expf") return native("exp2", times(x, log2e));
  if (name == "exp10f") return native("exp2", times(x, ln10 / ln2));
  if (name == "log2f") return native("log2", x);
  if (name == "logf") return times(native("log2", x), ln2);
  if (name == "log10f") return times(native("log2", x), ln2 / ln10);
  return nullptr;
}

void bind_maths(llvm::Module& module) {
  for (llvm::Function& function : module)
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function)))
      bind_instruction(instruction);
  for (llvm::Function& function : llvm::make_early_inc_range(module))
    if (function.isDeclaration()) bind_declaration(function);
}

void note_relaxed_arithmetic(kernel& subject) {
  subject.traits.relaxed_arithmetic =
      llvm::any_of(llvm::instructions(*subject.body), [](const llvm::Instruction& step) {
        return llvm::isa<llvm::FPMathOperator>(step) && step.getFastMathFlags().any();
      });
}

void simplify_maths(kernel& subject) {
  for (llvm::Instruction& instruction :
       llvm::make_early_inc_range(llvm::instructions(*subject.body))) {
    const auto name = maths_name(instruction);
    if (name != "pow" && name != "powf") continue;
    if (llvm::Value* power = exact_power(llvm::cast<llvm::CallInst>(instruction))) {
      instruction.replaceAllUsesWith(power);
      instruction.eraseFromParent();
    }
  }
}

} // namespace falx::jit
