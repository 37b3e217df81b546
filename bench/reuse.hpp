// Inputs and checks for reuse.cpp and reuse.cu. Inputs are small whole numbers, so every sum is exact.
#pragma once

#include <cstdint>
#include <vector>

#include "bench.hpp"

namespace reuse {

constexpr int tile = 16;     // the side of every two-dimensional work-group
constexpr int radius = 3;    // of the convolution's filter
constexpr int features = 32; // of a point, in `distances` and `nearest`

struct sizes {
  int matrix, image, pairs, points, centres;
  explicit sizes(bool large)
      : matrix(large ? 4096 : 256), image(large ? 8192 : 1024), pairs(large ? 8192 : 512),
        points(large ? 1 << 21 : 1 << 14), centres(large ? 256 : 64) {}
};

inline std::vector<float> numbers(size_t n, uint32_t seed) {
  std::vector<float> values(n);
  for (float &value : values)
    value = float((seed = seed * 1664525u + 1013904223u) >> 28);
  return values;
}

// Compares about 2,000 elements, spread over the result, with `want(index)`.
template <class T, class F> void sample(const char *name, const std::vector<T> &got, F &&want) {
  for (size_t i = 0; i < got.size(); i += (got.size() / 2000) | 1)
    bench::expect(name, i, got[i], want(i));
  bench::expect(name, got.size() - 1, got.back(), want(got.size() - 1));
}

struct product {
  int n;
  std::vector<float> a, b;
  explicit product(int n) : n(n), a(numbers(size_t(n) * n, 1)), b(numbers(size_t(n) * n, 2)) {}

  void check_sums(const std::vector<float> &c) const {
    sample("naive_product", c, [&](size_t i) {
      float sum = 0;
      for (int k = 0; k < n; ++k)
        sum += a[i / n * n + k] * b[size_t(k) * n + i % n];
      return sum;
    });
  }
  void check_paths(const std::vector<float> &c) const {
    sample("min_plus_tiled", c, [&](size_t i) {
      float best = 1e30f;
      for (int k = 0; k < n; ++k)
        best = std::min(best, a[i / n * n + k] + b[size_t(k) * n + i % n]);
      return best;
    });
  }
};

// The input has a border of `radius` pixels on each side.
struct filtering {
  static constexpr int side = 2 * radius + 1;
  int n, pitch;
  std::vector<float> image, filter;
  explicit filtering(int n)
      : n(n), pitch(n + 2 * radius), image(numbers(size_t(pitch) * pitch, 3)),
        filter(numbers(side * side, 4)) {}

  void check(const std::vector<float> &out) const {
    sample("convolution", out, [&](size_t i) {
      float sum = 0;
      for (int k = 0; k < side * side; ++k)
        sum += filter[k] * image[(i / n + k / side) * pitch + i % n + k % side];
      return sum;
    });
  }
};

// Two sets of points, each stored feature by feature.
struct point_sets {
  int n, m;
  std::vector<float> p, q;
  point_sets(int n, int m)
      : n(n), m(m), p(numbers(size_t(n) * features, 5)), q(numbers(size_t(m) * features, 6)) {}

  float distance(size_t i, size_t j) const {
    float sum = 0;
    for (size_t f = 0; f < features; ++f)
      sum += (p[f * n + i] - q[f * m + j]) * (p[f * n + i] - q[f * m + j]);
    return sum;
  }
  void check_distances(const std::vector<float> &out) const {
    sample("distances", out, [&](size_t i) { return distance(i / m, i % m); });
  }
  void check_nearest(const std::vector<int> &out) const {
    sample("nearest", out, [&](size_t i) {
      int best = 0;
      for (int j = 1; j < m; ++j)
        if (distance(i, j) < distance(i, best))
          best = j;
      return best;
    });
  }
};

} // namespace reuse
