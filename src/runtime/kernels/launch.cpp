#include "runtime/kernels/launch.hpp"

#include "runtime/kernels/compile_service.hpp"
#include "runtime/kernels/geometry.hpp"

namespace falx::runtime {
namespace {

variant_table& table_for(context_impl& context, device_impl& device, const linked_kernel& kernel,
                         std::span<const specialization_value> constants, table_hold& hold) {
  variant_table& table = variant_table::of(context, device, kernel);
  if (kernel.constants.empty()) return table;
  ref<variant_table> dropped;
  hold = table_hold(*table.with_constants(kernel, constants, dropped));
  // A driver may wait for the device before it unloads code.
  if (dropped)
    compile_later(urgency::foreseen,
                  [owner = hold.context, last = std::move(dropped)]() mutable { last = nullptr; });
  return *hold.table;
}

void use_code(prepared_launch& prepared, const loaded_code& code, const geometry& shape,
              const sycl::detail::kernel_launch& launch) {
  prepared.code = &code;
  prepared.block = shape.block_for(code);
  const std::size_t scratch_bytes_per_group = launch.scratch_bytes_per_group;
  if (scratch_bytes_per_group == 0 && !launch.is_cooperative) return;
  const auto& groups = prepared.block.group_count;
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(groups[0] * groups[1] * groups[2], scratch_bytes_per_group, &bytes) ||
      __builtin_add_overflow(bytes, abi::scratch_header_bytes, &prepared.scratch_bytes))
    fail(errc::memory_allocation, "kernel ", prepared.kernel->image->display_name,
         " has too many work-groups to keep a partial result for each");
}

launch_sample sample_of(const linked_kernel& kernel, const sycl::detail::kernel_launch& launch,
                        const geometry& shape, std::uint64_t count) {
  return {{static_cast<const std::byte*>(launch.closure), std::to_array(launch.global_size),
           shape.items(), count},
          kernel};
}

} // namespace

prepared_launch prepare_launch(context_impl& context, device_impl& device,
                               const sycl::detail::kernel_launch& launch, std::size_t local_bytes,
                               std::size_t local_alignment,
                               std::span<const specialization_value> constants) {
  const linked_kernel& kernel = link(*launch.image, kind_of(device));
  prepared_launch result{.kernel = &kernel};
  result.table = &table_for(context, device, kernel, constants, result.hold);
  const geometry shape(device, *kernel.image, launch, local_bytes, local_alignment);
  if (shape.items() == 0 && kernel.image->kind != image::kind::looped) return result;
  result.chosen =
      &choose(*result.table, shape.facts(), shape.hints(), sample_of(kernel, launch, shape, 1));
  use_code(result, *result.chosen->best, shape, launch);
  return result;
}

prepared_launch prepare_fused(context_impl& context, device_impl& device,
                              const linked_kernel& kernel,
                              const sycl::detail::kernel_launch& launch, std::size_t local_bytes,
                              std::size_t local_alignment, effort allowed) {
  prepared_launch result{.kernel = &kernel, .table = &variant_table::of(context, device, kernel)};
  const geometry shape(device, *kernel.image, launch, local_bytes, local_alignment);
  result.chosen = choose_own(*result.table, shape.facts(), shape.hints(),
                             sample_of(kernel, launch, shape, 1), allowed);
  if (result.chosen) use_code(result, *result.chosen->best, shape, launch);
  return result;
}

bool take_best_code(prepared_launch& prepared, const sycl::detail::kernel_launch& launch,
                    std::size_t local_bytes, std::size_t local_alignment, std::uint64_t runs) {
  // Code that may round differently must not come at a moment that depends on timing.
  if (prepared.empty() || (runs == 0 && prepared.code->traits.relaxed_arithmetic)) return false;
  const geometry shape(*prepared.table->device, *prepared.kernel->image, launch, local_bytes,
                       local_alignment);
  prepared.chosen = &choose_again(*prepared.table, *prepared.chosen,
                                  sample_of(*prepared.kernel, launch, shape, runs));
  const loaded_code& best = *prepared.chosen->best;
  if (&best == prepared.code) return false;
  prepared_launch better = prepared;
  try {
    use_code(better, best, shape, launch);
  } catch (const sycl::exception&) {
    return false; // It may take more registers than groups of this size have.
  }
  prepared = std::move(better);
  return true;
}

general_kernel general_kernel_of(context_impl& context, device_impl& device,
                                 image::descriptor& image,
                                 std::span<const specialization_value> constants) {
  const linked_kernel& kernel = link(image, kind_of(device));
  table_hold hold;
  const loaded_code& code =
      *general_variant(table_for(context, device, kernel, constants, hold), kernel, {}).best;
  return {code.kernel.get(), code.traits, std::move(hold)};
}

} // namespace falx::runtime
