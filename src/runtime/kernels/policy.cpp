// A first launch is compiled for its shape, its pointers and its local accessors' places, which
// seldom differ between runs, so the cache serves the next run too. Scalars and the size of the
// range follow once they have proved steady.
#include "runtime/kernels/policy.hpp"

#include "runtime/check/check.hpp"
#include "runtime/kernels/guesses.hpp"
#include "runtime/kernels/jit_library.hpp"
#include "runtime/kernels/journal.hpp"
#include "runtime/kernels/stand_ins.hpp"
#include "runtime/kernels/supply.hpp"
#include "support/log.hpp"
#include "support/race_detector.hpp"

namespace falx::runtime {
namespace {

/// Beyond this many in a table, launches share general code.
constexpr std::size_t most_variants = 16;
constexpr std::size_t most_steady_variants = 48;

/// A local accessor's place, or data of the headers' own, such as an offset, that is not in use.
bool is_settled(const image::field& field, const std::byte* closure) {
  return field.kind == image::field_kind::local_slot ||
         (field.kind == image::field_kind::scalar && field.capture < 0 &&
          read_field(closure, field.offset, field.size) == 0);
}

std::vector<abi::constant_fact> settled_fields(const launch_sample& launch) {
  std::vector<abi::constant_fact> facts;
  for (const image::field& field : launch.kernel.image->fields)
    if (launch.closure && field.size <= 8 && is_settled(field, launch.closure))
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

variant& first_variant(variant_table& table, const signature& seen, const launch_sample& launch) {
  const std::lock_guard lock(table.filling);
  if (variant* raced = table.find(seen, launch.closure, launch.size)) return *raced;
  const race_detector::unwatched uninstrumented;
  conditions assumed{seen, settled_fields(launch)};
  if (launch.closure && check::applies_to(*table.device))
    add_local_sizes(assumed.fixed_fields, launch);
  const code_build build(table, launch.kernel, std::move(assumed));
  table.is_known = true;
  std::unique_ptr<loaded_code> code = build.from_cache();
  if (code) return add_variant(build, std::move(code));

  if (table.specialises && table.count(false) <= 1) guess_next_kernels(build);
  if (const loaded_code* stand_in = find_stand_in(build, launch))
    return add_variant(build, *stand_in);
  table.is_being_filled = true;
  code = make_first_code(build, launch);
  return code->is_draft ? add_variant(build, table.keep(std::move(code)))
                        : add_variant(build, std::move(code));
}

size_interest interest_in_size(const variant_table& table, const abi::shape_facts& shape,
                               const abi::kernel_traits& traits) {
  if (!table.fixes_sizes || !shape.narrow || shape.folded_grid) return size_interest::none;
  // A CPU's compiles take their time from its kernels.
  return table.device->model().gpu || (traits.launch_flags & abi::may_run_long) != 0
             ? size_interest::always
             : size_interest::if_large;
}

variant& watch(variant_table& table, variant& base, const launch_sample& launch) {
  if (!base.watch.is_open()) return base;
  // A stand-in comes from the same source, and so wants much the same fields.
  const abi::kernel_traits& traits = base.best.load()->traits;
  auto steady =
      base.watch.observe(launch, base.assumes, *launch.kernel.image, traits.steering_fields,
                         interest_in_size(table, base.assumes.signature.shape, traits));
  if (!steady) return base;
  const race_detector::unwatched uninstrumented;
  try {
    // Such code may round differently, so the launch that first gets it must not depend on timing.
    if (table.count(true) < most_steady_variants)
      return add_steady_variant({table, launch.kernel, std::move(*steady)}, base,
                                traits.relaxed_arithmetic);
  } catch (const sycl::exception& cause) {
    log::note(log::topic::jit, "keeping the code that there is: ", cause.what());
  }
  base.watch.close();
  return base;
}

variant& use(variant_table& table, variant& found, const launch_sample& launch) {
  variant& chosen = watch(table, found, launch);
  if (!chosen.was_used.load(std::memory_order_relaxed) && !chosen.was_used.exchange(true))
    note_in_journal(table, launch.kernel, chosen);
  return chosen;
}

/// Null unless the device's code gains from knowing that memory is its own.
const device_impl* owner_to_note(const variant_table& table) {
  const jit::gpu_model* model = table.device->model().gpu;
  return model && model->atomics_need_own_memory ? &*table.device : nullptr;
}

/// Without a JIT, there is only what the program ships.
variant* find_shipped_variant(variant_table& table, signature seen, const launch_sample& launch) {
  if (jit_is_installed() || !launch.kernel.constants.empty()) return nullptr;
  if (!table.is_known) {
    const std::lock_guard lock(table.filling);
    if (!table.is_known) add_shipped_variants(table, launch.kernel);
    table.is_known = true;
  }
  // Those of release 0.1.0 know nothing of whose memory a pointer is in.
  for (const device_impl* owner :
       {owner_to_note(table), static_cast<const device_impl*>(nullptr)}) {
    observe_pointers(seen, table.context, owner, launch.closure, table.pointer_offsets);
    if (variant* found = table.find(seen, launch.closure, launch.size)) return found;
  }
  return nullptr;
}

} // namespace

variant& choose(variant_table& table, const abi::shape_facts& shape, const abi::hints& hints,
                const launch_sample& launch) {
  signature seen{shape, hints};
  if (!table.specialises) {
    variant* const shipped = find_shipped_variant(table, seen, launch);
    return shipped ? *shipped : general_variant(table, launch.kernel, shape);
  }
  observe_pointers(seen, table.context, owner_to_note(table), launch.closure,
                   table.pointer_offsets);
  if (variant* found = table.find(seen, launch.closure, launch.size))
    return use(table, *found, launch);
  return table.count(false) < most_variants ? use(table, first_variant(table, seen, launch), launch)
                                            : general_variant(table, launch.kernel, shape);
}

variant* choose_own(variant_table& table, const abi::shape_facts& shape, const abi::hints& hints,
                    const launch_sample& launch, effort allowed) {
  signature seen{shape, hints};
  observe_pointers(seen, table.context, owner_to_note(table), launch.closure,
                   table.pointer_offsets);
  const code_build build(table, launch.kernel, {seen, settled_fields(launch)});
  if (variant* found = table.find(build.assumes())) return found;
  std::unique_ptr<loaded_code> code =
      allowed == effort::compile ? build.compile() : build.from_cache();
  return code ? &add_variant(build, std::move(code)) : nullptr;
}

variant& choose_again(variant_table& table, variant& current, const launch_sample& launch) {
  if (!table.specialises) return current;
  return use(table, *table.find(current.assumes.signature, launch.closure, launch.size), launch);
}

variant& general_variant(variant_table& table, const linked_kernel& kernel,
                         const abi::shape_facts& shape) {
  const signature nothing{general_shape(*kernel.image, shape)};
  variant* const found = table.find(nothing, nullptr, {});
  return found ? *found : first_variant(table, nothing, {{}, kernel});
}

} // namespace falx::runtime
