// The architectures of sycl_ext_oneapi_device_architecture, and the branches of a kernel that depend on them.
#pragma once

#include <falx/primitives/primitives.hpp>

namespace sycl::ext::oneapi::experimental {

// clang-format off
/// That of an NVIDIA GPU is its compute capability, and that of an AMD GPU is its name in hexadecimal.
enum class architecture : std::uint64_t {
  unknown, x86_64, intel_cpu_spr, intel_cpu_gnr, intel_cpu_dmr,

  nvidia_gpu_sm_50 = 50, nvidia_gpu_sm_52 = 52, nvidia_gpu_sm_53 = 53, nvidia_gpu_sm_60 = 60,
  nvidia_gpu_sm_61 = 61, nvidia_gpu_sm_62 = 62, nvidia_gpu_sm_70 = 70, nvidia_gpu_sm_72 = 72,
  nvidia_gpu_sm_75 = 75, nvidia_gpu_sm_80 = 80, nvidia_gpu_sm_86 = 86, nvidia_gpu_sm_87 = 87,
  nvidia_gpu_sm_89 = 89, nvidia_gpu_sm_90 = 90, nvidia_gpu_sm_90a = 91, nvidia_gpu_sm_100 = 100,
  nvidia_gpu_sm_120 = 120,

  intel_gpu_bdw = 1000, intel_gpu_skl, intel_gpu_kbl, intel_gpu_cfl, intel_gpu_apl, intel_gpu_glk,
  intel_gpu_whl, intel_gpu_aml, intel_gpu_cml, intel_gpu_icllp, intel_gpu_ehl, intel_gpu_tgllp, intel_gpu_rkl,
  intel_gpu_adl_s, intel_gpu_adl_p, intel_gpu_adl_n, intel_gpu_dg1, intel_gpu_acm_g10, intel_gpu_acm_g11,
  intel_gpu_acm_g12, intel_gpu_pvc, intel_gpu_pvc_vg, intel_gpu_mtl_u, intel_gpu_mtl_h, intel_gpu_arl_h,
  intel_gpu_bmg_g21, intel_gpu_bmg_g31, intel_gpu_lnl_m, intel_gpu_ptl_h, intel_gpu_ptl_u, intel_gpu_wcl,
  intel_gpu_bxt = intel_gpu_apl, intel_gpu_icl = intel_gpu_icllp, intel_gpu_jsl = intel_gpu_ehl,
  intel_gpu_tgl = intel_gpu_tgllp, intel_gpu_rpl_s = intel_gpu_adl_s, intel_gpu_dg2_g10 = intel_gpu_acm_g10,
  intel_gpu_dg2_g11 = intel_gpu_acm_g11, intel_gpu_dg2_g12 = intel_gpu_acm_g12,
  intel_gpu_mtl_s = intel_gpu_mtl_u, intel_gpu_arl_u = intel_gpu_mtl_u, intel_gpu_arl_s = intel_gpu_mtl_u,
  intel_gpu_8_0_0 = intel_gpu_bdw, intel_gpu_9_0_9 = intel_gpu_skl, intel_gpu_9_1_9 = intel_gpu_kbl,
  intel_gpu_9_2_9 = intel_gpu_cfl, intel_gpu_9_3_0 = intel_gpu_apl, intel_gpu_9_4_0 = intel_gpu_glk,
  intel_gpu_9_5_0 = intel_gpu_whl, intel_gpu_9_6_0 = intel_gpu_aml, intel_gpu_9_7_0 = intel_gpu_cml,
  intel_gpu_11_0_0 = intel_gpu_icllp, intel_gpu_11_2_0 = intel_gpu_ehl, intel_gpu_12_0_0 = intel_gpu_tgllp,
  intel_gpu_12_1_0 = intel_gpu_rkl, intel_gpu_12_2_0 = intel_gpu_adl_s, intel_gpu_12_3_0 = intel_gpu_adl_p,
  intel_gpu_12_4_0 = intel_gpu_adl_n, intel_gpu_12_10_0 = intel_gpu_dg1,
  intel_gpu_12_55_8 = intel_gpu_acm_g10, intel_gpu_12_56_5 = intel_gpu_acm_g11,
  intel_gpu_12_57_0 = intel_gpu_acm_g12, intel_gpu_12_60_7 = intel_gpu_pvc,
  intel_gpu_12_61_7 = intel_gpu_pvc_vg, intel_gpu_12_70_4 = intel_gpu_mtl_u,
  intel_gpu_12_71_4 = intel_gpu_mtl_h, intel_gpu_12_74_4 = intel_gpu_arl_h,
  intel_gpu_20_1_4 = intel_gpu_bmg_g21, intel_gpu_20_4_4 = intel_gpu_lnl_m,

