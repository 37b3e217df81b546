// Sizes, inputs and host references. Host code only: every twin solves the same
// problem and passes the same check.
#pragma once

#include "bench.hpp"

#include <cstdint>
#include <vector>

namespace problem {

using bench::expect;

// A reproducible pseudo-random number for an index.
inline uint32_t noise(uint64_t i) {
  i = (i + 1) * 0x9e3779b97f4a7c15ull;
  i = (i ^ (i >> 31)) * 0xd6e8feb86659fd93ull;
  return uint32_t(i >> 32);
}

// Values in [low, high).
template <class T> std::vector<T> reals(size_t n, uint64_t seed, double low, double high) {
  std::vector<T> v(n);
  for (size_t i = 0; i < n; ++i)
    v[i] = T(low + (high - low) * 0x1p-32 * noise(i + (seed << 40)));
  return v;
}

// Whole numbers in [0, limit), so that sums are exact in any order.
template <class T> std::vector<T> integers(size_t n, uint64_t seed, uint32_t limit) {
  std::vector<T> v(n);
  for (size_t i = 0; i < n; ++i)
    v[i] = T(noise(i + (seed << 40)) % limit);
  return v;
}

// Visits the two ends of [0, n) and `count` scattered indices, for costly references.
template <class F> void sample(size_t n, size_t count, F visit) {
  visit(0);
  visit(n - 1);
  for (size_t k = 0; k < count; ++k)
    visit(noise(k) % n);
}

// ---- stream ----

// The kernels run in the order copy, mul, add, triad, dot; each result is a multiple of `a`.
struct stream {
  static constexpr double scalar = 0.5;
  size_t n;
  std::vector<double> a;
  explicit stream(bool large) : n(size_t(1) << (large ? 27 : 23)), a(reals<double>(n, 1, 1, 2)) {}

  void check(const char *name, const std::vector<double> &got, double factor) const {
    for (size_t i = 0; i < n; ++i)
      expect(name, i, got[i], factor * a[i], 1e-14);
  }
  void check_copy(const std::vector<double> &c) const { check("copy", c, 1); }
  void check_mul(const std::vector<double> &b) const { check("mul", b, scalar); }
  void check_add(const std::vector<double> &c) const { check("add", c, 1 + scalar); }
  void check_triad(const std::vector<double> &got) const { check("triad", got, scalar * (2 + scalar)); }
  void check_dot(double got) const {
    double squares = 0;
    for (double x : a)
      squares += x * x;
    expect("dot", 0, got, squares * scalar * scalar * (2 + scalar), 1e-9);
  }
};

struct triad_float {
  static constexpr float scalar = 0.5f;
  size_t n;
  std::vector<float> b, c;
  explicit triad_float(bool large)
      : n(size_t(1) << (large ? 27 : 23)), b(reals<float>(n, 2, 1, 2)), c(reals<float>(n, 3, 1, 2)) {}

  void check(const std::vector<float> &a) const {
    for (size_t i = 0; i < n; ++i)
      expect("triad_float", i, a[i], b[i] + scalar * c[i], 1e-6);
  }
};

// ---- barrier ----

constexpr int tile = 16;        // edge of a two-dimensional work-group
constexpr int group_size = 256; // size of a one-dimensional work-group
constexpr int bins = 256;

struct matmul {
  size_t n;
  std::vector<float> a, b;
  explicit matmul(bool large)
      : n(large ? 4096 : 512), a(integers<float>(n * n, 1, 8)), b(integers<float>(n * n, 2, 8)) {}

  void check(const std::vector<float> &c) const {
    sample(n * n, 4096, [&](size_t i) {
      double sum = 0;
      for (size_t k = 0; k < n; ++k)
        sum += a[i / n * n + k] * b[k * n + i % n];
      expect("matmul", i, c[i], sum);
    });
  }
};

// Input of the reductions, the scan and the histogram.
struct sequence {
  size_t n, groups, histogram_groups;
  std::vector<int> in;
  explicit sequence(bool large)
      : n(size_t(1) << (large ? 28 : 22)), groups(n / group_size), histogram_groups(groups / 64),
        in(integers<int>(n, 3, bins)) {}

