// A strided batch of triangular solves, which oneMath declares but does not give to cuBLAS.
#pragma once

#include <falx/mkl/dense.hpp>

namespace falx::mkl {

inline constexpr auto solve_one_by_one =
    [](sycl::queue &queue, oneapi::math::side from, oneapi::math::uplo part, oneapi::math::transpose turn,
       oneapi::math::diag diagonal, int64_t m, int64_t n, auto alpha, const auto *a, int64_t lda,
       int64_t stride_a, auto *b, int64_t ldb, int64_t stride_b, int64_t count,
       const events &after = {}) -> sycl::event {
  events solved = after;
  for (int64_t i = 0; i < count; ++i)
    solved.push_back(oneapi::math::blas::column_major::trsm(
        queue, from, part, turn, diagonal, m, n, alpha, a + i * stride_a, lda, b + i * stride_b, ldb, after));
  return queue.ext_oneapi_submit_barrier(solved);
};

} // namespace falx::mkl

namespace oneapi::math::blas {

template <class... Arguments> auto trsm_batch(sycl::queue &queue, Arguments &&...arguments) {
  try {
    return column_major::trsm_batch(queue, arguments...);
  } catch (const unimplemented &) {
    if constexpr (std::is_invocable_v<decltype(falx::mkl::solve_one_by_one), sycl::queue &, Arguments &...>)
      return falx::mkl::solve_one_by_one(queue, arguments...);
    throw;
  }
}

} // namespace oneapi::math::blas
