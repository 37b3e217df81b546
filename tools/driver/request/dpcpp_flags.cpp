#include "driver/request/dpcpp_flags.hpp"

#include <cstdio>
#include <stdexcept>

namespace falx::tools {
namespace {

/// These ask for what Falx does anyway, or tune a step that it does not have.
constexpr std::string_view needless_flags =
    "-fsycl -lsycl -sycl-std=2020 --gcc-toolchain= -fsycl-unnamed-lambda -fno-sycl-unnamed-lambda "
    "-fsycl-device-code-split* -fsycl-id-queries-fit-in-int -fno-sycl-id-queries-fit-in-int -fsycl-rdc "
    "-fno-sycl-rdc -fsycl-early-optimizations -fno-sycl-early-optimizations -fsycl-dead-args-optimization "
    "-fno-sycl-dead-args-optimization -fsycl-max-parallel-link-jobs=* -fsycl-device-lib=* "
    "-fno-sycl-device-lib=* -fsycl-instrument-device-code -fno-sycl-instrument-device-code "
    "-fsycl-libspirv-path=* -fno-sycl-libspirv -fsycl-link-huge-device-code -flink-huge-device-code "
    "-fsycl-fp32-prec-sqrt";

struct synonym {
  std::string_view other, clang;
};

constexpr synonym synonyms[] = {
    {"-qopenmp", "-fopenmp"},
    {"-fiopenmp", "-fopenmp"},
    {"-fp-model=precise", "-ffp-model=precise"},
    {"-fp-model=strict", "-ffp-model=strict"},
    {"-fp-model=fast", "-ffp-model=fast"},
    {"-lineinfo", "-gline-tables-only"},
    {"-xHost", "-march=native"},
};

bool take_architecture(const std::string &flag, target_set &into) {
  if (!matches(flag, "--cuda-gpu-arch=* --offload-arch=*"))
    return false;
  for (const std::string &name : split(flag.substr(flag.find('=') + 1), ","))
    into.add_cuda_architecture(name);
  return true;
}

} // namespace

bool take_dpcpp_flag(const words &spelling, request &into) {
  const std::string &flag = spelling[0];
  for (const auto &[other, clang] : synonyms)
    if (flag == other) {
      into.arguments.push_back({argument::role::language, {std::string(clang)}, ""});
      return true;
    }
  if (const auto list = after("-fsycl-targets=", flag)) {
    into.targets.add_dpcpp_list(*list);
    return true;
  }
  if (matches(flag, "-Xsycl-target-* -Xs -Xcuda-ptxas")) {
    for (const std::string &inner : split(spelling[1], " "))
      if (!take_architecture(inner, into.targets))
        std::fprintf(stderr, "falx++: warning: '%s %s' has no effect\n", flag.c_str(), inner.c_str());
    return true;
  }
  if (matches(flag, needless_flags) || take_architecture(flag, into.targets))
    return true;
  // Such Makefiles often name their author's toolchain, and clang would only miss the standard headers.
  if (const auto folder = after("--gcc-toolchain=", flag); folder && !fs::exists(*folder)) {
    std::fprintf(stderr, "falx++: warning: ignoring '%s': there is no such folder\n", flag.c_str());
    return true;
  }
  if (matches(flag, "-fsycl* -fno-sycl* -sycl-std=*"))
    throw std::runtime_error("Falx has nothing that corresponds to DPC++'s '" + flag + "'; leave it out");
  return false;
}

} // namespace falx::tools
