// With 60000 bytes of a group's variables, where a kernel may declare 48 KiB:
//
// Before:  %variables = call ptr @__falx_static_local_base()
//          %accessors = call ptr @__falx_local_base()
// After:   %variables = call ptr @__falx_local_base()
//          %accessors = getelementptr i8, ptr (call ptr @__falx_local_base()), i64 60032
#include "jit/gpu/memory_limits.hpp"

#include "abi/launch.hpp"
#include "jit/core/builtins.hpp"
#include "jit/gpu/coarsen/coarsen.hpp"
#include "support/error.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include <numeric>

namespace falx::jit::gpu {
namespace {

std::vector<std::uint64_t> private_sizes(const kernel& subject) {
  std::vector<std::uint64_t> sizes;
  for (const llvm::Instruction& instruction : llvm::instructions(*subject.body))
    if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
      if (const auto size = variable->getAllocationSize(variable->getDataLayout()))
        sizes.push_back(*size);
  return sizes;
}

} // namespace

void move_group_variables(kernel& subject) {
  if (declared_local_bytes(subject) <= subject.model.gpu->declared_local_bytes ||
      subject.traits.groups_per_block > 1)
    return;
  const std::uint32_t offset = coarsen::local_stride(subject.traits.static_local_bytes);
  replace_calls(*subject.body, builtin::local_base, [&](auto& code, llvm::CallInst&) {
    return code.CreateInBoundsPtrAdd(call(code, builtin::local_base), code.getInt64(offset));
  });
  replace_calls(*subject.body, builtin::static_local_base,
                [](auto& code, llvm::CallInst&) { return call(code, builtin::local_base); });
  subject.traits.launch_flags |= abi::variables_in_launch_memory;
}

std::uint32_t declared_local_bytes(const kernel& subject) {
  if ((subject.traits.launch_flags & abi::variables_in_launch_memory) != 0) return 0;
  const std::uint32_t bytes = subject.traits.static_local_bytes;
  return bytes + (subject.traits.groups_per_block - 1) * coarsen::local_stride(bytes);
}

// Variables may share their place, so only the code generator knows whether all of them fit.
void check_private_memory(kernel& subject) {
  const std::uint64_t limit = subject.model.gpu->private_bytes;
  for (const std::uint64_t size : private_sizes(subject))
    if (size > limit)
      throw error("it has a variable of ", size, " bytes, and a work-item's private memory holds ",
                  limit, ". Put large data in USM or a buffer.");
}

std::uint64_t private_bytes(const kernel& subject) {
  const std::vector<std::uint64_t> sizes = private_sizes(subject);
  return std::reduce(sizes.begin(), sizes.end());
}

} // namespace falx::jit::gpu
