#include "support/target_pass.hpp"

#include "support/text.hpp"

namespace falx {
namespace {

/// 0 unless it is as in "sm_90" or "sm_90a".
unsigned sm_number(std::string_view architecture) {
  if (!architecture.starts_with("sm_")) return 0;
  if (architecture.ends_with('a') || architecture.ends_with('f')) architecture.remove_suffix(1);
  return parse_unsigned(architecture.substr(3)).value_or(0);
}

/// "gfx90a:xnack-" is a gfx90a.
std::string_view without_features(std::string_view architecture) {
  return architecture.substr(0, architecture.find(':'));
}

} // namespace

const family_names& names_of(family which) {
  static constexpr family_names names[] = {{"other devices", "__SPIR__", "spir64"},
                                           {"NVIDIA GPUs", "__NVPTX__", "nvptx64-nvidia-cuda"},
                                           {"AMD GPUs", "__AMDGCN__", "amdgcn-amd-amdhsa"}};
  return names[static_cast<std::size_t>(which)];
}

std::vector<std::string_view> macros_that_tell(family which) {
  switch (which) {
  case family::nvidia: return {"__NVPTX__", "__PTX__", "__SYCL_CUDA_ARCH__"};
  case family::amd:
    return {"__AMDGCN__", "__AMDGPU__", "__AMDGCN_WAVEFRONT_SIZE", "__AMDGCN_WAVEFRONT_SIZE__",
            "__GFX9__"};
  default: return {"__SPIR__", "__SPIR64__"};
  }
}

target_pass target_pass::named(std::string_view text) {
  if (const unsigned number = sm_number(text)) return {family::nvidia, concat("sm_", number)};
  if (text == "gfx") return {family::amd};
  if (text.starts_with("gfx") && text.size() >= 6 && is_identifier(without_features(text)))
    return {family::amd, std::string(without_features(text))};
  return {};
}

std::string target_pass::text() const {
  if (!architecture.empty()) return architecture;
  return family == family::amd ? "gfx" : "spir64";
}

std::vector<std::string> target_pass::macros() const {
  std::vector<std::string> all{"__FALX_TARGET_PASS__=1", concat(names_of(family).macro, "=1")};
  if (family == family::portable) all.emplace_back("__SPIR64__=1");
  if (family == family::nvidia)
    all.insert(all.end(), {"__PTX__=1", "__FALX_NVIDIA_PASS__=1",
                           concat("__SYCL_CUDA_ARCH__=", 10 * sm_number(architecture))});
  if (family == family::amd) all.emplace_back("__AMDGPU__=1");
  if (family == family::amd && !architecture.empty()) {
    const std::string generation = architecture.substr(3, architecture.size() - 5);
    const int lanes = generation.size() == 1 ? 64 : 32;
    all.insert(all.end(), {concat("__", architecture, "__=1"), concat("__GFX", generation, "__=1"),
                           concat("__AMDGCN_WAVEFRONT_SIZE=", lanes),
                           concat("__AMDGCN_WAVEFRONT_SIZE__=", lanes)});
  }
  return all;
}

std::string target_pass::condition() const {
  if (family == family::nvidia)
    return concat("defined __NVPTX__ && __SYCL_CUDA_ARCH__ == ", 10 * sm_number(architecture));
  return concat("defined ", names_of(family).macro,
                architecture.empty() ? "" : concat(" && defined __", architecture, "__"));
}

unsigned target_pass::fitness_for(falx::family device, std::string_view device_architecture) const {
  if (family == family::portable) return 1;
  if (family != device) return 0;
  if (architecture.empty()) return 2;
  if (family == family::amd) return architecture == without_features(device_architecture) ? 3 : 0;
  const unsigned own = sm_number(architecture);
  return own <= sm_number(device_architecture) ? own : 0;
}

} // namespace falx
