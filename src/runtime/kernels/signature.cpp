#include "runtime/kernels/signature.hpp"

#include <algorithm>
#include <cstring>

namespace falx::runtime {
namespace {

/// The widest access of a GPU's thread. CPUs gain nothing from more.
constexpr std::uint16_t useful_alignment = 16;

struct home {
  std::uintptr_t start = 0;
  /// Null unless it is a device's own memory.
  const device_impl* device = nullptr;
};

/// The one allocation that a pointer can be meant for, or zeros if there is none or it is in doubt.
/// An array that is indexed from a lower bound has its pointer before its start.
home find_home(const allocation_table& table, std::uintptr_t address) {
  const auto [own, next] = table.around(reinterpret_cast<void*>(address));
  if (!own || address - own->start >= own->bytes) return {};
  // Lower bounds in several dimensions shift a pointer by whole rows or planes.
  if (next &&
      next->start - address <= std::max(pointer_reach, address == own->start ? 0 : next->bytes / 8))
    return {};
  const auto previous = table.around(reinterpret_cast<void*>(own->start - 1)).before;
  if (previous && address - previous->start <= previous->bytes + pointer_reach) return {};
  return {own->start,
          own->entry.kind == sycl::usm::alloc::device ? own->entry.device.get() : nullptr};
}

/// Remembering the answers spares launches the table's lock.
home home_of(context_impl& context, std::uintptr_t address) {
  struct answer {
    std::uint64_t context;
    std::uint64_t generation;
    std::uintptr_t address;
    home found;
  };
  constexpr unsigned index_bits = 6;
  thread_local std::array<answer, 1 << index_bits> recent;
  const allocation_table& table = context.allocations();
  const std::uint64_t generation = table.generation();
  answer& entry = recent[address * 0x9e37'79b9'7f4a'7c15 >> (64 - index_bits)];
  if (entry.address != address || entry.generation != generation ||
      entry.context != context.serial())
    entry = {context.serial(), generation, address, find_home(table, address)};
  return entry.found;
}

template <class T> T read(const std::byte* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

} // namespace

bool conditions::allow(const std::byte* closure, const range_size& size) const {
  return (global_size[0] == 0 || are_equal(global_size, size)) &&
         std::ranges::all_of(fixed_fields, [&](const abi::constant_fact& fact) {
           return closure && holds(fact, closure);
         });
}

bool implies(const signature& seen, const signature& assumed) {
  const abi::shape_facts& has = seen.shape;
  const abi::shape_facts& needs = assumed.shape;
  const bool is_general = !needs.narrow && needs.local_bytes == 0 &&
                          (needs.local_size[0] == 0 || needs.local_size == has.local_size) &&
                          (needs.group_limit == 0 || has.group_limit != 0) &&
                          needs.folded_grid == has.folded_grid &&
                          needs.local_alignment == has.local_alignment;
  if (!is_general && needs != has) return false;
  // Pointers that share a region now must have shared one then, or have had none.
  std::array<std::uint8_t, abi::max_pointer_facts + 1> former_regions{};
  for (std::size_t index = 0; index < abi::max_pointer_facts; ++index) {
    const signature::pointer now = seen.pointers[index];
    const signature::pointer then = assumed.pointers[index];
    if (then.aligned > now.aligned || then.on_device > now.on_device) return false;
    if (then.region == 0) continue;
    std::uint8_t& former = former_regions[now.region];
    if (now.region == 0 || (former != 0 && former != then.region)) return false;
    former = then.region;
  }
  return true;
}

abi::shape_facts general_shape(const image::contents& image, const abi::shape_facts& launch) {
  abi::shape_facts shape{.folded_grid = launch.folded_grid,
                         .local_alignment = launch.local_alignment};
  if (image.kind == image::kind::nd_range) shape.local_size = image.required_local_size;
  if (shape.local_size[0] == 0) shape.group_limit = launch.group_limit;
  return shape;
}

std::vector<std::uint32_t> pointer_offsets(const image::contents& image) {
  std::vector<std::uint32_t> offsets;
  for (const image::field& field : image.fields)
    if (field.kind == image::field_kind::pointer || field.kind == image::field_kind::buffer_slot)
      if (offsets.size() < abi::max_pointer_facts) offsets.push_back(field.offset);
  return offsets;
}

void observe_pointers(signature& result, context_impl& context, const device_impl* device,
                      const std::byte* closure, std::span<const std::uint32_t> offsets) {
  std::array<std::uintptr_t, abi::max_pointer_facts> bases; // Of region 1 and up.
  std::size_t regions = 0;
  for (std::size_t index = 0; index < offsets.size(); ++index) {
    const auto address = read<std::uintptr_t>(closure + offsets[index]);
    if (address == 0) continue; // A buffer's slot may be filled in later.
    result.pointers[index].aligned = address % useful_alignment == 0;
    const auto [base, owner] = home_of(context, address);
    if (base == 0) continue;
    result.pointers[index].on_device = device && owner == device;
    std::size_t region = 0;
    while (region < regions && bases[region] != base) ++region;
    if (region == regions) bases[regions++] = base;
    result.pointers[index].region = region + 1;
  }
}

std::uintptr_t home_of_pointer(context_impl& context, std::uintptr_t address) {
  return address == 0 ? 0 : home_of(context, address).start;
}

abi::facts facts_of(const conditions& source, std::span<const std::uint32_t> offsets) {
  abi::facts facts{.shape = source.signature.shape,
                   .constants = source.fixed_fields,
                   .global_size = source.global_size[0] != 0 ? source.global_size : range_size{}};
  for (std::size_t index = 0; index < offsets.size(); ++index) {
    const signature::pointer pointer = source.signature.pointers[index];
    if (pointer.aligned || pointer.region != 0)
      facts.pointers.push_back({offsets[index],
                                pointer.aligned ? useful_alignment : std::uint16_t{1},
                                pointer.region, pointer.on_device != 0});
  }
  return facts;
}

std::uint64_t read_field(const std::byte* closure, std::uint32_t offset, std::uint32_t size) {
  if (size == 8) return read<std::uint64_t>(closure + offset);
  if (size == 4) return read<std::uint32_t>(closure + offset);
  std::uint64_t value = 0;
  std::memcpy(&value, closure + offset, size);
  return value;
}

} // namespace falx::runtime
