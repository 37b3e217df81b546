#include "driver/request/dpcpp_flags.hpp"

#include <cstdio>
#include <stdexcept>

namespace falx::tools {
namespace {

/// These ask for what Falx does anyway, or tune a step that it does not have. Each has an opposite, which
/// begins with `-fno-`.
constexpr std::string_view needless_features =
    "sycl-allow-device-* sycl-allow-func-ptr sycl-dead-args-optimization sycl-decompose-functor "
    "sycl-device-code-split* sycl-device-lib* sycl-device-obj=* sycl-disable-range-rounding "
    "sycl-early-optimizations sycl-embed-ir sycl-enable-function-pointers sycl-esimd-* "
    "sycl-exp-range-rounding "
    "sycl-force-inline-kernel-lambda sycl-fp32-prec-sqrt sycl-fp64-conv-emu sycl-id-queries-* "
    "sycl-instrument-device-code sycl-libspirv* sycl-link-huge-device-code sycl-max-parallel-link-jobs=* "
    "sycl-optimize-non-user-code sycl-range-rounding=* sycl-rdc sycl-remove-unused-external-funcs "
    "sycl-unnamed-lambda sycl-use-bitcode sycl-use-footer sycl-use-integration-headers "
    "link-huge-device-code offload-fp32-prec-div offload-fp32-prec-sqrt preview-breaking-changes "
    "target-compile-fast target-export-symbols target-register-alloc-mode=* imf-precision=*";

constexpr std::string_view needless_flags =
    "-fsycl -lsycl -sycl-std=2020 --gcc-toolchain= --offload-compress --offload-compression-level=* -ipo "
    "-no-ipo "
    "-no-ftz -qopt-* -qno-opt-* -ax* -diag-disable=* -Wsycl-* -Wno-sycl-* -Werror=sycl-* -Wno-error=sycl-* "
    "-Wno-recommended-option -Rno-debug-disables-optimization";

struct synonym {
  std::string_view other, clang;
};

constexpr synonym synonyms[] = {
    {"-qopenmp", "-fopenmp"},
    {"-fiopenmp", "-fopenmp"},
    {"-fp-model=precise", "-ffp-model=precise"},
    {"-fp-model=strict", "-ffp-model=strict"},
    {"-fp-model=consistent", "-ffp-contract=off"},
    {"-fp-model=fast", "-ffp-model=fast"},
    {"-fp-model=fast=1", "-ffp-model=fast"},
    {"-fp-model=fast=2", "-ffp-model=fast"},
    {"-fma", "-ffp-contract=fast"},
    {"-no-fma", "-ffp-contract=off"},
    {"-qopenmp-simd", "-fopenmp-simd"},
    {"-fiopenmp-simd", "-fopenmp-simd"},
    {"-lineinfo", "-gline-tables-only"},
    {"-xHost", "-march=native"},
    {"-xhost", "-march=native"},
    {"-xCORE-AVX2", "-march=x86-64-v3"},
    {"-xCORE-AVX512", "-march=x86-64-v4"},
};

bool is_needless(const std::string &flag) {
  const auto feature = after(flag.starts_with("-fno-") ? "-fno-" : "-f", flag);
  return matches(flag, needless_flags) || (feature && matches(*feature, needless_features));
}

} // namespace

bool take_dpcpp_flag(const words &spelling, request &into) {
  const std::string flag = spelling[0] == "-fp-model" ? join(spelling, "=") : spelling[0];
  for (const auto &[other, clang] : synonyms)
    if (flag == other) {
      into.arguments.push_back({argument::role::language, {std::string(clang)}, ""});
      return true;
    }
  if (const auto list = after("-fsycl-targets=", flag)) {
    into.targets.add_dpcpp_list(*list);
    return true;
  }
  if (matches(flag, "-qmkl -qmkl=* -qmkl-ilp64* -qmkl-sycl-impl=* -onemkl -onemkl=* -lmkl_sycl*")) {
    into.onemath = true;
    return true;
  }
  if (is_needless(flag) || into.targets.add_architecture_flag(flag))
    return true;
  // Such Makefiles often name their author's toolchain, and clang would only miss the standard headers.
  if (const auto folder = after("--gcc-toolchain=", flag); folder && !fs::exists(*folder)) {
    std::fprintf(stderr, "falx++: warning: ignoring '%s': there is no such folder\n", flag.c_str());
    return true;
  }
  if (matches(flag, "-fopenmp-targets=spir64* -fiopenmp-targets=spir64*")) {
    std::fprintf(stderr, "falx++: warning: ignoring '%s': OpenMP's target regions will run on the host\n",
                 flag.c_str());
    return true;
  }
  if (matches(flag, "-fsycl* -fno-sycl* -sycl-std=*"))
    throw std::runtime_error("Falx has nothing that corresponds to DPC++'s '" + flag + "'; leave it out");
  return false;
}

} // namespace falx::tools
