#include "runtime/kernels/shipped_variants.hpp"

#include "abi/launch.hpp"
#include "cache/shipped.hpp"
#include "runtime/kernels/ahead_of_time.hpp"
#include "runtime/kernels/cached_form.hpp"
#include "support/immortal.hpp"
#include "support/processor.hpp"

namespace falx::runtime {
namespace {

/// The entry holds a signature's bytes. Another layout needs another name here, and a reader of
/// this.
cache::key variants_key(const linked_kernel& kernel, const jit::request& request) {
  static_assert(sizeof(signature) == 64);
  cache::key_builder key;
  key.add_text("variants 1")
      .add(abi::version, kernel.digest, request.isa, request.options.runs_grid);
  if (request.options.arch.empty()) key.add(processor::fingerprint());
  return key.add_text(request.options.arch).finish();
}

} // namespace

std::vector<shipped_variant> find_shipped_variants(const linked_kernel& kernel,
                                                   const jit::request& request) {
  std::vector<shipped_variant> variants;
  const std::string program = file_holding(kernel);
  const auto entry =
      program.empty() ? std::nullopt : cache::load_shipped(program, variants_key(kernel, request));
  if (!entry) return variants;
  cache::record_reader read(*entry);
  conditions assumed;
  std::optional<std::vector<std::byte>> packed{std::in_place};
  while (read(assumed.signature, assumed.fixed_fields, assumed.global_size, *packed))
    if (auto code = unpack(packed)) variants.push_back({assumed, std::move(*code)});
  return variants;
}

void ship_variant(const linked_kernel& kernel, const jit::request& request,
                  const conditions& assumed, const jit::compiled_kernel& code) {
  const std::string program = file_holding(kernel);
  if (program.empty()) return;
  static immortal<std::mutex> rewriting;
  const std::lock_guard lock(*rewriting);
  std::vector<shipped_variant> variants = find_shipped_variants(kernel, request);
  std::erase_if(variants, [&](const shipped_variant& each) { return each.assumes == assumed; });
  variants.push_back({assumed, code});
  cache::record_writer write;
  for (const auto& [assumes, each] : variants)
    write(assumes.signature, assumes.fixed_fields, assumes.global_size, pack(each));
  cache::save_shipped(program, variants_key(kernel, request), write.bytes);
}

} // namespace falx::runtime
