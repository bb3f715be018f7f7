#include "runtime/kernels/stand_ins.hpp"

#include "runtime/kernels/compile_service.hpp"
#include "runtime/kernels/supply.hpp"

namespace falx::runtime {
namespace {

/// A program that waits less for all its kernels has their own code from the start, so its next run
/// compiles nothing.
constexpr std::chrono::milliseconds wait_before_drafting{400};
/// A larger launch might lose more time to a draft than that saves.
constexpr std::uint64_t most_drafted_items = 1 << 20;
constexpr std::uint64_t most_drafted_items_that_loop = 1 << 17;

bool may_get_other_code(const code_build& build, const launch_sample& launch) {
  return launch.closure && !build.setup().is_observed() && background_threads() != 0;
}

jit::drafting drafting_for(const code_build& build, const launch_sample& launch) {
  if (!may_get_other_code(build, launch) || build.table().device->model().gpu ||
      launch.items > most_drafted_items)
    return jit::drafting::never;
  return launch.items > most_drafted_items_that_loop ? jit::drafting::unless_it_loops
                                                     : jit::drafting::always;
}

} // namespace

const loaded_code* find_stand_in(const code_build& build, const launch_sample& launch) {
  const image::contents& image = *launch.kernel.image;
  if (!may_get_other_code(build, launch) || image.kind == image::kind::looped) return nullptr;
  variant_table& table = build.table();
  const signature& seen = build.assumes().signature;
  const loaded_code* found = table.find_stand_in(seen, launch.closure);
  if (!found) {
    // An earlier run may have guessed at it, and ended before the better code was ready.
    const code_build general(table, launch.kernel, {{general_shape(image, {})}}, build.setup());
    if (auto code = table.find(general.assumes()) ? nullptr : general.from_cache())
      add_variant(general, std::move(code));
    found = table.find_stand_in(seen, launch.closure);
  }
  const auto [x, y, z] = seen.shape.local_size;
  return found && !found->traits.relaxed_arithmetic &&
                 (found->traits.local_size[0] != 0 ||
                  std::size_t{x} * y * z <= found->max_group_size)
             ? found
             : nullptr;
}

std::unique_ptr<loaded_code> make_first_code(const code_build& build, const launch_sample& launch) {
  const jit::drafting allowed = drafting_for(build, launch);
  const code_build draft = build.as_draft(allowed);
  std::unique_ptr<loaded_code> code =
      allowed != jit::drafting::never ? draft.from_cache() : nullptr;
  const bool drafts =
      allowed != jit::drafting::never && time_spent_waiting() > wait_before_drafting;
  if (!code)
    compile_and_wait(launch.kernel.image->display_name,
                     [&] { code = (drafts ? draft : build).compile(); });
  return code;
}

} // namespace falx::runtime
