#include "jit/core/builtins.hpp"
#include "jit/core/maths.hpp"
#include "jit/spirv/writer.hpp"
#include "support/error.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Intrinsics.h>
#include <spirv/unified1/OpenCL.std.h>

namespace falx::jit::spirv {
namespace {

namespace library = OpenCLLIB;
using library_function = std::optional<library::Entrypoints>;

library_function maths_function(llvm::StringRef name) {
  // clang-format off
  return llvm::StringSwitch<library_function>(name)
      .Case("acos", library::Acos).Case("acosh", library::Acosh).Case("asin", library::Asin)
      .Case("asinh", library::Asinh).Case("atan", library::Atan).Case("atan2", library::Atan2)
      .Case("atanh", library::Atanh).Case("cbrt", library::Cbrt).Case("cos", library::Cos)
      .Case("cosh", library::Cosh).Case("erf", library::Erf).Case("erfc", library::Erfc)
      .Case("exp", library::Exp).Case("exp10", library::Exp10).Case("exp2", library::Exp2)
      .Case("expm1", library::Expm1).Case("fmod", library::Fmod).Case("hypot", library::Hypot)
      .Case("lgamma", library::Lgamma).Case("log", library::Log).Case("log10", library::Log10)
      .Case("log1p", library::Log1p).Case("log2", library::Log2).Case("pow", library::Pow)
      .Case("remainder", library::Remainder).Case("rsqrt", library::Rsqrt)
      .Case("sin", library::Sin).Case("sinh", library::Sinh).Case("tan", library::Tan)
      .Case("tanh", library::Tanh).Case("tgamma", library::Tgamma)
      .Case("native_sin", library::Native_sin).Case("native_cos", library::Native_cos)
      .Case("native_exp2", library::Native_exp2).Case("native_log2", library::Native_log2)
      .Case("native_sqrt", library::Native_sqrt).Case("native_rsqrt", library::Native_rsqrt)
      .Case("native_divide", library::Native_divide)
      .Default(std::nullopt);
  // clang-format on
}

library_function intrinsic_function(llvm::Intrinsic::ID which) {
  namespace id = llvm::Intrinsic;
  switch (which) {
  case id::fma:
  case id::fmuladd: return library::Fma;
  case id::sqrt: return library::Sqrt;
  case id::fabs: return library::Fabs;
  case id::copysign: return library::Copysign;
  case id::floor: return library::Floor;
  case id::ceil: return library::Ceil;
  case id::trunc: return library::Trunc;
  case id::rint:
  case id::nearbyint:
  case id::roundeven: return library::Rint;
  case id::round: return library::Round;
  case id::minnum: return library::Fmin;
  case id::maxnum: return library::Fmax;
  case id::ctpop: return library::Popcount;
  case id::ctlz: return library::Clz;
  case id::cttz: return library::Ctz;
  default: return std::nullopt;
  }
}

} // namespace

word writer::read_input(spv::BuiltIn which, word type) {
  word& variable = inputs_[which];
  if (variable == 0) {
    variable =
        out_.compute(assembler::declarations, spv::OpVariable,
                     out_.pointer_type(spv::StorageClassInput, type), {spv::StorageClassInput});
    out_.add(assembler::decorations, spv::OpDecorate, {variable, spv::DecorationBuiltIn, which});
    out_.add(assembler::decorations, spv::OpDecorate, {variable, spv::DecorationConstant});
  }
  return compute(spv::OpLoad, type, {variable});
}

void writer::write_builtin(const llvm::CallInst& call) {
  const auto index = [&](spv::BuiltIn which) {
    const word triple = read_input(which, out_.type(spv::OpTypeVector, {type_of(call), 3}));
    define(call, spv::OpCompositeExtract, {triple, axis_of(call)});
  };
  const auto barrier = [&](spv::Scope group) {
    perform(spv::OpControlBarrier, {out_.number(group), out_.number(group),
                                    semantics(llvm::AtomicOrdering::AcquireRelease)});
  };
  switch (*builtin_of(call)) {
  case builtin::local_id: return index(spv::BuiltInLocalInvocationId);
  case builtin::group_id: return index(spv::BuiltInWorkgroupId);
  case builtin::group_count: return index(spv::BuiltInNumWorkgroups);
  case builtin::barrier: return barrier(spv::ScopeWorkgroup);
  case builtin::sub_group_barrier: return barrier(spv::ScopeSubgroup);
  case builtin::shuffle_32:
  case builtin::shuffle_64:
    out_.require("SPV_INTEL_subgroups");
    out_.require(spv::CapabilitySubgroupShuffleINTEL);
    return define(call, spv::OpSubgroupShuffleINTEL, ids_of(call.args()));
  case builtin::ballot: {
    // The sum of each voter's own bit.
    out_.require(spv::CapabilityGroups);
    const word type = type_of(call);
    const word lane =
        compute(spv::OpUConvert, type,
                {read_input(spv::BuiltInSubgroupLocalInvocationId, out_.integer_type(32))});
    const word bit = compute(spv::OpShiftLeftLogical, type,
                             {out_.constant(spv::OpConstant, type, {1, 0}), lane});
    const word vote =
        compute(spv::OpSelect, type,
                {id_of(*call.getArgOperand(0)), bit, out_.constant(spv::OpConstantNull, type)});
    return define(call, spv::OpGroupIAdd,
                  {out_.number(spv::ScopeSubgroup), spv::GroupOperationReduce, vote});
  }
  default: refuse(call);
  }
}

void writer::write_call(const llvm::CallInst& call) {
  if (builtin_of(call)) return write_builtin(call);
  library_function function = intrinsic_function(call.getIntrinsicID());
  if (const auto name = maths_name(call)) {
    function = maths_function(*name);
    if (!function) function = maths_function(name->substr(0, name->size() - 1));
    if (!function) throw error("it calls ", *name, ", which OpenCL's library lacks");
  }
  if (!function) refuse(call);
  words operands{maths_, *function};
  // The flag of ctlz and cttz is left out: the library's functions are defined at zero.
  for (const llvm::Value* argument : call.args())
    if (argument->getType() == call.getType()) operands.push_back(id_of(*argument));
  define(call, spv::OpExtInst, operands);
}

} // namespace falx::jit::spirv