  amd_gpu_gfx700 = 0x700, amd_gpu_gfx701 = 0x701, amd_gpu_gfx702 = 0x702, amd_gpu_gfx703 = 0x703,
  amd_gpu_gfx704 = 0x704, amd_gpu_gfx705 = 0x705, amd_gpu_gfx801 = 0x801, amd_gpu_gfx802 = 0x802,
  amd_gpu_gfx803 = 0x803, amd_gpu_gfx805 = 0x805, amd_gpu_gfx810 = 0x810, amd_gpu_gfx900 = 0x900,
  amd_gpu_gfx902 = 0x902, amd_gpu_gfx904 = 0x904, amd_gpu_gfx906 = 0x906, amd_gpu_gfx908 = 0x908,
  amd_gpu_gfx909 = 0x909, amd_gpu_gfx90a = 0x90a, amd_gpu_gfx90c = 0x90c, amd_gpu_gfx940 = 0x940,
  amd_gpu_gfx941 = 0x941, amd_gpu_gfx942 = 0x942, amd_gpu_gfx950 = 0x950, amd_gpu_gfx1010 = 0x1010,
  amd_gpu_gfx1011 = 0x1011, amd_gpu_gfx1012 = 0x1012, amd_gpu_gfx1013 = 0x1013, amd_gpu_gfx1030 = 0x1030,
  amd_gpu_gfx1031 = 0x1031, amd_gpu_gfx1032 = 0x1032, amd_gpu_gfx1033 = 0x1033, amd_gpu_gfx1034 = 0x1034,
  amd_gpu_gfx1035 = 0x1035, amd_gpu_gfx1036 = 0x1036, amd_gpu_gfx1100 = 0x1100, amd_gpu_gfx1101 = 0x1101,
  amd_gpu_gfx1102 = 0x1102, amd_gpu_gfx1103 = 0x1103, amd_gpu_gfx1150 = 0x1150, amd_gpu_gfx1151 = 0x1151,
  amd_gpu_gfx1200 = 0x1200, amd_gpu_gfx1201 = 0x1201,
};
// clang-format on

enum class arch_category : int { intel_gpu, nvidia_gpu, amd_gpu };

} // namespace sycl::ext::oneapi::experimental

namespace falx::detail {

/// Architectures from `first` up to `end`, by their numbers.
struct architectures {
  std::uint32_t first, end;

