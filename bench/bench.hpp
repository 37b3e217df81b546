// Arguments, timing and checking shared by the SYCL, OpenMP and CUDA programs.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <string>

namespace bench {

// True for "--size large"; false for "--size small" or no arguments.
inline bool is_large(int argc, char **argv) {
  if (argc == 1)
    return false;
  if (argc == 3 && std::string(argv[1]) == "--size") {
    const std::string size = argv[2];
    if (size == "small" || size == "large")
      return size == "large";
  }
  std::fprintf(stderr, "usage: %s [--size small|large]\n", argv[0]);
  std::exit(2);
}

template <class F> double seconds(F &&work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

inline void report(const char *name, double time) {
  std::printf("%s %.6e\n", name, time);
  std::fflush(stdout);
}

// Warms up once, then reports the best of up to 20 runs (at least 3, however slow).
// `work` must wait for its result and give the same result every time.
template <class F> void run(const char *name, F &&work) {
  work();
  double best = std::numeric_limits<double>::max(), total = 0;
  for (int i = 0; i < 20 && (i < 3 || total < 0.15); ++i) {
    const double time = seconds(work);
    best = std::min(best, time);
    total += time;
  }
  report(name, best);
}

// Exits with status 1 unless `got` is within tolerance * max(1, |want|) of `want`.
inline void expect(const char *name, size_t index, double got, double want, double tolerance = 0) {
  if (std::fabs(got - want) <= tolerance * std::max(1.0, std::fabs(want)))
    return;
  std::fprintf(stderr, "%s: mismatch at %zu: got %.17g, expected %.17g\n", name, index, got, want);
  std::exit(1);
}

} // namespace bench
