#include "runtime/kernels/supply.hpp"

#include "runtime/kernels/compile_service.hpp"
#include "runtime/kernels/shipped_variants.hpp"
#include "runtime/kernels/tuner.hpp"
#include "support/log.hpp"

#include <algorithm>

namespace falx::runtime {
namespace {

void give_code(variant_table& table, variant& taker, std::unique_ptr<loaded_code> code) {
  // The number of a reduction's groups decides the order of its operations.
  if (taker.is_steady) code->resident_groups = taker.best.load()->resident_groups;
  const loaded_code& kept = table.keep(std::move(code));
  taker.best = &kept;
  taker.has_own_code = true;
  if (taker.tuning) taker.tuning->begin(kept);
}

void compile_for(variant& taker, const code_build& build) {
  compile_later(urgency::better, [hold = table_hold(build.table()), &taker, build] {
    give_code(build.table(), taker, build.compile());
  });
}

} // namespace

variant& add_variant(const code_build& build, std::unique_ptr<loaded_code> code) {
  auto fresh = std::make_unique<variant>(build.assumes());
  give_code(build.table(), *fresh, std::move(code));
  return build.table().add(std::move(fresh));
}

variant& add_variant(const code_build& build, const loaded_code& stand_in) {
  auto fresh = std::make_unique<variant>(build.assumes());
  fresh->best = &stand_in;
  const variant* const made = fresh.get();
  variant& added = build.table().add(std::move(fresh));
  if (&added == made) compile_for(added, build);
  return added;
}

variant& add_steady_variant(const code_build& build, const variant& base, bool may_wait) {
  auto fresh = std::make_unique<variant>(build.assumes(), &base);
  std::optional<jit::plan> plan;
  const conditions& assumed = build.assumes();
  if (assumed.global_size != range_size{} && assumed.signature.shape.local_alignment == 0 &&
      build.setup().tunes()) {
    tuning_record record = tuning_record::of(build);
    plan = record.contest.incumbent();
    if (!record.contest.is_over() && !build.setup().ships)
      fresh->tuning = std::make_unique<tuner>(*fresh, build, std::move(record));
  }
  const code_build chosen = plan ? build.with_plan(*plan) : build;
  std::unique_ptr<loaded_code> code = chosen.from_cache();
  if (!code && may_wait)
    compile_and_wait(build.kernel().image->display_name, [&] { code = chosen.compile(); });

  const variant* const made = fresh.get();
  variant& added = build.table().add(std::move(fresh));
  if (&added != made) return added;
  if (code)
    give_code(build.table(), added, std::move(code));
  else
    compile_for(added, chosen);
  return added;
}

void add_shipped_variants(variant_table& table, const linked_kernel& kernel) {
  const code_build any(table, kernel, {});
  std::vector<shipped_variant> shipped = find_shipped_variants(kernel, any.setup().request);
  // The table prefers what it was given last.
  std::ranges::sort(shipped, {}, [](const shipped_variant& each) {
    return each.assumes.fixed_fields.size() + (each.assumes.global_size[0] != 0);
  });
  for (const auto& [assumed, code] : shipped) try {
      auto fresh = std::make_unique<variant>(assumed);
      fresh->watch.close();
      give_code(table, *fresh, code_build(table, kernel, assumed, any.setup()).load(code));
      table.add(std::move(fresh));
    } catch (const sycl::exception& cause) {
      log::note(log::topic::cache, "leaving out a shipped variant: ", cause.what());
    }
}

} // namespace falx::runtime
