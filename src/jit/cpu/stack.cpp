// Before:  define @entry(...) { %scratch = alloca [8388608 x i32] ...
// After:   define @entry(...) "probe-stack"="inline-asm" { ...
//
// The adapter reads the size of the finished frame, spills included, and finds a stack that holds
// it. The probes guard any other caller.
#include "abi/cpu_kernel.hpp"
#include "jit/cpu/passes.hpp"
#include "jit/cpu/private_memory.hpp"
#include "support/error.hpp"

namespace falx::jit::cpu {

void limit_private_memory(kernel& subject) {
  constexpr std::uint64_t limit = 1 << 30;
  if (const std::uint64_t bytes = private_bytes(*subject.body); bytes > limit)
    throw error("it needs ", bytes, " bytes of private memory for each work-item, and the CPU has ",
                limit);
}

void probe_stack(kernel& subject) {
  if (private_bytes(*subject.body) < abi::stack_probe_bytes) return;
  subject.body->addFnAttr("probe-stack", "inline-asm");
  subject.body->addFnAttr("stack-probe-size", concat(abi::stack_probe_bytes));
}

} // namespace falx::jit::cpu
