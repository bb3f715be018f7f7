// A CPU program written by hand, so that the adapter is tested without the JIT.
#include "abi/cpu_kernel.hpp"

#include <atomic>
#include <cstring>

namespace {

struct closure {
  std::uint32_t* data;
  std::uint32_t addend;
};

void scale_items(const falx::abi::launch_block*, const void* bytes, std::uint64_t first,
                 std::uint64_t last, void*) {
  const auto [data, addend] = *static_cast<const closure*>(bytes);
  for (std::uint64_t item = first; item < last; ++item) data[item] = data[item] * 3 + addend;
}

void reverse_in_groups(const falx::abi::launch_block* launch, const void* bytes,
                       std::uint64_t first, std::uint64_t last, void* workspace) {
  const std::size_t size = launch->local_size[0];
  auto* const local = static_cast<std::uint32_t*>(workspace);
  for (std::uint64_t group = first; group < last; ++group) {
    std::uint32_t* const own = static_cast<const closure*>(bytes)->data + group * size;
    std::memcpy(local, own, size * sizeof *own);
    for (std::size_t item = 0; item < size; ++item) own[item] = local[size - 1 - item];
  }
}

/// Reports where its closure and its local accessors lie.
void report_addresses(const falx::abi::launch_block*, const void* bytes, std::uint64_t,
                      std::uint64_t, void* workspace) {
  const void** const found = *static_cast<const void** const*>(bytes);
  found[0] = bytes;
  found[1] = static_cast<char*>(workspace) + 384;
}

void poll_until_equal(const falx::abi::launch_block*, const void* bytes, std::uint64_t,
                      std::uint64_t, void*) {
  const auto [data, addend] = *static_cast<const closure*>(bytes);
  while (std::atomic_ref(*data) != addend) {
  }
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {
extern const falx::abi::cpu_kernel scale, reverse, greedy, from_the_future, locate, poll_for_addend;
const falx::abi::cpu_kernel scale{falx::abi::version, 0, 8, 8, 4, 0, 0, scale_items};
const falx::abi::cpu_kernel reverse{falx::abi::version, 1, 8, 8, 0, 0, 0, reverse_in_groups};
const falx::abi::cpu_kernel greedy{falx::abi::version, 1, 1, 8, 0, 0, 1ULL << 56,
                                   reverse_in_groups};
const falx::abi::cpu_kernel from_the_future{falx::abi::version + 1, 0, 8, 8, 4, 0, 0, scale_items};
const falx::abi::cpu_kernel locate{falx::abi::version, 0, 1, 8, 0, 300, 0, report_addresses};
const falx::abi::cpu_kernel poll_for_addend{falx::abi::version, 0, 1, 8, 0, 0, 0, poll_until_equal};
std::uint32_t counter = 7;
}
