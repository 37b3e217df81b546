#include "driver/commands/onemath.hpp"

#include <stdexcept>

namespace falx::tools {
namespace {

bool holds_onemath(const fs::path &root) { return fs::exists(root / "include/oneapi/math.hpp"); }

/// Where `ONEMATH_ROOT` says, or else with Falx, or else in one of the system's prefixes.
fs::path find_onemath(const installation &home) {
  const std::string named = environment("ONEMATH_ROOT");
  for (const fs::path &root : named.empty() ? std::vector<fs::path>{home.root, "/usr/local", "/usr"}
                                            : std::vector{fs::absolute(named)})
    if (holds_onemath(root))
      return root;
  throw std::runtime_error(
      "oneMKL's functions come from oneMath, which is not " +
      (named.empty() ? "installed" : "in ONEMATH_ROOT ('" + named + "')") +
      "; build https://github.com/uxlfoundation/oneMath with falx++ as docs/guide/libraries.md says, "
      "and set ONEMATH_ROOT to where you installed it");
}

} // namespace

words onemath_compile_flags(const installation &home, bool is_asked_for) {
  if (const std::string named = environment("ONEMATH_ROOT");
      !is_asked_for && (named.empty() || !holds_onemath(named)))
    return {};
  // Falx's names come before oneMath's own for oneMKL, which are deprecated and fewer.
  return {is_asked_for ? "-isystem" : "-idirafter", home.headers() / "falx/mkl", "-idirafter",
          find_onemath(home) / "include"};
}

words onemath_link_flags(const installation &home) {
  const fs::path libraries = find_onemath(home) / "lib";
  return {"-L" + libraries.string(), "-lonemath", "-Xlinker", "-rpath", "-Xlinker", libraries};
}

} // namespace falx::tools
