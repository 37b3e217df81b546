// Uses each function that Falx adds to oneMath on a small matrix, and prints the results.
#include <oneapi/mkl.hpp>

#include <mkl.h>

namespace mkl = oneapi::mkl;
namespace sparse = mkl::sparse;

int main() {
  sycl::queue q{sycl::property::queue::in_order()};
  const auto array = [&](auto first, auto... rest) {
    auto *data = sycl::malloc_shared<decltype(first)>(1 + sizeof...(rest), q);
    const decltype(first) values[] = {first, static_cast<decltype(first)>(rest)...};
    return std::copy_backward(std::begin(values), std::end(values), data + std::size(values));
  };
  const auto show = [&](const char *what, const auto *data, int count) {
    q.wait();
    std::printf("%s", what);
    for (int i = 0; i < count; ++i)
      std::printf(" %g", double(data[i]));
    std::puts("");
  };
  constexpr auto plain = mkl::transpose::nontrans, turned = mkl::transpose::trans;

  sycl::half *halves = array(sycl::half(1), 2, 3, 0);
  mkl::blas::dot(q, 3, halves, 1, halves, -1, halves + 3);
  show("dot", halves + 3, 1);
  std::int64_t *index = array(std::int64_t(0));
  mkl::blas::iamax(q, 3, array(1.F, 9, 2), 1, index, mkl::index_base::one);
  show("iamax", index, 1);
  std::int8_t *bytes = array(std::int8_t(1), 2, 3, 4, 5, 6);
  int *sums = array(1, 1, 1, 1);
  mkl::blas::gemm(q, plain, turned, 2, 2, 3, 2, bytes, 2, bytes, 2, 1, sums, 2, mkl::blas::compute_mode::any);
  show("gemm", sums, 4);
  mkl::blas::row_major::gemm(q, plain, plain, 2, 2, 3, array(1.F), bytes, 3, bytes, 2, array(0.F), sums, 2);
  show("gemm by rows", sums, 4);

  mkl::blas::dgmm(q, mkl::side::left, 2, 2, sums, 2, array(1, 10), 1, sums, 2);
  show("dgmm", sums, 4);

  double *heights = array(1., 2, 6);
  mkl::lapack::gels_batch<double>(q, plain, 3, 2, 1, array(1., 1, 1, 0, 1, 2), 3, 6, heights, 3, 3, 1,
                                  nullptr, 0);
  show("line", heights, 2);

  // Both are  1 0 2
  //           0 3 4
  sparse::matrix_handle_t compressed = nullptr, listed = nullptr, copy = nullptr;
  for (sparse::matrix_handle_t *handle : {&compressed, &listed, &copy})
    sparse::init_matrix_handle(handle);
  int *columns = array(3, 1, 3, 2);
  float *values = array(2.F, 1, 4, 3), *x = array(1.F, 10, 100, 2, 20, 200), *y = array(1.F, 1, 1, 1);
  sparse::set_csr_data(q, compressed, 2, 3, mkl::index_base::one, array(1, 3, 5), columns, values);
  sparse::set_coo_data(q, listed, 2, 3, 4, mkl::index_base::zero, array(std::int64_t(1), 0, 1, 0),
                       array(std::int64_t(2), 0, 1, 2), array(4.F, 1, 3, 2));
  sparse::gemv(q, plain, 2, compressed, x, 1, y);
  show("gemv", y, 2);
  sparse::gemv(q, turned, 1, compressed, x, 0, y);
  show("turned", y, 3);
  sparse::gemm(q, mkl::layout::row_major, plain, turned, 1, listed, x, 2, 3, 0, y, 2);
  show("sparse gemm", y, 4);
  int *new_rows = array(0, 0, 0, 0), *new_columns = array(0, 0, 0, 0);
  sparse::set_csr_data(q, copy, 3, 2, mkl::index_base::zero, new_rows, new_columns, y);
  sparse::omatcopy(q, turned, compressed, copy);
  show("rows", new_rows, 4);
  show("columns", new_columns, 4);
  show("values", y, 4);
  sparse::sort_matrix(q, compressed);
  show("sorted", values, 4);
  for (sparse::matrix_handle_t *handle : {&compressed, &listed, &copy})
    sparse::release_matrix_handle(q, handle);

  float *solved = array(8.F, 0, 9);
  mkl::blas::trsm_batch(q, mkl::side::left, mkl::uplo::upper, plain, mkl::diag::nonunit, 1, 1, 2.F,
                        array(4.F, 3), 1, 1, solved, 1, 2, 2);
  show("solved", solved, 3);

  void *memory = mkl_malloc(100, 256);
  std::printf("misaligned by %d\n", MKL_INT(reinterpret_cast<std::uintptr_t>(memory) % 256));
  mkl_free(memory);
}
