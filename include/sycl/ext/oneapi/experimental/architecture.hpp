// The names of sycl_ext_oneapi_device_architecture. Programs embed these values.
#pragma once

#include <cstdint>

namespace sycl::ext::oneapi::experimental {

/// The top byte of an architecture. An Intel GPU is `unknown` so far.
enum class arch_category { intel_gpu = 1, nvidia_gpu, amd_gpu };

#define FALX_NVIDIA(number) nvidia_gpu_sm_##number = 2ULL << 56 | (number),
#define FALX_AMD(number) amd_gpu_gfx##number = 3ULL << 56 | 0x##number,
// clang-format off
enum class architecture : std::uint64_t {
  unknown, x86_64, intel_cpu_spr, intel_cpu_gnr, intel_cpu_dmr,

  intel_gpu_bdw = 1ULL << 56, intel_gpu_skl, intel_gpu_kbl, intel_gpu_cfl, intel_gpu_apl,
  intel_gpu_glk, intel_gpu_whl, intel_gpu_aml, intel_gpu_cml, intel_gpu_icllp, intel_gpu_ehl,
  intel_gpu_tgllp, intel_gpu_rkl, intel_gpu_adl_s, intel_gpu_adl_p, intel_gpu_adl_n,
  intel_gpu_dg1, intel_gpu_acm_g10, intel_gpu_acm_g11, intel_gpu_acm_g12, intel_gpu_pvc,
  intel_gpu_pvc_vg, intel_gpu_mtl_u, intel_gpu_mtl_h, intel_gpu_arl_h, intel_gpu_bmg_g21,
  intel_gpu_bmg_g31, intel_gpu_lnl_m, intel_gpu_ptl_h, intel_gpu_ptl_u, intel_gpu_wcl,
  intel_gpu_nvl_s, intel_gpu_nvl_u, intel_gpu_nvl_p, intel_gpu_cri, intel_gpu_bxt = intel_gpu_apl,
  intel_gpu_icl = intel_gpu_icllp, intel_gpu_jsl = intel_gpu_ehl, intel_gpu_tgl = intel_gpu_tgllp,
  intel_gpu_rpl_s = intel_gpu_adl_s, intel_gpu_dg2_g10 = intel_gpu_acm_g10,
  intel_gpu_dg2_g11 = intel_gpu_acm_g11, intel_gpu_dg2_g12 = intel_gpu_acm_g12,
  intel_gpu_mtl_s = intel_gpu_mtl_u, intel_gpu_arl_u = intel_gpu_mtl_u,
  intel_gpu_arl_s = intel_gpu_mtl_u, intel_gpu_nvl_hx = intel_gpu_nvl_s,
  intel_gpu_nvl_ul = intel_gpu_nvl_s, intel_gpu_nvl_h = intel_gpu_nvl_u,

  FALX_NVIDIA(50) FALX_NVIDIA(52) FALX_NVIDIA(53) FALX_NVIDIA(60) FALX_NVIDIA(61) FALX_NVIDIA(62)
  FALX_NVIDIA(70) FALX_NVIDIA(72) FALX_NVIDIA(75) FALX_NVIDIA(80) FALX_NVIDIA(86) FALX_NVIDIA(87)
  FALX_NVIDIA(89) FALX_NVIDIA(90) FALX_NVIDIA(100) FALX_NVIDIA(103) FALX_NVIDIA(110)
  FALX_NVIDIA(120) FALX_NVIDIA(121) nvidia_gpu_sm_90a = nvidia_gpu_sm_90,

  FALX_AMD(700) FALX_AMD(701) FALX_AMD(702) FALX_AMD(801) FALX_AMD(802) FALX_AMD(803)
  FALX_AMD(805) FALX_AMD(810) FALX_AMD(900) FALX_AMD(902) FALX_AMD(904) FALX_AMD(906)
  FALX_AMD(908) FALX_AMD(909) FALX_AMD(90a) FALX_AMD(90c) FALX_AMD(940) FALX_AMD(941)
  FALX_AMD(942) FALX_AMD(950) FALX_AMD(1010) FALX_AMD(1011) FALX_AMD(1012) FALX_AMD(1013)
  FALX_AMD(1030) FALX_AMD(1031) FALX_AMD(1032) FALX_AMD(1033) FALX_AMD(1034) FALX_AMD(1035)
  FALX_AMD(1036) FALX_AMD(1100) FALX_AMD(1101) FALX_AMD(1102) FALX_AMD(1103) FALX_AMD(1150)
  FALX_AMD(1151) FALX_AMD(1200) FALX_AMD(1201)
};
// clang-format on
#undef FALX_AMD
#undef FALX_NVIDIA

namespace info::device {
struct architecture {
  using return_type = experimental::architecture;
};
} // namespace info::device

} // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

constexpr ext::oneapi::experimental::arch_category
category_of(ext::oneapi::experimental::architecture which) noexcept {
  return ext::oneapi::experimental::arch_category(static_cast<std::uint64_t>(which) >> 56);
}

} // namespace sycl::detail
