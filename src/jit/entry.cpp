#include "jit/core/passes.hpp"
#include "jit/core/pipeline.hpp"

#include <algorithm>
#include <type_traits>

namespace falx::jit {
namespace {

std::unique_ptr<target> make_target(instruction_set family, const target_options& options) {
  if (family == instruction_set::amdgpu) return make_amdgpu_target(options);
  if (family == instruction_set::spirv) return make_spirv_target(options);
  return family == instruction_set::ptx ? make_nvptx_target(options) : make_cpu_target(options);
}

std::string list_passes() {
  constexpr std::pair<instruction_set, const char*> examples[] = {
      {instruction_set::x86_64, "x86-64"},
      {instruction_set::ptx, "sm_90"},
      {instruction_set::amdgpu, "gfx90a"},
      {instruction_set::spirv, "sg16"}};
  std::vector<pass> table = shared_passes();
  for (const auto& [family, arch] : examples)
    for (pass& each : make_target(family, {.arch = arch})->passes())
      if (std::ranges::count(table, each.name, &pass::name) == 0) table.push_back(std::move(each));
  std::string text;
  for (const pass& each : table) text += concat(each.name, '\t', each.summary, '\n');
  return text;
}

template <class Work> bool succeeds(std::string& failure, Work work) try {
  work();
  return true;
} catch (const std::exception& cause) {
  failure = cause.what();
  return false;
}

} // namespace

extern "C" [[gnu::visibility("default")]] bool
falx_jit_compile(const request& wanted, compiled_kernel& result, std::string& failure) noexcept {
  return succeeds(failure,
                  [&] { result = compile(wanted, *make_target(wanted.isa, wanted.options)); });
}

extern "C" [[gnu::visibility("default")]] bool falx_jit_experiment(const experiment& wanted,
                                                                   std::string& output) noexcept {
  return succeeds(output, [&] {
    output = wanted.lists
                 ? list_passes()
                 : run_experiment(wanted, *make_target(wanted.request.isa, wanted.request.options));
  });
}

static_assert(std::is_same_v<decltype(falx_jit_compile), entry_point>);
static_assert(std::is_same_v<decltype(falx_jit_experiment), workbench_entry_point>);

} // namespace falx::jit