  void check_group_sums(const char *name, const std::vector<int> &sums) const {
    for (size_t g = 0; g < groups; ++g) {
      int sum = 0;
      for (int l = 0; l < group_size; ++l)
        sum += in[g * group_size + l];
      expect(name, g, sums[g], sum);
    }
  }
  void check_scan(const std::vector<int> &out) const {
    for (size_t first = 0; first < n; first += group_size) {
      int sum = 0;
      for (size_t i = first; i < first + group_size; ++i)
        expect("scan", i, out[i], sum += in[i]);
    }
  }
  void check_histogram(const std::vector<unsigned> &counts) const {
    std::vector<unsigned> want(bins);
    for (int x : in)
      ++want[x];
    for (int b = 0; b < bins; ++b)
      expect("histogram", b, counts[b], want[b]);
  }
};

// Input of the transpose and the five-point stencil (cells outside the image are zero).
struct image {
  size_t n;
  std::vector<float> in;
  explicit image(bool large) : n(large ? 16384 : 2048), in(reals<float>(n * n, 4, 0, 1)) {}

  void check_transpose(const std::vector<float> &out) const {
    for (size_t y0 = 0; y0 < n; y0 += tile)
      for (size_t x = 0; x < n; ++x)
        for (size_t y = y0; y < y0 + tile; ++y)
          expect("transpose", x * n + y, out[x * n + y], in[y * n + x]);
  }
  void check_stencil(const std::vector<float> &out) const {
    auto at = [&](size_t y, size_t x) { return y < n && x < n ? double(in[y * n + x]) : 0.0; };
    for (size_t y = 0; y < n; ++y)
      for (size_t x = 0; x < n; ++x)
        expect("stencil2d", y * n + x, out[y * n + x],
               0.5 * at(y, x) + 0.125 * (at(y - 1, x) + at(y + 1, x) + at(y, x - 1) + at(y, x + 1)), 1e-6);
  }
};

// ---- compute ----

struct alignas(16) body {
  float x, y, z, mass;
};
struct acceleration {
  float x, y, z;
};

struct nbody {
  static constexpr float softening = 0.01f;
  size_t n;
  std::vector<body> bodies;
  explicit nbody(bool large) : n(large ? 262144 : 4096), bodies(n) {
    const auto r = reals<float>(4 * n, 5, -1, 1);
    for (size_t i = 0; i < n; ++i)
      bodies[i] = {r[4 * i], r[4 * i + 1], r[4 * i + 2], (2 + r[4 * i + 3]) / n};
  }

  void check(const std::vector<acceleration> &got) const {
    sample(n, 256, [&](size_t i) {
      double ax = 0, ay = 0, az = 0;
      for (const body &other : bodies) {
        const double dx = other.x - bodies[i].x, dy = other.y - bodies[i].y, dz = other.z - bodies[i].z;
        const double r2 = dx * dx + dy * dy + dz * dz + softening, s = other.mass / (r2 * std::sqrt(r2));
        ax += dx * s, ay += dy * s, az += dz * s;
      }
      expect("nbody", i, got[i].x, ax, 1e-3);
      expect("nbody", i, got[i].y, ay, 1e-3);
      expect("nbody", i, got[i].z, az, 1e-3);
    });
  }
};

struct black_scholes {
  static constexpr float rate = 0.02f, volatility = 0.3f;
  size_t n;
  std::vector<float> spot, strike, years;
  explicit black_scholes(bool large)
      : n(size_t(1) << (large ? 27 : 21)), spot(reals<float>(n, 6, 5, 50)), strike(reals<float>(n, 7, 5, 50)),
        years(reals<float>(n, 8, 0.25, 10)) {}

