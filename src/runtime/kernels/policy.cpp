// A first launch is compiled for its shape, its pointers and its local accessors' places, which
// seldom differ between runs, so the cache serves the next run too. Scalars follow only once a
// kernel has done much work with the same values; one that then changes is never fixed again.
#include "runtime/kernels/policy.hpp"

#include "runtime/check/check.hpp"
#include "runtime/kernels/build.hpp"
#include "runtime/kernels/compile_service.hpp"
#include "support/log.hpp"

namespace falx::runtime {
namespace {

/// Beyond this many in a table, launches share general code.
constexpr std::size_t most_variants = 16;

/// Launches after the first must bring this many work-items before scalars are compiled in.
constexpr std::uint64_t items_worth_a_compile = 1 << 22;

/// A local accessor's place, or data of the headers' own, such as an offset, that is not in use.
bool is_settled(const image::field& field, const std::byte* closure) {
  return field.kind == image::field_kind::local_slot ||
         (field.kind == image::field_kind::scalar && field.capture < 0 &&
          read_field(closure, field.offset, field.size) == 0);
}

/// The values of the fields that `is_chosen`, given a field and its index, picks.
template <class Predicate>
std::vector<abi::constant_fact> read_fields(const launch_sample& launch, Predicate is_chosen) {
  std::vector<abi::constant_fact> facts;
  const std::vector<image::field>& fields = launch.kernel.image->fields;
  for (std::size_t index = 0; launch.closure && index < fields.size(); ++index)
    if (const image::field& field = fields[index]; field.size <= 8 && is_chosen(field, index))
      facts.push_back(
          {field.offset, field.size, read_field(launch.closure, field.offset, field.size)});
  return facts;
}

/// The sizes of a checked launch's local accessors, from its closure's tail.
void add_local_sizes(std::vector<abi::constant_fact>& facts, const launch_sample& launch) {
  const image::contents& image = *launch.kernel.image;
  for (std::size_t index = 0; index < image.fields.size(); ++index) {
    if (image.fields[index].kind != image::field_kind::local_slot) continue;
    const auto offset =
        static_cast<std::uint32_t>(abi::slot_size_offset(image.closure_size, index));
    facts.push_back({offset, 8, read_field(launch.closure, offset, 8)});
  }
}

std::unique_ptr<variant> load_or_compile(const variant_build& build) {
  std::unique_ptr<variant> code = build.from_cache();
  if (!code) compile_and_wait([&] { code = build.compile(); });
  return code;
}

const variant& first_variant(variant_table& table, const signature& seen,
                             const launch_sample& launch) {
  const std::lock_guard lock(table.filling);
  if (const variant* raced = table.find(seen, launch.closure)) return *raced;
  std::vector<abi::constant_fact> fixed =
      read_fields(launch, [&](const image::field& field, std::size_t) {
        return is_settled(field, launch.closure);
      });
  if (launch.closure && check::applies_to(*table.device)) add_local_sizes(fixed, launch);
  std::unique_ptr<variant> fresh = load_or_compile({table, launch.kernel, seen, std::move(fixed)});

  fresh->watched_fields = read_fields(launch, [&](const image::field&, std::size_t index) {
    return index < 64 && (fresh->traits.steering_fields >> index & 1) != 0;
  });
  if (const std::size_t count = fresh->watched_fields.size(); count != 0)
    fresh->steady = ~std::uint64_t{0} >> (64 - count);
  return table.add(std::move(fresh));
}

/// Adds what `make` gives, unless that is null. A failure leaves `base` for good.
template <class Make> void add_successor(variant_table& table, variant& base, const Make& make) {
  try {
    std::unique_ptr<variant> fresh = make();
    if (!fresh) return;
    // The number of a reduction's groups decides the order of its operations.
    fresh->resident_groups = base.resident_groups;
    table.add(std::move(fresh));
  } catch (const std::exception& cause) {
    log::note(log::topic::jit, "keeping the code that there is: ", cause.what());
    base.steady = 0;
  }
  base.steady_items = 0;
  base.awaits_successor = false;
}

/// Code that is in the cache is loaded at once, or the program might submit all its work first.
void promote(variant_table& table, variant& base, const linked_kernel& kernel,
             std::uint64_t steady) {
  std::vector<abi::constant_fact> fixed = base.fixed_fields;
  for (std::size_t index = 0; index < base.watched_fields.size(); ++index)
    if ((steady >> index & 1) != 0) fixed.push_back(base.watched_fields[index]);
  add_successor(table, base, [&] {
    const variant_build build(table, kernel, base.signature, std::move(fixed));
    // Such code may round differently, so the launch that first gets it must not depend on timing.
    if (base.traits.relaxed_arithmetic) return load_or_compile(build);
    std::unique_ptr<variant> code = build.from_cache();
    if (!code)
      compile_later([hold = table_hold(table), &base, build] {
        add_successor(*hold.table, base, [&] { return build.compile(); });
      });
    return code;
  });
}

const variant& watch(variant_table& table, variant& base, const launch_sample& launch) {
  const std::uint64_t before = base.steady.load(std::memory_order_relaxed);
  if (before == 0) return base;
  std::uint64_t steady = before;
  for (std::size_t index = 0; index < base.watched_fields.size(); ++index)
    if (!holds(base.watched_fields[index], launch.closure)) steady &= ~(std::uint64_t{1} << index);
  if (steady != before) {
    base.steady.fetch_and(steady, std::memory_order_relaxed);
    base.steady_items.store(0, std::memory_order_relaxed);
    return base;
  }
  // Threads may lose each other's counts, which only delays the compile.
  const std::uint64_t items = base.steady_items.load(std::memory_order_relaxed) + launch.items;
  base.steady_items.store(items, std::memory_order_relaxed);
  if (items < items_worth_a_compile || base.awaits_successor.exchange(true)) return base;
  // The successor may have come since `base` was found.
  if (table.find(base.signature, launch.closure) != &base)
    base.awaits_successor = false;
  else if (table.size() < most_variants)
    promote(table, base, launch.kernel, steady);
  else
    base.steady = 0;
  return *table.find(base.signature, launch.closure);
}

} // namespace

const variant& choose(variant_table& table, const abi::shape_facts& shape, const abi::hints& hints,
                      const launch_sample& launch) {
  if (!table.specialises) return general_variant(table, launch.kernel, shape);
  signature seen{shape, hints};
  observe_pointers(seen, table.context, launch.closure, table.pointer_offsets);
  if (variant* found = table.find(seen, launch.closure)) return watch(table, *found, launch);
  return table.size() < most_variants ? first_variant(table, seen, launch)
                                      : general_variant(table, launch.kernel, shape);
}

const variant& choose_again(variant_table& table, const variant& current,
                            const launch_sample& launch) {
  return watch(table, *table.find(current.signature, launch.closure), launch);
}

const variant& general_variant(variant_table& table, const linked_kernel& kernel,
                               const abi::shape_facts& shape) {
  const signature nothing{general_shape(*kernel.image, shape)};
  const variant* found = table.find(nothing, nullptr);
  return found ? *found : first_variant(table, nothing, {kernel, nullptr, 0});
}

} // namespace falx::runtime
