// A CPU program whose frame is larger than any thread's stack.
#include "abi/cpu_kernel.hpp"

#include <iterator>

namespace {

struct deep_closure {
  std::uint32_t* data;
  std::uint32_t addend;
};

void add_through_stack(const falx::abi::launch_block*, const void* bytes, std::uint64_t first,
                       std::uint64_t last, void*) {
  const auto [data, addend] = *static_cast<const deep_closure*>(bytes);
  volatile std::uint32_t own[6 << 20];
  for (std::size_t at = 0; at < std::size(own); at += 512) own[at] = addend;
  for (std::uint64_t item = first; item < last; ++item) data[item] += own[item * 512];
}

} // namespace

extern "C" [[gnu::visibility("default")]] const falx::abi::cpu_kernel deep{
    falx::abi::version, 0, 1, 8, 0, 0, 0, add_through_stack};
