#include "runtime/window/placed_launch.hpp"

#include "runtime/kernels/build.hpp"
#include "runtime/kernels/compile_service.hpp"
#include "runtime/kernels/jit_library.hpp"
#include "support/error.hpp"
#include "support/immortal.hpp"

#include <algorithm>

namespace falx::runtime {
namespace {

struct footprint_shelf {
  std::mutex mutex;
  std::map<std::pair<const linked_kernel*, const device_impl*>, footprint> known;
};

std::optional<footprint> find_footprint(const linked_kernel& kernel, const device_impl& device,
                                        effort allowed) try {
  compiler_setup setup(device);
  const cache::key key =
      cache::key_builder().add_text("footprint").add(setup.key, kernel.movable_digest).finish();
  if (const auto stored = the_cache().load(key)) return footprint::decode(*stored);
  if (allowed == effort::cache_only) return std::nullopt;
  jit::request& request = setup.request;
  request.image = kernel.image;
  request.libraries = kernel.libraries;
  request.addresses = kernel.addresses;
  request.surveys = true;
  const std::vector<std::byte> bytes = unless_exiting([&] { return run_jit(request); }).code;
  the_cache().save(key, bytes);
  return footprint::decode(bytes);
} catch (const error&) {
  return footprint();
}

bool has_groups(const kernel_action& launch) {
  return launch.prepared.kernel->image->kind == image::kind::nd_range;
}

range_size local_size_of(const kernel_action& launch) {
  return has_groups(launch) ? std::to_array(launch.launch.local_size) : range_size{};
}

range_size global_size_of(const kernel_action& launch) {
  return launch.prepared.kernel->image->kind == image::kind::single_task
             ? range_size{1, 1, 1}
             : std::to_array(launch.launch.global_size);
}

std::optional<std::int64_t> read_leaf(const placed_launch& placed, const offsets& leaf) {
  const kernel_action& launch = placed.launch;
  if (leaf.kind == offsets::form::field) {
    const std::int64_t unused_bits = 64 - 8 * leaf.second;
    return static_cast<std::int64_t>(read_field(launch.closure.data(), leaf.first, leaf.second)
                                     << unused_bits) >>
           unused_bits;
  }
  if (leaf.kind == offsets::form::global_size) return global_size_of(launch).at(leaf.first);
  if (!has_groups(launch)) return std::nullopt;
  return placed.counts.at(leaf.first +
                          (leaf.kind == offsets::form::group_count ? first_group_id : 0));
}

} // namespace

const footprint* footprint_of(const linked_kernel& kernel, const device_impl& device,
                              effort allowed) {
  static immortal<footprint_shelf> shelf;
  const std::pair key(&kernel, &device);
  std::unique_lock lock(shelf->mutex);
  if (const auto found = shelf->known.find(key); found != shelf->known.end()) return &found->second;
  lock.unlock();
  std::optional<footprint> fresh = find_footprint(kernel, device, allowed);
  if (!fresh) return nullptr;
  const auto lies_outside = [&](const auto& field) {
    return field.first + field.second > kernel.image->closure_size;
  };
  // Code that is never reached may read beyond its closure.
  if (std::ranges::any_of(fresh->deciding_fields(), lies_outside)) fresh.emplace();
  lock.lock();
  return &shelf->known.try_emplace(key, std::move(*fresh)).first->second;
}

launch_pattern::launch_pattern(const kernel_action& model, const footprint& touched)
    : table_(model.prepared.table), kernel_(model.prepared.kernel),
      global_size_(global_size_of(model)), local_size_(local_size_of(model)),
      local_bytes_and_alignment_(model.local_bytes, model.local_alignment),
      generation_(table_->context.allocations().generation()) {
  const auto fix = [&](std::uint32_t offset, std::uint32_t size) {
    const abi::constant_fact fact{offset, size, read_field(model.closure.data(), offset, size)};
    if (std::ranges::count(fields_, fact) == 0) fields_.push_back(fact);
    return fact.value;
  };
  const auto fix_pointer = [&](std::uint32_t offset) {
    const std::uintptr_t address = fix(offset, sizeof(void*));
    if (std::ranges::count(pointers_, address, &pointer::address) == 0)
      pointers_.push_back({address, home_of_pointer(table_->context, address)});
  };
  for (const image::field& field : kernel_->image->fields)
    if (field.kind == image::field_kind::pointer || field.kind == image::field_kind::buffer_slot)
      fix_pointer(field.offset);
    else if (field.size <= 8 && (field.kind == image::field_kind::local_slot || field.capture < 0))
      fix(field.offset, field.size);
  for (const footprint::touch& each : touched.touches) fix_pointer(each.pointer);
  for (const auto& [offset, size] : touched.deciding_fields()) fix(offset, size);
}

bool launch_pattern::admits(const kernel_action& launch) {
  if (launch.prepared.table != table_ || launch.prepared.kernel != kernel_ ||
      global_size_of(launch) != global_size_ || local_size_of(launch) != local_size_ ||
      std::pair(launch.local_bytes, launch.local_alignment) != local_bytes_and_alignment_ ||
      !std::ranges::all_of(fields_, [&](const abi::constant_fact& fact) {
        return holds(fact, launch.closure.data());
      }))
    return false;
  context_impl& context = table_->context;
  const std::uint64_t generation = context.allocations().generation();
  if (generation != generation_ && std::ranges::any_of(pointers_, [&](const pointer& each) {
        return home_of_pointer(context, each.address) != each.home;
      }))
    return false;
  generation_ = generation;
  return true;
}

bool launch_pattern::fixes(std::uint32_t offset) const {
  return std::ranges::count(fields_, offset, &abi::constant_fact::offset) != 0;
}

placed_launch::placed_launch(const kernel_action& kernel, const footprint& found)
    : launch(kernel), touched(found), pattern(kernel, found) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::uint64_t size = global_size_of(kernel)[axis];
    const std::uint64_t own = has_groups(kernel) ? kernel.launch.local_size[axis] : size;
    counts[axis] = static_cast<std::int64_t>(own);
    if (has_groups(kernel)) counts[first_group_id + axis] = static_cast<std::int64_t>(size / own);
  }
  for (const footprint::touch& each : found.touches) {
    const std::uint64_t address = read_field(kernel.closure.data(), each.pointer, sizeof(void*));
    placed_touch& placed =
        touches.emplace_back(home_of_pointer(kernel.prepared.table->context, address), each.writes);
    if (!each.bytes) continue;
    const auto start = static_cast<std::int64_t>(address);
    placed.bytes = offsets{offsets::form::sum, 0, 0, {*each.bytes, {{}, start, start}}}.evaluate(
        [&](const offsets& leaf) { return read_leaf(*this, leaf); });
  }
}

std::uint64_t key_of(const kernel_action& launch) {
  std::uint64_t key = 0;
  const auto mix = [&](std::uint64_t word) {
    key = std::rotl((key ^ word) * 0x9e37'79b9'7f4a'7c15, 29);
  };
  mix(reinterpret_cast<std::uintptr_t>(launch.prepared.table));
  for (const std::uint64_t size : global_size_of(launch)) mix(size);
  for (const std::uint32_t offset : launch.prepared.table->pointer_offsets)
    mix(read_field(launch.closure.data(), offset, sizeof(void*)));
  return key;
}

} // namespace falx::runtime
