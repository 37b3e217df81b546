// Stands in for oneMath, with the few declarations that Falx's additions to it use.
#pragma once

#include <sycl/sycl.hpp>

namespace oneapi::math {

enum class transpose { nontrans, trans };
enum class side { left, right };
enum class uplo { upper, lower };
enum class diag { nonunit, unit };
enum class layout { row_major, col_major };
enum class index_base { zero, one };

struct exception {
  template <class... Details> explicit exception(const Details &.../*details*/) {}
};
using device_bad_alloc = exception;
using invalid_argument = exception;
using unimplemented = exception;
using uninitialized = exception;

namespace sparse {
using matrix_handle_t = struct matrix_handle *;
} // namespace sparse

namespace blas::column_major {
inline sycl::event iamax(sycl::queue &queue, std::int64_t n, const float *x, std::int64_t /*incx*/,
                         std::int64_t *result, const std::vector<sycl::event> &after) {
  return queue.single_task(after, [=] { *result = std::max_element(x, x + n) - x; });
}

/// Only for matrices of one element.
inline sycl::event trsm(sycl::queue &queue, side /*from*/, uplo /*part*/, transpose /*turn*/,
                        diag /*diagonal*/, std::int64_t /*m*/, std::int64_t /*n*/, float alpha,
                        const float *a, std::int64_t /*lda*/, float *b, std::int64_t /*ldb*/,
                        const std::vector<sycl::event> &after) {
  return queue.single_task(after, [=] { *b *= alpha / *a; });
}

template <class... Arguments> sycl::event trsm_batch(const Arguments &.../*arguments*/) {
  throw unimplemented();
}
} // namespace blas::column_major

} // namespace oneapi::math
