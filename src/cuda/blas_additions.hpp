// What cuBLAS adds to BLAS, on the host. Each function has the name and the parameters of a shape in
// blas_routines.hpp.
#pragma once

#include "blas_on_host.hpp"

namespace falx::cu::blas {

/// BLAS walks a vector with a negative step from its other end.
inline std::ptrdiff_t place_in_vector(int index, int n, std::ptrdiff_t step) {
  return (step < 0 ? index + 1 - n : index) * step;
}

template <class T> T conjugate_if(bool is_wanted, T x) {
  if constexpr (std::is_floating_point_v<T>)
    return x;
  else
    return is_wanted ? std::conj(x) : x;
}

/// The first row and the number of rows that a triangle has in a column.
inline std::pair<int, int> rows_of(cublasFillMode_t part, int n, int column) {
  return part == CUBLAS_FILL_MODE_LOWER ? std::pair(column, n - column) : std::pair(0, column + 1);
}

template <class T> void amin(host_blas &host, int n, const T *x, int step_x, int *result) {
  const auto *numbers = host.numbers(x);
  const auto size = [&](int i) {
    const auto number = numbers[place_in_vector(i, n, step_x)];
    return std::abs(std::real(number)) + std::abs(std::imag(number));
  };
  int least = 0;
  for (int i = 1; i < n && step_x > 0; ++i)
    least = size(i) < size(least) ? i : least;
  *host.reach(result) = n > 0 && step_x > 0 ? least + 1 : 0;
}

template <class T>
void dotu(host_blas &host, int n, const T *x, int step_x, const T *y, int step_y, T *result,
          bool conjugates = false) {
  const auto *left = host.numbers(x), *right = host.numbers(y);
  number_of<T> sum = 0;
  for (int i = 0; i < n; ++i)
    sum +=
        conjugate_if(conjugates, left[place_in_vector(i, n, step_x)]) * right[place_in_vector(i, n, step_y)];
  *host.numbers(result) = sum;
}

template <class T>
void dotc(host_blas &host, int n, const T *x, int step_x, const T *y, int step_y, T *result) {
  dotu(host, n, x, step_x, y, step_y, result, /*conjugates=*/true);
}

template <class T, class Real>
void rot(host_blas &host, int n, T *x, int step_x, T *y, int step_y, const Real *cosine, const T *sine) {
  const auto c = *host.numbers(cosine);
  const auto s = *host.numbers(sine);
  auto *firsts = host.numbers(x), *seconds = host.numbers(y);
  for (int i = 0; i < n; ++i) {
    auto &first = firsts[place_in_vector(i, n, step_x)], &second = seconds[place_in_vector(i, n, step_y)];
    second = c * second - conjugate_if(true, s) * std::exchange(first, c * first + s * second);
  }
}

template <class T, class... Rest>
void gemm(host_blas &host, cublasOperation_t turn_a, cublasOperation_t turn_b, int m, int n, int k,
          const T *alpha, Rest... rest) {
  host.call(letter_of<T> + std::string("gemm"), turn_a, turn_b, m, n, k, alpha, rest...);
}

/// One triangle of the product of `a` and the transpose of `b`, column by column.
template <class T>
void syrkx(host_blas &host, cublasFillMode_t part, cublasOperation_t turn, int n, int k, const T *alpha,
           const T *a, int step_a, const T *b, int step_b, const T *beta, T *c, int step_c,
           cublasOperation_t transpose = CUBLAS_OP_T) {
  const bool is_turned = turn != CUBLAS_OP_N;
  for (int column = 0; column < n; ++column) {
    const auto [first, rows] = rows_of(part, n, column);
    gemm(host, is_turned ? transpose : CUBLAS_OP_N, is_turned ? CUBLAS_OP_N : transpose, rows, 1, k, alpha,
         a + std::size_t(first) * (is_turned ? step_a : 1), step_a,
         b + std::size_t(column) * (is_turned ? step_b : 1), step_b, beta,
         c + first + std::size_t(column) * step_c, step_c);
  }
}

template <class T, class Real>
void herkx(host_blas &host, cublasFillMode_t part, cublasOperation_t turn, int n, int k, const T *alpha,
           const T *a, int step_a, const T *b, int step_b, const Real *beta, T *c, int step_c) {
  const T whole_beta{*host.reach(beta), 0};
  syrkx(host, part, turn, n, k, alpha, a, step_a, b, step_b, &whole_beta, c, step_c, CUBLAS_OP_C);
  T *result = host.reach(c);
  for (int i = 0; i < n; ++i)
    result[i + std::size_t(i) * step_c].y = 0;
}

/// A matrix whose factor is zero is not read.
template <class T>
void geam(host_blas &host, cublasOperation_t turn_a, cublasOperation_t turn_b, int m, int n, const T *alpha,
          const T *a, std::size_t step_a, const T *beta, const T *b, std::size_t step_b, T *c,
          std::size_t step_c) {
  const auto term = [&](const T *factor, cublasOperation_t turn, const T *matrix, std::size_t step) {
    return [=, scale = *host.numbers(factor), from = host.numbers(matrix)](int row, int column) {
      const std::size_t place = turn == CUBLAS_OP_N ? row + column * step : column + row * step;
      return scale == number_of<T>() ? scale : scale * conjugate_if(turn == CUBLAS_OP_C, from[place]);
    };
  };
  const auto first = term(alpha, turn_a, a, step_a), second = term(beta, turn_b, b, step_b);
  auto *sum = host.numbers(c);
  for (int column = 0; column < n; ++column)
    for (int row = 0; row < m; ++row)
      sum[row + column * step_c] = first(row, column) + second(row, column);
}

/// BLAS's own works in place.
template <class T>
void trmm(host_blas &host, cublasSideMode_t side, cublasFillMode_t part, cublasOperation_t turn,
          cublasDiagType_t diagonal, int m, int n, const T *alpha, const T *a, int step_a, const T *b,
          int step_b, T *c, int step_c) {
  for (std::size_t column = 0; b != c && column < std::size_t(n); ++column)
    std::copy_n(host.reach(b) + column * step_b, m, host.reach(c) + column * step_c);
  host.call(letter_of<T> + std::string("trmm"), side, part, turn, diagonal, m, n, alpha, a, step_a, c,
            step_c);
}

template <class T>
void dgmm(host_blas &host, cublasSideMode_t side, int m, int n, const T *a, std::size_t step_a, const T *x,
          int step_x, T *c, std::size_t step_c) {
  const auto *from = host.numbers(a), *scales = host.numbers(x);
  auto *to = host.numbers(c);
  for (int column = 0; column < n; ++column)
    for (int row = 0; row < m; ++row)
      to[row + column * step_c] =
          from[row + column * step_a] * scales[side == CUBLAS_SIDE_LEFT ? place_in_vector(row, m, step_x)
                                                                        : place_in_vector(column, n, step_x)];
}

template <class T>
void tpttr(host_blas &host, cublasFillMode_t part, int n, const T *packed, T *a, std::size_t step_a) {
  packed = host.reach(packed), a = host.reach(a);
  for (int column = 0; column < n; ++column) {
    const auto [first, rows] = rows_of(part, n, column);
    std::copy_n(std::exchange(packed, packed + rows), rows, a + first + column * step_a);
  }
}

template <class T>
void trttp(host_blas &host, cublasFillMode_t part, int n, const T *a, std::size_t step_a, T *packed) {
  packed = host.reach(packed), a = host.reach(a);
  for (int column = 0; column < n; ++column) {
    const auto [first, rows] = rows_of(part, n, column);
    packed = std::copy_n(a + first + column * step_a, rows, packed);
  }
}

#define FALX_BLAS_ON_HOST(shape)                                                                             \
  template <class T> void shape(host_blas &host, FALX_BLAS_##shape(FALX_BLAS_PARAMETER, T, T))

FALX_BLAS_ON_HOST(gemvBatched) {
  for (int i = 0; i < count; ++i)
    host.call(letter_of<T> + std::string("gemv"), turn, m, n, alpha, host.reach(a)[i], step_a,
              host.reach(b)[i], step_b, beta, host.reach(c)[i], step_c);
}

FALX_BLAS_ON_HOST(gemvStridedBatched) {
  for (int i = 0; i < count; ++i, a += stride_a, b += stride_b, c += stride_c)
    host.call(letter_of<T> + std::string("gemv"), turn, m, n, alpha, a, step_a, b, step_b, beta, c, step_c);
}

FALX_BLAS_ON_HOST(gemmBatched) {
  for (int i = 0; i < count; ++i)
    gemm(host, turn_a, turn_b, m, n, k, alpha, host.reach(a)[i], step_a, host.reach(b)[i], step_b, beta,
         host.reach(c)[i], step_c);
}

FALX_BLAS_ON_HOST(gemmStridedBatched) {
  for (int i = 0; i < count; ++i, a += stride_a, b += stride_b, c += stride_c)
    gemm(host, turn_a, turn_b, m, n, k, alpha, a, step_a, b, step_b, beta, c, step_c);
}

FALX_BLAS_ON_HOST(gemmGroupedBatched) {
  for (int i = 0; i < groups; a += count[i], b += count[i], c += count[i], ++i)
    gemmBatched(host, turn_a[i], turn_b[i], m[i], n[i], k[i], alpha + i, a, step_a[i], b, step_b[i], beta + i,
                c, step_c[i], count[i]);
}

FALX_BLAS_ON_HOST(trsmBatched) {
  for (int i = 0; i < count; ++i)
    host.call(letter_of<T> + std::string("trsm"), side, part, turn, diagonal, m, n, alpha, host.reach(a)[i],
              step_a, host.reach(b)[i], step_b);
}

} // namespace falx::cu::blas
