#include "runtime/kernels/ahead_of_time.hpp"

#include "abi/group_size.hpp"
#include "abi/launch.hpp"
#include "cache/shipped.hpp"
#include "jit/settings.hpp"
#include "runtime/kernels/build.hpp"
#include "runtime/kernels/cached_form.hpp"
#include "runtime/kernels/jit_library.hpp"
#include "runtime/kernels/signature.hpp"
#include "support/error.hpp"
#include "support/processor.hpp"

#include <filesystem>

#include <dlfcn.h>
#include <link.h>

namespace falx::runtime {
namespace {

constexpr std::uint64_t oldest_sm = 70;
constexpr std::uint64_t newest_sm = 999;

/// 0 unless `arch` is as in "sm_90".
std::uint64_t sm_of(std::string_view arch) {
  return arch.starts_with("sm_") ? parse_unsigned(arch.substr(3)).value_or(0) : 0;
}

jit::request request_for(std::string_view target) {
  const std::string name = to_lower(target);
  const std::vector<std::string_view> parts = split(name, ':');
  if (parts.size() == 2) {
    if (const std::uint64_t sm = sm_of(parts[1]);
        parts[0] == "cuda" && sm >= oldest_sm && sm <= newest_sm)
      return {.isa = jit::instruction_set::ptx, .options = {.arch = concat("sm_", sm)}};
    if (parts[0] == "hip" && parts[1].starts_with("gfx"))
      return {.isa = jit::instruction_set::amdgpu, .options = {.arch = std::string(parts[1])}};
    if ((parts[0] == "cpu" || parts[0] == "native_cpu") &&
        std::ranges::count(processor::levels(), parts[1]) != 0)
      return {.isa = jit::instruction_set::x86_64, .options = {.arch = std::string(parts[1])}};
  }
  throw setting_error("--target", target,
                      concat("cuda:sm_", oldest_sm, " or later, hip:gfx90a or the like, or cpu:",
                             join(processor::levels(), ", cpu:")));
}

/// Those whose code the request's device runs, the best first.
std::vector<std::string> usable_architectures(const jit::request& request) {
  std::vector<std::string> names;
  if (request.isa == jit::instruction_set::ptx) {
    for (std::uint64_t sm = std::min(sm_of(request.options.arch), newest_sm); sm >= oldest_sm; --sm)
      names.push_back(concat("sm_", sm));
  } else if (request.isa == jit::instruction_set::x86_64 && request.options.arch.empty()) {
    const auto levels = processor::supported_levels();
    names.assign(levels.rbegin(), levels.rend());
  } else {
    names.push_back(request.options.arch);
  }
  return names;
}

/// Entries that state the size of their traits have keys of their own, for release 0.1.0 to miss.
cache::key key_of(const linked_kernel& kernel, const jit::request& request, std::string_view arch,
                  bool states_size = true) {
  cache::key_builder key;
  if (states_size) key.add_text("sized traits");
  if (request.facts.shape.group_limit != 0) key.add(request.facts.shape.group_limit);
  return key.add(abi::version, kernel.digest, request.isa, request.facts.shape.folded_grid)
      .add_text(arch)
      .finish();
}

} // namespace

void check_target(std::string_view target) { request_for(target); }

void ship_kernel(image::descriptor& image, std::string_view target, const std::string& program) {
  jit::request request = request_for(target);
  const linked_kernel& kernel = link(image, kind_of(request.isa, request.options.arch));
  if (!kernel.constants.empty())
    throw error("it uses a specialization constant, which only the JIT can bind");
  request.image = kernel.image;
  request.demand = jit::demand_from_settings(request.isa);
  request.options.maths_library = find_maths_library(request.isa);
  request.libraries = kernel.libraries;
  request.addresses = kernel.addresses;

  const image::kind kind = kernel.image->kind;
  const bool runs_grid = request.isa != jit::instruction_set::x86_64 &&
                         (kind == image::kind::range || kind == image::kind::nd_range);
  std::vector<abi::shape_facts> launches(1);
  if (runs_grid) launches.push_back({.folded_grid = true});
  if (runs_grid && kind == image::kind::nd_range && kernel.image->required_local_size[0] == 0)
    launches.push_back({.group_limit = abi::small_group_limit});
  for (const abi::shape_facts& launch : launches) {
    request.facts.shape = general_shape(*kernel.image, launch);
    const cache::key key = key_of(kernel, request, request.options.arch);
    request.dump_prefix = dump_prefix(settings::text("FALX_DUMP").value_or(""), *kernel.image, key);
    cache::save_shipped(program, key, pack(run_jit(request)));
  }
}

std::string obstacle_on_target(image::descriptor& kernel, std::string_view target) {
  const jit::request request = request_for(target);
  const device_kind device = kind_of(request.isa, request.options.arch);
  const image::contents& image = contents_of(pass_for(kernel, device));
  if (std::string lack = lack_of_code(image, device); !lack.empty()) return lack;
  const std::uint32_t size = image.required_sub_group_size;
  const bool has_wide_waves = request.options.arch.starts_with("gfx9");
  const bool has_size = size == 0 || (request.isa == jit::instruction_set::x86_64
                                          ? size == 8 || size == 16 || size == 32
                                          : abi::fits_in_warp(size, has_wide_waves ? 64 : 32));
  if (!has_size) return concat("it needs sub-groups of ", size);
  const auto other_type =
      request.isa == jit::instruction_set::x86_64 ? sycl::aspect::gpu : sycl::aspect::cpu;
  for (const sycl::aspect each : {other_type, sycl::aspect::accelerator, sycl::aspect::custom})
    if (std::ranges::count(image.required_aspects, static_cast<std::uint32_t>(each)) != 0)
      return concat("it needs aspect::", name_of(each));
  return {};
}

std::optional<jit::compiled_kernel> find_shipped(const linked_kernel& kernel,
                                                 const jit::request& request) {
  const abi::shape_facts& shape = request.facts.shape;
  const abi::facts general{general_shape(
      *kernel.image, {.folded_grid = shape.folded_grid, .group_limit = shape.group_limit})};
  if (request.facts != general || request.hints != abi::hints{} || request.plan)
    return std::nullopt;
  const std::string program = file_holding(kernel);
  if (program.empty()) return std::nullopt;
  for (const std::string& arch : usable_architectures(request))
    for (const bool states_size : {true, false})
      if (auto code =
              unpack(cache::load_shipped(program, key_of(kernel, request, arch, states_size)),
                     states_size))
        return code;
  if (shape.group_limit == 0) return std::nullopt;
  jit::request for_any_group = request;
  for_any_group.facts.shape.group_limit = 0;
  return find_shipped(kernel, for_any_group);
}

std::string file_holding(const linked_kernel& kernel) {
  Dl_info unused{};
  link_map* file = nullptr;
  if (dladdr1(kernel.descriptor, &unused, reinterpret_cast<void**>(&file), RTLD_DL_LINKMAP) == 0)
    return {};
  std::error_code ignored;
  return std::filesystem::canonical(*file->l_name != 0 ? file->l_name : "/proc/self/exe", ignored);
}

} // namespace falx::runtime
