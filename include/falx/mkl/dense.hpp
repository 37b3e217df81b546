// The BLAS functions on USM that oneMKL has and oneMath lacks. Those for other types are plain kernels, far
// slower than a vendor's library.
#pragma once

#include <oneapi/math.hpp>
#include <sycl/sycl.hpp>

namespace oneapi::math::blas {

/// Each allows a less exact algorithm, and none demands one.
enum class compute_mode : std::uint64_t {
  unset = 0,
  float_to_bf16 = 1 << 0,
  float_to_bf16x2 = 1 << 1,
  float_to_bf16x3 = 1 << 2,
  float_to_tf32 = 1 << 3,
  complex_3m = 1 << 4,
  any = 0xff,
  standard = 1 << 8,
  prefer_alternate = 1 << 9,
  force_alternate = 1 << 10,
};

constexpr compute_mode operator|(compute_mode left, compute_mode right) {
  return static_cast<compute_mode>(static_cast<std::uint64_t>(left) | static_cast<std::uint64_t>(right));
}

} // namespace oneapi::math::blas

namespace falx::mkl {

using events = std::vector<sycl::event>;
using oneapi::math::transpose;
using std::int64_t;

template <class T, class... Choices>
using if_among = std::enable_if_t<(std::is_same_v<T, Choices> || ...), sycl::event>;

/// A matrix whose element (row, column) lies at `row * down + column * across`.
template <class T> struct strided {
  strided(T *start, int64_t leading, bool rows_are_adjacent)
      : data(start), down(rows_are_adjacent ? 1 : leading), across(rows_are_adjacent ? leading : 1) {}
  T &operator()(int64_t row, int64_t column) const { return data[row * down + column * across]; }

  T *data;
  int64_t down, across;
};

/// Where the inputs have the type `In` and the result `Out`, oneMath has no `gemm`.
template <class In, class Out>
using if_gemm_is_missing =
    if_among<std::pair<In, Out>, std::pair<sycl::ext::oneapi::bfloat16, sycl::ext::oneapi::bfloat16>,
             std::pair<std::int8_t, std::int32_t>, std::pair<std::int8_t, float>>;

template <class In, class Out>
sycl::event multiply(sycl::queue &queue, int64_t m, int64_t n, int64_t k, float alpha, strided<const In> a,
                     strided<const In> b, float beta, strided<Out> c, const events &after) {
  using sum_type = std::conditional_t<std::is_integral_v<In>, std::int32_t, float>;
  using scaled_type = std::conditional_t<std::is_integral_v<In>, double, float>; // It holds any such sum.
  return queue.parallel_for(sycl::range<2>(n, m), after, [=](sycl::id<2> at) {
    sum_type sum = 0;
    for (int64_t i = 0; i < k; ++i)
      sum += sum_type(a(at[1], i)) * sum_type(b(i, at[0]));
    Out &result = c(at[1], at[0]);
    const scaled_type scaled = alpha * scaled_type(sum) + (beta == 0 ? 0 : beta * scaled_type(result));
    result = Out(std::is_integral_v<Out> ? sycl::rint(scaled) : scaled);
  });
}

/// A negative step walks the vector backwards from its end.
template <class T> const T *first_element(const T *vector, int64_t count, int64_t step) {
  return step < 0 && count > 0 ? vector - (count - 1) * step : vector;
}

/// Multiplies each row, or else each column, by its element of `factors`.
template <class T>
sycl::event scale(sycl::queue &queue, bool by_row, int64_t m, int64_t n, strided<const T> a, const T *factors,
                  int64_t step, strided<T> c, const events &after) {
  factors = first_element(factors, by_row ? m : n, step);
  return queue.parallel_for(sycl::range<2>(n, m), after, [=](sycl::id<2> at) {
    c(at[1], at[0]) = a(at[1], at[0]) * factors[static_cast<int64_t>(at[by_row]) * step];
  });
}

/// A scalar that is passed by its address. One in USM may be the result of an earlier command.
template <class T> T value_at(sycl::queue &queue, const T *address, const events &after) {
  if (sycl::get_pointer_type(address, queue.get_context()) == sycl::usm::alloc::unknown)
    return *address;
  T value;
  queue.copy(address, &value, 1, after).wait();
  return value;
}

/// The functions that are the same for both layouts.
namespace any_layout {

template <class T>
if_among<T, sycl::half, sycl::ext::oneapi::bfloat16> dot(sycl::queue &queue, int64_t n, const T *x,
                                                         int64_t incx, const T *y, int64_t incy, T *result,
                                                         const events &after = {}) {
  float *sum = sycl::malloc_device<float>(1, queue);
  if (!sum)
    throw oneapi::math::device_bad_alloc("blas", "dot", queue.get_device());
  x = first_element(x, n, incx);
  y = first_element(y, n, incy);
  const sycl::event summed = queue.parallel_for(
      sycl::range<1>(std::max<int64_t>(n, 0)), after,
      sycl::reduction(sum, sycl::plus<>(), sycl::property::reduction::initialize_to_identity()),
      [=](sycl::id<1> at, auto &total) {
        const auto i = static_cast<int64_t>(at);
        total += float(x[i * incx]) * float(y[i * incy]);
      });
  const sycl::event stored = queue.single_task(summed, [=] { *result = T(*sum); });
  queue.submit([&](sycl::handler &cgh) {
    cgh.depends_on(stored);
    cgh.host_task([sum, context = queue.get_context()] { sycl::free(sum, context); });
  });
  return stored;
}

} // namespace any_layout

/// oneMath counts from zero. An empty vector gives zero in either base.
template <class Queue>
sycl::event rebase(Queue &queue, const sycl::event &found, bool is_empty, int64_t *index,
                   oneapi::math::index_base base) {
  return base == oneapi::math::index_base::zero || is_empty ? found
                                                            : queue.single_task(found, [=] { ++*index; });
}

} // namespace falx::mkl

