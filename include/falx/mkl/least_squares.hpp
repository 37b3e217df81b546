// oneMKL's batches of least-squares problems in USM, which oneMath lacks. A work-item solves each problem, so
// this suits many small ones.
#pragma once

#include <falx/mkl/dense.hpp>

#include <complex>

namespace falx::mkl {

template <class T> T conjugate(T value) { return value; }
template <class T> std::complex<T> conjugate(std::complex<T> value) { return std::conj(value); }

/// Leaves R above the diagonal of `a` and on it, and the solutions in the first `n` rows of `b`. Each step
/// reflects one column onto its diagonal, by Householder's method.
template <class T> void solve_least_squares(int64_t m, int64_t n, int64_t sides, strided<T> a, strided<T> b) {
  for (int64_t k = 0; k < n; ++k) {
    decltype(std::abs(T())) length = 0;
    for (int64_t row = k; row < m; ++row)
      length = sycl::hypot(length, std::abs(a(row, k)));
    if (length == 0)
      continue;
    const T diagonal = a(k, k) == T(0) ? T(-length) : -length * (a(k, k) / std::abs(a(k, k)));
    const T lead = a(k, k) - diagonal, scale = -lead / diagonal;
    a(k, k) = 1;
    for (int64_t row = k + 1; row < m; ++row)
      a(row, k) /= lead;
    const auto reflect = [&](strided<T> matrix, int64_t column) {
      T along = 0;
      for (int64_t row = k; row < m; ++row)
        along += conjugate(a(row, k)) * matrix(row, column);
      for (int64_t row = k; row < m; ++row)
        matrix(row, column) -= scale * along * a(row, k);
    };
    for (int64_t column = k + 1; column < n; ++column)
      reflect(a, column);
    for (int64_t side = 0; side < sides; ++side)
      reflect(b, side);
    a(k, k) = diagonal;
  }
  for (int64_t side = 0; side < sides; ++side)
    for (int64_t row = n - 1; row >= 0; --row) {
      for (int64_t column = row + 1; column < n; ++column)
        b(row, side) -= a(row, column) * b(column, side);
      b(row, side) /= a(row, row);
    }
}

} // namespace falx::mkl

namespace oneapi::math::lapack {

/// None is needed, but callers take a null allocation for a failure.
template <class T, class... Shape>
std::int64_t gels_batch_scratchpad_size(sycl::queue & /*queue*/, transpose /*op*/, Shape... /*shape*/) {
  return 1;
}

template <class T>
sycl::event gels_batch(sycl::queue &queue, transpose op, std::int64_t m, std::int64_t n, std::int64_t sides,
                       T *a, std::int64_t lda, std::int64_t stride_a, T *b, std::int64_t ldb,
                       std::int64_t stride_b, std::int64_t problems, T * /*scratchpad*/,
                       std::int64_t /*scratchpad_size*/, const falx::mkl::events &after = {}) {
  if (op != transpose::nontrans || m < n)
    throw math::unimplemented("lapack", "gels_batch", "for a matrix that is transposed, or wider than high");
  return queue.parallel_for(sycl::range<1>(problems), after, [=](std::size_t i) {
    falx::mkl::solve_least_squares<T>(m, n, sides, {a + i * stride_a, lda, true},
                                      {b + i * stride_b, ldb, true});
  });
}

} // namespace oneapi::math::lapack
