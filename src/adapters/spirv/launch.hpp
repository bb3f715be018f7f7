// How a launch reaches a driver that compiles SPIR-V. See abi/spirv_kernel.hpp.
#pragma once

#include "abi/spirv_kernel.hpp"
#include "adapters/common/launch_geometry.hpp"
#include "adapters/common/operations.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace falx::adapter::spirv {

inline bool is_module(std::span<const std::uint8_t> binary) {
  constexpr std::array<std::uint8_t, 4> magic{0x03, 0x02, 0x23, 0x07};
  return binary.size() > magic.size() && std::ranges::equal(binary.first(magic.size()), magic);
}

/// For every device of the context.
inline ref<program> program_for_all(context& owner, std::span<const std::uint8_t> il) {
  if (!is_module(il)) throw failure(UR_RESULT_ERROR_INVALID_BINARY, "the program is not SPIR-V");
  std::vector<device*> targets;
  targets.reserve(owner.devices.size());
  for (const auto& member : owner.devices) targets.push_back(member.get());
  return owner.make_program(targets, std::vector(targets.size(), il));
}

/// For a device with sub-groups of these sizes. Its driver's binaries suit those of the same
/// `model`.
inline ur_falx_target_t target_for(std::span<const std::uint32_t> sizes, bool is_cpu,
                                   std::string_view model) {
  ur_falx_target_t described{.isa = UR_FALX_ISA_SPIRV};
  described.driverVersion = static_cast<std::uint32_t>(std::hash<std::string_view>()(model));
  const std::uint32_t size = std::ranges::count(sizes, 16) != 0 ? 16 : sizes.front();
  concat(abi::spirv::arch_prefix, size, is_cpu ? abi::spirv::cpu_suffix : "")
      .copy(described.arch, sizeof described.arch - 1);
  return described;
}

/// Whether the driver must keep every allocation within the kernel's reach.
inline bool accesses_indirectly(std::string_view kernel_name) {
  return !abi::spirv::name_has(kernel_name, abi::spirv::direct_infix);
}

inline extent group_size_of(const launch_operation& operation) {
  const auto [x, y, z] = operation.block->local_size;
  const bool is_flat =
      !operation.standard && operation.code->name.ends_with(abi::spirv::flat_suffix);
  return is_flat ? extent{std::size_t{x} * y * z, 1, 1} : extent{x, y, z};
}

/// Hands each argument, after its index, to one of `kernel`'s methods:
///   value(bytes), pointer(address), local(size), or large_closure(bytes).
/// Local memory is padded if it then takes no more than `room_to_pad`.
template <class Setter>
void set_arguments(const launch_operation& operation, Setter&& kernel,
                   std::size_t room_to_pad = 0) {
  std::uint32_t index = 0;
  if (operation.standard) {
    for (const kernel_arguments::slot& argument : operation.standard->arguments->slots()) {
      if (argument.value.empty()) {
        ++index;
      } else if (argument.is_pointer) {
        const void* address = nullptr;
        std::memcpy(&address, argument.value.data(), sizeof address);
        kernel.pointer(index++, address);
      } else if (argument.local_bytes != 0) {
        kernel.local(index++, argument.local_bytes);
      } else {
        kernel.value(index++, argument.value);
      }
    }
    return;
  }

  std::uint64_t pointers = abi::spirv::number_in(operation.code->name, abi::spirv::pointers_infix);
  const auto set_words = [&](std::span<const std::byte> bytes) {
    for (std::size_t offset = 0; offset < bytes.size(); offset += abi::spirv::word_bytes) {
      std::array<std::byte, abi::spirv::word_bytes> word{};
      std::copy_n(&bytes[offset], std::min(word.size(), bytes.size() - offset), word.begin());
      if ((pointers & 1) != 0)
        kernel.pointer(index++, std::bit_cast<const void*>(word));
      else
        kernel.value(index++, word);
      pointers >>= 1;
    }
  };
  abi::launch_block block = *operation.block;
  const bool pads = block.local_bytes + abi::max_alignment <= room_to_pad;
  if (pads) block.flags |= abi::spirv::local_is_padded;
  kernel.local(index++, std::max(block.local_bytes + (pads ? abi::max_alignment : 0), 1U));
  set_words(std::as_bytes(std::span(&block, 1)));
  if (operation.closure.size() <= abi::spirv::small_closure_bytes)
    set_words(operation.closure);
  else
    kernel.large_closure(index, operation.closure);
}

} // namespace falx::adapter::spirv