#define FALX_INDEX_SEARCH(name)                                                                              \
  template <class T>                                                                                         \
  sycl::event name(sycl::queue &queue, std::int64_t n, const T *x, std::int64_t incx, std::int64_t *result,  \
                   index_base base, const falx::mkl::events &after = {}) {                                   \
    return falx::mkl::rebase(queue, name(queue, n, x, incx, result, after), n < 1 || incx < 1, result,       \
                             base);                                                                          \
  }

#define FALX_LAYOUT(layout, by_columns)                                                                      \
  namespace oneapi::math::blas::layout {                                                                     \
  using falx::mkl::any_layout::dot;                                                                          \
  FALX_INDEX_SEARCH(iamax)                                                                                   \
  FALX_INDEX_SEARCH(iamin)                                                                                   \
  template <class T>                                                                                         \
  sycl::event dgmm(sycl::queue &queue, side from, std::int64_t m, std::int64_t n, const T *a,                \
                   std::int64_t lda, const T *x, std::int64_t incx, T *c, std::int64_t ldc,                  \
                   const falx::mkl::events &after = {}) {                                                    \
    return falx::mkl::scale<T>(queue, from == side::left, m, n, {a, lda, by_columns}, x, incx,               \
                               {c, ldc, by_columns}, after);                                                 \
  }                                                                                                          \
  template <class In, class Out>                                                                             \
  falx::mkl::if_gemm_is_missing<In, Out>                                                                     \
  gemm(sycl::queue &queue, transpose transa, transpose transb, std::int64_t m, std::int64_t n,               \
       std::int64_t k, float alpha, const In *a, std::int64_t lda, const In *b, std::int64_t ldb,            \
       float beta, Out *c, std::int64_t ldc, const falx::mkl::events &after = {}) {                          \
    return falx::mkl::multiply<In, Out>(                                                                     \
        queue, m, n, k, alpha, {a, lda, (transa == transpose::nontrans) == (by_columns)},                    \
        {b, ldb, (transb == transpose::nontrans) == (by_columns)}, beta, {c, ldc, by_columns}, after);       \
  }                                                                                                          \
  template <class Scalar, class In, class Out>                                                               \
  sycl::event gemm(sycl::queue &queue, transpose transa, transpose transb, std::int64_t m, std::int64_t n,   \
                   std::int64_t k, const Scalar *alpha, const In *a, std::int64_t lda, const In *b,          \
                   std::int64_t ldb, const Scalar *beta, Out *c, std::int64_t ldc,                           \
                   const falx::mkl::events &after = {}) {                                                    \
    return gemm(queue, transa, transb, m, n, k, falx::mkl::value_at(queue, alpha, after), a, lda, b, ldb,    \
                falx::mkl::value_at(queue, beta, after), c, ldc, after);                                     \
  }                                                                                                          \
  template <class Alpha, class In, class Beta, class Out>                                                    \
  sycl::event gemm(sycl::queue &queue, transpose transa, transpose transb, std::int64_t m, std::int64_t n,   \
                   std::int64_t k, Alpha alpha, const In *a, std::int64_t lda, const In *b,                  \
                   std::int64_t ldb, Beta beta, Out *c, std::int64_t ldc, compute_mode /*mode*/,             \
                   const falx::mkl::events &after = {}) {                                                    \
    return gemm(queue, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, after);                 \
  }                                                                                                          \
  }

FALX_LAYOUT(column_major, true)
FALX_LAYOUT(row_major, false)
#undef FALX_LAYOUT
#undef FALX_INDEX_SEARCH
