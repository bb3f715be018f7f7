#include "adapters/cpu/pool/kernel_memory.hpp"

#include "abi/cpu_kernel.hpp"
#include "adapters/cpu/memory.hpp"

#include <sys/mman.h>
#include <ucontext.h>

#include <bit>

namespace falx::cpu {
namespace {

/// Beyond any address space, and far from overflow.
constexpr std::size_t impossible_bytes = std::size_t{1} << 56;
/// For the libraries that a kernel calls, and for signal handlers.
constexpr std::size_t spare_stack_bytes = 1 << 20;

} // namespace

void* workspace::reserve(std::size_t bytes, std::size_t aligned_at) noexcept {
  if (bytes >= impossible_bytes) return nullptr;
  static_assert(abi::workspace_margin % page_bytes == 0);
  const std::size_t skipped = abi::workspace_margin + -aligned_at % page_bytes;
  if (const std::size_t needed = skipped + bytes + abi::workspace_margin; needed > bytes_) {
    const std::size_t rounded = std::bit_ceil(needed);
    block_.reset(static_cast<std::byte*>(std::aligned_alloc(page_bytes, rounded)));
    bytes_ = block_ ? rounded : 0;
  }
  return block_ ? block_.get() + skipped : nullptr;
}

side_stack::~side_stack() {
  if (mapping_) munmap(mapping_, bytes_);
}

bool side_stack::grow(std::size_t bytes) noexcept {
  void* const larger =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (larger == MAP_FAILED) return false;
  mprotect(larger, abi::stack_probe_bytes, PROT_NONE);
  if (mapping_) munmap(mapping_, bytes_);
  mapping_ = larger;
  bytes_ = bytes;
  return true;
}

bool side_stack::run(std::size_t frame_bytes, void (*work)(const void*),
                     const void* data) noexcept {
  if (frame_bytes >= impossible_bytes) return false;
  const std::size_t needed = frame_bytes / page_bytes * page_bytes + spare_stack_bytes;
  if (needed > bytes_ && !grow(needed)) return false;

  ucontext_t caller;
  ucontext_t callee;
  getcontext(&callee);
  callee.uc_stack = {.ss_sp = mapping_, .ss_size = bytes_};
  callee.uc_link = &caller;
  // glibc passes whole pointers on 64-bit hosts.
  makecontext(&callee, reinterpret_cast<void (*)()>(work), 1, data);
  return swapcontext(&caller, &callee) == 0;
}

} // namespace falx::cpu
