// A first launch is compiled for its shape, its pointers and its local accessors' places, which
// seldom differ between runs, so the cache serves the next run too. Scalars follow only once a
// kernel has done much work with the same values; one that then changes is never fixed again.
#include "runtime/kernels/variants.hpp"

#include "abi/group_size.hpp"
#include "runtime/check/check.hpp"
#include "runtime/kernels/jit_library.hpp"
#include "runtime/printing/reports.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/settings.hpp"

#include <algorithm>
#include <cstring>

namespace falx::runtime {
namespace {

/// Launches after the first must bring this many work-items before scalars are compiled in.
constexpr std::uint64_t items_worth_a_compile = 1 << 22;

/// Of a looped kernel on a CPU, so that a thread that is held up leaves work for the others.
constexpr std::size_t groups_per_thread = 4;

bool specialising_is_on() {
  try {
    return settings::flag("FALX_SPECIALISE").value_or(true) && jit_is_installed();
  } catch (const setting_error& cause) {
    fail(errc::invalid, cause.what());
  }
}

const void* value_of(const linked_kernel::constant& constant,
                     std::span<const specialization_value> given) {
  for (const specialization_value& each : given)
    if (each.id == constant.id) return each.bytes.data();
  return constant.id;
}

bool has_constants_of(const variant& code, const variant_set::launch& wanted) {
  const std::byte* compiled = code.constants.data();
  for (const linked_kernel::constant& each : wanted.kernel.constants) {
    if (std::memcmp(compiled, value_of(each, wanted.constants), each.symbol->size) != 0)
      return false;
    compiled += each.symbol->size;
  }
  return true;
}

bool holds(const abi::constant_fact& fact, const std::byte* closure) {
  return read_field(closure, fact.offset, fact.size) == fact.value;
}

/// A local accessor's place, or data of the headers' own, such as an offset, that is not in use.
bool is_settled(const image::field& field, const std::byte* closure) {
  return field.kind == image::field_kind::local_slot ||
         (field.kind == image::field_kind::scalar && field.capture < 0 &&
          read_field(closure, field.offset, field.size) == 0);
}

/// The values of the fields that `is_chosen`, given a field and its index, picks.
template <class Predicate>
std::vector<abi::constant_fact> read_fields(const variant_set::launch& wanted,
                                            Predicate is_chosen) {
  std::vector<abi::constant_fact> facts;
  const std::vector<image::field>& fields = wanted.kernel.image->fields;
  for (std::size_t index = 0; wanted.closure && index < fields.size(); ++index)
    if (const image::field& field = fields[index]; field.size <= 8 && is_chosen(field, index))
      facts.push_back(
          {field.offset, field.size, read_field(wanted.closure, field.offset, field.size)});
  return facts;
}

/// The sizes of a checked launch's local accessors, from its closure's tail.
void add_local_sizes(std::vector<abi::constant_fact>& facts, const variant_set::launch& wanted) {
  const image::contents& image = *wanted.kernel.image;
  for (std::size_t index = 0; index < image.fields.size(); ++index) {
    if (image.fields[index].kind != image::field_kind::local_slot) continue;
    const auto offset =
        static_cast<std::uint32_t>(abi::slot_size_offset(image.closure_size, index));
    facts.push_back({offset, 8, read_field(wanted.closure, offset, 8)});
  }
}

} // namespace

variant_set::variant_set(context_impl& context, device_impl& device, const linked_kernel& kernel)
    : context_(context), device_(&device), pointer_offsets_(pointer_offsets(*kernel.image)),
      specialises_(specialising_is_on()) {
  std::string obstacle = obstacle_to(*kernel.image, device);
  for (image::descriptor* library : kernel.libraries)
    if (obstacle.empty()) obstacle = obstacle_to(contents_of(*library), device);
  if (!obstacle.empty())
    fail(errc::kernel_not_supported, "kernel ", kernel.image->display_name, " cannot run on ",
         device.description(), ": ", obstacle);
}

variant_set::~variant_set() {
  for (variant* each = newest_; each;) delete std::exchange(each, each->older);
}

const variant& variant_set::choose(const launch& wanted) {
  if (!specialises_) return general(wanted);
  signature seen{wanted.shape, wanted.hints};
  observe_pointers(seen, context_, wanted.closure, pointer_offsets_);
  if (variant* found = find(seen, wanted))
    return found->steady.load(std::memory_order_relaxed) != 0 ? promote_if_steady(*found, wanted)
                                                              : *found;
  if (is_full(wanted)) return general(wanted);
  std::vector<abi::constant_fact> fixed =
      read_fields(wanted, [&](const image::field& field, std::size_t) {
        return is_settled(field, wanted.closure);
      });
  if (check::applies_to(*device_)) add_local_sizes(fixed, wanted);
  return add(seen, wanted, std::move(fixed));
}

const variant& variant_set::general(const launch& wanted) {
  const launch any{wanted.kernel, wanted.constants};
  const signature nothing{general_shape(*wanted.kernel.image, wanted.shape)};
  const variant* found = find(nothing, any);
  return found ? *found : add(nothing, any, {});
}

variant* variant_set::find(const signature& seen, const launch& wanted) const {
  const auto fits = [&](const abi::constant_fact& fact) {
    return wanted.closure && holds(fact, wanted.closure);
  };
  for (variant* each = newest_.load(std::memory_order_acquire); each; each = each->older)
    if (each->signature == seen && std::ranges::all_of(each->fixed_fields, fits) &&
        has_constants_of(*each, wanted))
      return each;
  return nullptr;
}

bool variant_set::is_full(const launch& wanted) const {
  std::size_t count = 0;
  for (const variant* each = newest_.load(std::memory_order_acquire); each; each = each->older)
    count += has_constants_of(*each, wanted);
  return count >= limit;
}

variant& variant_set::add(const signature& seen, const launch& wanted,
                          std::vector<abi::constant_fact> fixed_fields) {
  const std::lock_guard lock(adding_);
  if (variant* raced = find(seen, wanted); raced && raced->fixed_fields == fixed_fields)
    return *raced;

  auto fresh = std::make_unique<variant>();
  fresh->signature = seen;
  for (const linked_kernel::constant& each : wanted.kernel.constants) {
    const auto* value = static_cast<const std::byte*>(value_of(each, wanted.constants));
    fresh->constants.insert(fresh->constants.end(), value, value + each.symbol->size);
  }
  abi::facts facts = facts_of(seen, pointer_offsets_);
  facts.constants = fresh->fixed_fields = std::move(fixed_fields);
  fresh->code =
      build_kernel(context_, *device_, wanted.kernel, facts, seen.hints, fresh->constants);
  measure(*fresh, *wanted.kernel.image);

  const std::uint64_t steering = fresh->code.traits.steering_fields;
  fresh->watched_fields = read_fields(wanted, [&](const image::field&, std::size_t index) {
    return index < 64 && (steering >> index & 1) != 0;
  });
  if (const std::size_t count = fresh->watched_fields.size(); count != 0)
    fresh->steady = ~std::uint64_t{0} >> (64 - count);
  fresh->older = newest_.load(std::memory_order_relaxed);
  newest_.store(fresh.get(), std::memory_order_release);
  return *fresh.release();
}

const variant& variant_set::promote_if_steady(variant& base, const launch& wanted) {
  const std::uint64_t before = base.steady.load(std::memory_order_relaxed);
  std::uint64_t steady = before;
  for (std::size_t index = 0; index < base.watched_fields.size(); ++index)
    if (!holds(base.watched_fields[index], wanted.closure)) steady &= ~(std::uint64_t{1} << index);
  if (steady != before) {
    base.steady.fetch_and(steady, std::memory_order_relaxed);
    base.steady_items.store(0, std::memory_order_relaxed);
    return base;
  }
  // Threads may lose each other's counts, which only delays the compile.
  const std::uint64_t items = base.steady_items.load(std::memory_order_relaxed) + wanted.items;
  base.steady_items.store(items, std::memory_order_relaxed);
  if (items < items_worth_a_compile) return base;

  if (!is_full(wanted)) {
    std::vector<abi::constant_fact> fixed = base.fixed_fields;
    for (std::size_t index = 0; index < base.watched_fields.size(); ++index)
      if ((steady >> index & 1) != 0) fixed.push_back(base.watched_fields[index]);
    try {
      variant& promoted = add(base.signature, wanted, std::move(fixed));
      promoted.steady.store(0, std::memory_order_relaxed);
      return promoted;
    } catch (const sycl::exception& cause) {
      log::note(log::topic::jit, "keeping the code that there is: ", cause.what());
    }
  }
  base.steady.store(0, std::memory_order_relaxed);
  return base;
}

void variant_set::measure(variant& fresh, const image::contents& image) const {
  device_impl& device = *device_;
  ur_kernel_handle_t kernel = fresh.code.kernel.get();
  const abi::kernel_traits& traits = fresh.code.traits;
  if (traits.reports) fresh.report = report_buffer_of(context_, device);
  FALX_UR(device, urKernelGetGroupInfo, kernel, device.handle(),
          UR_KERNEL_GROUP_INFO_WORK_GROUP_SIZE, sizeof fresh.max_group_size, &fresh.max_group_size,
          nullptr);

  fresh.resident_groups = device.limits().compute_units * groups_per_thread;
  if ((device.target().flags & UR_FALX_TARGET_FLAG_SPLITS_RANGES) != 0) return;
  const auto resident_groups = [&](std::size_t size) {
    std::uint32_t groups = 0;
    const ur_result_t result =
        urKernelSuggestMaxCooperativeGroupCount(kernel, device.handle(), 1, &size, 0, &groups);
    // Not every driver can tell.
    if (result == UR_RESULT_ERROR_UNSUPPORTED_FEATURE)
      groups = device.limits().compute_units * groups_per_thread;
    else
      ur::check(result, "urKernelSuggestMaxCooperativeGroupCount", device);
    return groups;
  };
  if (image.kind == image::kind::looped)
    fresh.resident_groups = std::max(1U, resident_groups(traits.local_size[0]));
  if (image.kind == image::kind::range)
    fresh.best_group_size = abi::best_group_size(
        std::min<std::size_t>(fresh.max_group_size, device.model().gpu->range_block),
        traits.sub_group_size, resident_groups);
}

} // namespace falx::runtime
