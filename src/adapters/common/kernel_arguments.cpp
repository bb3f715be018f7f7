#include "adapters/common/kernel_arguments.hpp"

#include "adapters/common/failure.hpp"

#include <algorithm>
#include <cstring>

namespace falx::adapter {
namespace {

std::size_t aligned_for(std::size_t offset, std::size_t size, std::size_t most) {
  const std::size_t alignment = std::min(size & -size, most);
  return (offset + alignment - 1) / alignment * alignment;
}

} // namespace

kernel_arguments::slot& kernel_arguments::at(std::uint32_t index) {
  if (index >= max_bytes)
    throw failure(UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX, "no kernel has an argument ",
                  index);
  if (index >= slots_.size()) slots_.resize(index + 1);
  return slots_[index];
}

void kernel_arguments::set_value(std::uint32_t index, const void* value, std::size_t size) {
  if (size == 0 || size > max_bytes)
    throw failure(UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE, "an argument takes 1 to ",
                  max_bytes, " bytes, not ", size);
  slot& argument = at(index);
  const auto* first = static_cast<const std::byte*>(value);
  argument.value.assign(first, first + size);
  argument.local_bytes = 0;
  argument.is_pointer = false;
}

void kernel_arguments::set_pointer(std::uint32_t index, const void* address) {
  set_value(index, static_cast<const void*>(&address), sizeof address);
  slots_[index].is_pointer = true;
}

void kernel_arguments::set_local(std::uint32_t index, std::size_t size) {
  if (size == 0 || size > UINT32_MAX)
    throw failure(UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE, "cannot have ", size,
                  " bytes of local memory");
  at(index) = {std::vector<std::byte>(sizeof(std::uint64_t)), size};
}

packed_arguments kernel_arguments::pack() const {
  constexpr std::size_t widest_vector = 128;
  packed_arguments packed;
  for (const slot& argument : slots_) {
    const std::size_t size = argument.value.size();
    if (size == 0 && may_be_preset) continue;
    if (size == 0)
      throw failure(UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX, "argument ",
                    packed.offsets.size(), " has not been set");
    const std::size_t offset = aligned_for(packed.bytes.size(), size, alignof(std::uint64_t));
    packed.offsets.push_back(offset);
    packed.bytes.resize(offset + size);
    if (argument.local_bytes == 0) {
      std::memcpy(&packed.bytes[offset], argument.value.data(), size);
      continue;
    }
    const std::uint64_t start =
        aligned_for(packed.local_bytes, argument.local_bytes, widest_vector);
    std::memcpy(&packed.bytes[offset], &start, size);
    packed.local_bytes = start + argument.local_bytes;
  }
  if (packed.bytes.size() > max_bytes)
    throw failure(UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE, "the arguments take ",
                  packed.bytes.size(), " bytes, and the limit is ", max_bytes);
  return packed;
}

} // namespace falx::adapter