  void check(const std::vector<float> &call, const std::vector<float> &put) const {
    auto normal = [](double d) { return 0.5 * std::erfc(-d / std::sqrt(2.0)); };
    sample(n, 200000, [&](size_t i) {
      const double s = spot[i], k = strike[i], t = years[i], spread = volatility * std::sqrt(t);
      const double d1 = (std::log(s / k) + rate * t) / spread + spread / 2, d2 = d1 - spread;
      const double discounted = k * std::exp(-rate * t);
      expect("black_scholes", i, call[i], s * normal(d1) - discounted * normal(d2), 2e-4);
      expect("black_scholes", i, put[i], discounted * normal(-d2) - s * normal(-d1), 2e-4);
    });
  }
};

struct mandelbrot {
  static constexpr float left = -2.25f, top = -1.5f;
  size_t n;
  int limit;
  float step;
  explicit mandelbrot(bool large) : n(large ? 16384 : 1024), limit(large ? 1024 : 256), step(3.0f / n) {}

  // Orbits near the boundary are chaotic, so rounding may change up to 1% of the pixels.
  void check(const std::vector<int> &counts) const {
    const size_t samples = 50000;
    size_t different = 0;
    sample(n * n, samples, [&](size_t i) {
      const size_t row = i / n, column = i % n;
      const float cx = left + step * column, cy = top + step * row;
      float x = 0, y = 0;
      int count = 0;
      for (; count < limit && x * x + y * y <= 4; ++count) {
        const float next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
      }
      different += counts[i] != count;
    });
    expect("mandelbrot", 0, double(different) / samples, 0, 0.01);
  }
};

// 4 to 28 entries in each row, scattered in a band around the diagonal.
struct spmv {
  size_t n;
  std::vector<int> row_start, column;
  std::vector<double> value, x;
  explicit spmv(bool large) : n(size_t(1) << (large ? 23 : 19)), row_start(1), x(reals<double>(n, 9, -1, 1)) {
    for (size_t row = 0; row < n; ++row) {
      size_t at = row + n - 2048;
      for (int k = 4 + noise(row) % 25; k > 0; --k) {
        at += 1 + noise(column.size()) % 256;
        column.push_back(int(at & (n - 1)));
      }
      row_start.push_back(int(column.size()));
    }
    value = reals<double>(column.size(), 10, -1, 1);
  }

  void check(const std::vector<double> &y) const {
    for (size_t row = 0; row < n; ++row) {
      double sum = 0;
      for (int k = row_start[row]; k < row_start[row + 1]; ++k)
        sum += value[k] * x[column[k]];
      expect("spmv", row, y[row], sum, 1e-12);
    }
  }
};

// An n^3 interior inside a one-cell border.
struct stencil3d {
  size_t n, edge;
  std::vector<double> in;
  explicit stencil3d(bool large)
      : n(large ? 512 : 192), edge(n + 2), in(reals<double>(edge * edge * edge, 11, 0, 1)) {}

  void check(const std::vector<double> &out) const {
    const size_t plane = edge * edge;
    for (size_t z = 1; z <= n; ++z)
      for (size_t y = 1; y <= n; ++y)
        for (size_t x = 1; x <= n; ++x) {
          const size_t i = z * plane + y * edge + x;
          const double around =
              in[i - 1] + in[i + 1] + in[i - edge] + in[i + edge] + in[i - plane] + in[i + plane];
          expect("stencil3d", i, out[i], 0.4 * in[i] + 0.1 * around, 1e-13);
        }
  }
};

// ---- latency ----

// Reports seconds per submission. `chain(count)` must zero a counter, increment it with
// `count` kernels, one after another, and return it.
template <class F> void run_latency(const char *name, bool large, F chain) {
  const int warm_up = 200, count = 20000;
  expect(name, 0, chain(warm_up), warm_up);
  double best = std::numeric_limits<double>::max();
  for (int i = 0; i < (large ? 10 : 2); ++i)
    best = std::min(best, bench::seconds([&] { expect(name, 0, chain(count), count); }));
  bench::report(name, best / count);
}

} // namespace problem
