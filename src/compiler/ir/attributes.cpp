#include "compiler/ir/attributes.hpp"

#include "compiler/annotations.hpp"
#include "compiler/ir/call_chain.hpp"
#include "compiler/ir/check.hpp"
#include "compiler/ir/outline.hpp"
#include "support/text.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <sycl/aspect.hpp>

#include <algorithm>

namespace falx::compiler {
namespace {

struct optional_feature {
  image::feature bit;
  sycl::aspect aspect;
  const char* name;
};

constexpr optional_feature optional_features[] = {
    {image::uses_fp16, sycl::aspect::fp16, "fp16"},
    {image::uses_fp64, sycl::aspect::fp64, "fp64"},
    {image::uses_atomic64, sycl::aspect::atomic64, "atomic64"}};

#define FALX_ASPECT(name) sycl::aspect::name,
constexpr sycl::aspect all_aspects[] = {FALX_ASPECTS(FALX_ASPECT)};
#undef FALX_ASPECT

void refuse(llvm::LLVMContext& context, const sycl_attribute& attribute, std::string_view why) {
  report(context, severity::error, attribute.place,
         concat("the attribute '", attribute.name, "' ", why));
}

/// What is wrong with the arguments, or null.
const char* fault_of(const sycl_attribute& attribute) {
  const auto& values = attribute.values;
  if (attribute.name == annotation::device_has)
    return llvm::all_of(values, [](std::uint64_t value) { return value < std::size(all_aspects); })
               ? nullptr
               : "takes only values of sycl::aspect";
  if (attribute.name == annotation::sub_group_size && values.size() != 1) return "takes one size";
  if (values.empty() || values.size() > 3) return "takes one to three sizes";
  if (llvm::is_contained(values, 0U)) return "takes only sizes above zero";
  return nullptr;
}

void warn_of_undeclared_features(llvm::GlobalValue& function, const sycl_attribute& device_has,
                                 const host_facts& facts) {
  const device_code code = outline(function, function.getName(), facts);
  const call_tree calls{*code.root};
  const auto first_use = [&](image::feature bit) -> const llvm::Instruction* {
    for (llvm::Function* reached : calls.functions())
      for (const llvm::Instruction& instruction : llvm::instructions(*reached))
        if ((features_of(instruction) & bit) != 0) return &instruction;
    return nullptr;
  };
  for (const auto& [bit, aspect, name] : optional_features) {
    if (llvm::is_contained(device_has.values, static_cast<std::uint64_t>(aspect))) continue;
    if (const llvm::Instruction* use = first_use(bit))
      calls.blame(*use, severity::warning,
                  concat("this needs sycl::aspect::", name, ", which the sycl::device_has of '",
                         readable_name(function), "' does not list"));
  }
}

/// No device has a size that does not fit, so the launch fails as it should.
std::uint32_t saturated(std::uint64_t size) { return std::min<std::uint64_t>(size, UINT32_MAX); }

void apply(llvm::LLVMContext& context, const sycl_attribute& attribute, image::contents& contents) {
  if (fault_of(attribute)) return;
  const auto& values = attribute.values;
  if (attribute.name == annotation::device_has) {
    contents.required_aspects.assign(values.begin(), values.end());
  } else if (attribute.name == annotation::sub_group_size) {
    contents.required_sub_group_size = saturated(values.front());
  } else {
    auto& sizes = contents.required_local_size;
    sizes.fill(1);
    std::transform(values.rbegin(), values.rend(), sizes.begin(), saturated);
    // SYCL 1.2.1 took three sizes for any kernel, so leading ones may be to spare.
    const bool fits = values.size() >= contents.dimensions &&
                      std::all_of(sizes.begin() + contents.dimensions, sizes.end(),
                                  [](std::uint32_t size) { return size == 1; });
    if (contents.kind == image::kind::nd_range && !fits)
      refuse(
          context, attribute,
          concat("needs ", contents.dimensions, " size(s), one for each dimension of the kernel"));
  }
}

/// Whether the function belongs to SYCL or to std, or to a lambda inside one that does.
bool is_plumbing(const llvm::Function& function) {
  llvm::StringRef name = function.getName();
  if (!name.consume_front("_Z")) return false;
  name = name.ltrim("ZNKRO");
  return name.starts_with("4sycl") || name.starts_with("St");
}

} // namespace

void apply_kernel_attributes(llvm::Function& entry, const host_facts& facts,
                             image::contents& contents) {
  if (facts.attributes.empty()) return;
  llvm::SetVector<llvm::Function*> reached;
  reached.insert(&entry);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    llvm::Function& function = *reached[next];
    for (const sycl_attribute& attribute : facts.attributes.lookup(&function))
      apply(entry.getContext(), attribute, contents);
    if (!is_plumbing(function)) continue;
    for (llvm::Instruction& instruction : llvm::instructions(function))
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
        if (llvm::Function* callee = call->getCalledFunction()) reached.insert(callee);
  }
}

void check_attributes(const host_facts& facts) {
  for (const auto& [function, attributes] : facts.attributes) {
    for (const sycl_attribute& attribute : attributes) {
      const auto first = std::ranges::find(attributes, attribute.name, &sycl_attribute::name);
      if (const char* fault = fault_of(attribute))
        refuse(function->getContext(), attribute, fault);
      else if (first->values != attribute.values)
        refuse(function->getContext(), attribute, "is given twice, with different arguments");
      else if (&*first == &attribute && attribute.name == annotation::device_has)
        warn_of_undeclared_features(*function, attribute, facts);
    }
  }
}

} // namespace falx::compiler