  FALX_HD constexpr bool contain(std::uint64_t number) const { return number >= first && number < end; }
};

FALX_HD constexpr architectures family_of(sycl::ext::oneapi::experimental::arch_category category) {
  return category == decltype(category)::nvidia_gpu  ? architectures{50, 1000}
         : category == decltype(category)::intel_gpu ? architectures{1000, 0x700}
                                                     : architectures{0x700, 0x2000};
}

FALX_HD constexpr architectures family_of(sycl::ext::oneapi::experimental::architecture member) {
  const auto number = static_cast<std::uint32_t>(member);
  return number == 0      ? architectures{0, 1}
         : number < 50    ? architectures{1, 50}
         : number < 1000  ? architectures{50, 1000}
         : number < 0x700 ? architectures{1000, 0x700}
                          : architectures{0x700, 0x2000};
}

template <std::uint32_t First, std::uint32_t End> FALX_HD bool runs_within() {
  using sycl::ext::oneapi::experimental::arch_category;
  using sycl::ext::oneapi::experimental::architecture;
  if constexpr (family_of(arch_category::nvidia_gpu).contain(First))
    return primitive::on_cuda() && primitive::architecture_at_least(First) &&
           !primitive::architecture_at_least(End);
  else if constexpr (family_of(arch_category::amd_gpu).contain(First))
    return primitive::on_hip() && primitive::architecture_at_least(First) &&
           !primitive::architecture_at_least(End);
  else
    return architectures{First, End}.contain(static_cast<std::uint64_t>(architecture::x86_64)) &&
           !primitive::on_gpu();
}

// The comparisons, each as the architectures that it is true of.
#define FALX_ARCHITECTURE_TESTS(X)                                                                           \
  X(lt, falx::detail::family_of(Arch).first, static_cast<std::uint32_t>(Arch))                               \
  X(le, falx::detail::family_of(Arch).first, static_cast<std::uint32_t>(Arch) + 1)                           \
  X(gt, static_cast<std::uint32_t>(Arch) + 1, falx::detail::family_of(Arch).end)                             \
  X(ge, static_cast<std::uint32_t>(Arch), falx::detail::family_of(Arch).end)

/// A chain of tests, of which the first that holds calls its function.
class architecture_chain {
  using architecture = sycl::ext::oneapi::experimental::architecture;
  using arch_category = sycl::ext::oneapi::experimental::arch_category;

public:
  template <architecture... Archs, class T> FALX_HD architecture_chain else_if_architecture_is(T fn) const {
    return next(
        (runs_within<static_cast<std::uint32_t>(Archs), static_cast<std::uint32_t>(Archs) + 1>() || ...), fn);
  }
  template <arch_category... Categories, class T>
  FALX_HD architecture_chain else_if_architecture_is(T fn) const {
    return next((runs_within<family_of(Categories).first, family_of(Categories).end>() || ...), fn);
  }
  template <architecture First, architecture Last, class T>
  FALX_HD architecture_chain else_if_architecture_is_between(T fn) const {
    static_assert(family_of(First).first == family_of(Last).first,
                  "the two architectures must be of one family");
    return next(runs_within<static_cast<std::uint32_t>(First), static_cast<std::uint32_t>(Last) + 1>(), fn);
  }
#define FALX_ELSE_IF(name, first, end)                                                                       \
  template <architecture Arch, class T>                                                                      \
  FALX_HD architecture_chain else_if_architecture_is_##name(T fn) const {                                    \
    return next(runs_within<first, end>(), fn);                                                              \
  }
  FALX_ARCHITECTURE_TESTS(FALX_ELSE_IF)
#undef FALX_ELSE_IF

  template <class T> FALX_HD void otherwise(T fn) const { next(true, fn); }

private:
  template <class T> FALX_HD architecture_chain next(bool holds, T &fn) const {
    if (holds && !is_decided_)
      fn();
    architecture_chain rest;
    rest.is_decided_ = is_decided_ || holds;
    return rest;
  }

  bool is_decided_ = false;
};

} // namespace falx::detail

namespace sycl::ext::oneapi::experimental {

template <architecture... Archs, class T> FALX_HD auto if_architecture_is(T fn) {
  return falx::detail::architecture_chain().else_if_architecture_is<Archs...>(fn);
}
template <arch_category... Categories, class T> FALX_HD auto if_architecture_is(T fn) {
  return falx::detail::architecture_chain().else_if_architecture_is<Categories...>(fn);
}
template <architecture First, architecture Last, class T> FALX_HD auto if_architecture_is_between(T fn) {
  return falx::detail::architecture_chain().else_if_architecture_is_between<First, Last>(fn);
}
#define FALX_IF(name, ...)                                                                                   \
  template <architecture Arch, class T> FALX_HD auto if_architecture_is_##name(T fn) {                       \
    return falx::detail::architecture_chain().else_if_architecture_is_##name<Arch>(fn);                      \
  }
FALX_ARCHITECTURE_TESTS(FALX_IF)
#undef FALX_IF
#undef FALX_ARCHITECTURE_TESTS

} // namespace sycl::ext::oneapi::experimental
