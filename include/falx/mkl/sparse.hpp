// oneMKL's own interface to sparse matrices in USM, of real numbers, as plain kernels. oneMath has another,
// whose handles must not be mixed with these.
#pragma once

#include <falx/mkl/dense.hpp>

#include <variant>

namespace falx::mkl {

/// The user's arrays. `rows` has the start of each row, or in the coordinate format the row of each entry.
template <class Index> struct sparse_arrays {
  /// Calls `visit(row, column, entry)` for the entries of one row, or in the coordinate format for one entry.
  template <class Visit> void for_each_entry(int64_t part, const Visit &visit) const {
    if (!is_compressed)
      return visit(rows[part] - base, columns[part] - base, part);
    for (int64_t entry = rows[part] - base; entry < rows[part + 1] - base; ++entry)
      visit(part, columns[entry] - base, entry);
  }

  Index *rows, *columns;
  Index base;
  bool is_compressed;
};

struct sparse_matrix {
  int64_t height = 0, width = 0;
  int64_t parts = 0; ///< For `for_each_entry`.
  std::variant<sparse_arrays<std::int32_t>, sparse_arrays<int64_t>> arrays;
  std::variant<std::monostate, float *, double *> values;
};

using oneapi::math::sparse::matrix_handle_t;

inline sparse_matrix &matrix_of(matrix_handle_t handle, const char *function) {
  if (!handle)
    throw oneapi::math::uninitialized("sparse", function, "the handle needs init_matrix_handle");
  return *reinterpret_cast<sparse_matrix *>(handle);
}

template <class T> T *values_of(const sparse_matrix &matrix, const char *function) {
  if (!std::holds_alternative<T *>(matrix.values))
    throw oneapi::math::invalid_argument("sparse", function, "the matrix has no values of this type");
  return std::get<T *>(matrix.values);
}

/// Calls `action(arrays, values)` with the matrix's own types.
template <class Action>
sycl::event with_compressed(const sparse_matrix &matrix, const char *function, const Action &action) {
  const auto typed = [&](auto arrays, auto values) -> sycl::event {
    if constexpr (std::is_pointer_v<decltype(values)>)
      if (arrays.is_compressed)
        return action(arrays, values);
    throw oneapi::math::unimplemented("sparse", function, "for a matrix without set_csr_data");
  };
  return std::visit(typed, matrix.arrays, matrix.values);
}

/// `c = alpha * op(a) * b + beta * c`. Rows of the compressed format each belong to one item. Otherwise
/// several items add to one element, atomically.
template <class T>
sycl::event multiply_sparse(sycl::queue &queue, transpose op, T alpha, const sparse_matrix &a,
                            strided<const T> b, int64_t columns, T beta, strided<T> c, const events &after) {
  const T *values = values_of<T>(a, "gemv or gemm");
  const bool is_turned = op != transpose::nontrans;
  const auto scaled = [=](T old) { return beta == 0 ? T(0) : beta * old; };
  const auto launch = [&](auto arrays) {
    const sycl::range<2> parts(columns, a.parts);
    if (arrays.is_compressed && !is_turned)
      return queue.parallel_for(parts, after, [=](sycl::id<2> at) {
        T sum = 0;
        arrays.for_each_entry(
            at[1], [&](int64_t, int64_t column, int64_t entry) { sum += values[entry] * b(column, at[0]); });
        c(at[1], at[0]) = alpha * sum + scaled(c(at[1], at[0]));
      });
    const sycl::event begun =
        queue.parallel_for(sycl::range<2>(columns, is_turned ? a.width : a.height), after,
                           [=](sycl::id<2> at) { c(at[1], at[0]) = scaled(c(at[1], at[0])); });
    return queue.parallel_for(parts, begun, [=](sycl::id<2> at) {
      arrays.for_each_entry(at[1], [&](int64_t row, int64_t column, int64_t entry) {
        sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>(
            c(is_turned ? column : row, at[0])) += alpha * values[entry] * b(is_turned ? row : column, at[0]);
      });
    });
  };
  return std::visit(launch, a.arrays);
}

/// An item sorts each row, by Shell's method.
template <class Index, class T>
sycl::event sort_rows(sycl::queue &queue, int64_t height, sparse_arrays<Index> arrays, T *values,
                      const events &after) {
  return queue.parallel_for(sycl::range<1>(height), after, [=](std::size_t row) {
    const int64_t first = arrays.rows[row] - arrays.base, last = arrays.rows[row + 1] - arrays.base;
    for (int64_t gap = last - first; gap > 1;) {
      gap = gap < 5 ? 1 : gap * 5 / 11;
      for (int64_t next = first + gap; next < last; ++next)
        for (int64_t i = next; i >= first + gap && arrays.columns[i - gap] > arrays.columns[i]; i -= gap) {
          std::swap(arrays.columns[i - gap], arrays.columns[i]);
          std::swap(values[i - gap], values[i]);
        }
    }
  });
}

/// Counts the entries of each new row, sums the counts, and moves the entries. While they move, the element
/// of `to.rows` after a row's own says where its next entry goes.
template <class Index, class T>
sycl::event copy_entries(sycl::queue &queue, bool is_turned, int64_t height, sparse_arrays<Index> from,
                         const T *values, int64_t new_height, sparse_arrays<Index> to, T *new_values,
                         const events &after) {
  const auto advance = [=](int64_t row, int64_t column) {
    return sycl::atomic_ref<Index, sycl::memory_order::relaxed, sycl::memory_scope::device>(
        to.rows[(is_turned ? column : row) + 1])++;
  };
  sycl::event last = queue.fill(to.rows, Index(0), new_height + 1, after);
  last = queue.parallel_for(sycl::range<1>(height), last, [=](std::size_t part) {
    from.for_each_entry(part, [&](int64_t row, int64_t column, int64_t) { advance(row, column); });
  });
  last = queue.parallel_for(sycl::nd_range<1>(256, 256), last, [=](sycl::nd_item<1> item) {
    sycl::joint_exclusive_scan(item.get_group(), to.rows, to.rows + new_height + 1, to.rows, to.base,
                               sycl::plus<>());
  });
  last = queue.parallel_for(sycl::range<1>(height), last, [=](std::size_t part) {
    from.for_each_entry(part, [&](int64_t row, int64_t column, int64_t entry) {
      const Index place = advance(row, column) - to.base;
      to.columns[place] = Index(is_turned ? row : column) + to.base;
      new_values[place] = values[entry];
    });
  });
  return sort_rows(queue, new_height, to, new_values, {last});
}

} // namespace falx::mkl

namespace oneapi::math::sparse {

inline void init_matrix_handle(matrix_handle_t *handle) {
  *handle = reinterpret_cast<matrix_handle_t>(new falx::mkl::sparse_matrix);
}

/// Kernels hold copies of what they need, so the handle can go at once.
inline sycl::event release_matrix_handle(sycl::queue &queue, matrix_handle_t *handle,
                                         const falx::mkl::events &after = {}) {
  delete reinterpret_cast<falx::mkl::sparse_matrix *>(std::exchange(*handle, nullptr));
  return queue.ext_oneapi_submit_barrier(after);
}

template <class Index, class T>
sycl::event set_csr_data(sycl::queue &queue, matrix_handle_t handle, std::int64_t height, std::int64_t width,
                         index_base base, Index *row_starts, Index *columns, T *values,
                         const falx::mkl::events &after = {}) {
  falx::mkl::matrix_of(handle, "set_csr_data") = {
      height, width, height,
      falx::mkl::sparse_arrays<Index>{row_starts, columns, base == index_base::one, true}, values};
  return queue.ext_oneapi_submit_barrier(after);
}

template <class Index, class T>
sycl::event set_csr_data(sycl::queue &queue, matrix_handle_t handle, std::int64_t height, std::int64_t width,
                         std::int64_t /*entries*/, index_base base, Index *row_starts, Index *columns,
                         T *values, const falx::mkl::events &after = {}) {
  return set_csr_data(queue, handle, height, width, base, row_starts, columns, values, after);
}

template <class Index, class T>
sycl::event set_coo_data(sycl::queue &queue, matrix_handle_t handle, std::int64_t height, std::int64_t width,
                         std::int64_t entries, index_base base, Index *rows, Index *columns, T *values,
                         const falx::mkl::events &after = {}) {
  falx::mkl::matrix_of(handle, "set_coo_data") = {
      height, width, entries, falx::mkl::sparse_arrays<Index>{rows, columns, base == index_base::one, false},
      values};
  return queue.ext_oneapi_submit_barrier(after);
}

/// `gemv` has nothing to prepare.
inline sycl::event optimize_gemv(sycl::queue &queue, transpose /*op*/, matrix_handle_t /*a*/,
                                 const falx::mkl::events &after = {}) {
  return queue.ext_oneapi_submit_barrier(after);
}

template <class T>
sycl::event gemv(sycl::queue &queue, transpose op, std::common_type_t<T> alpha, matrix_handle_t a, const T *x,
                 std::common_type_t<T> beta, T *y, const falx::mkl::events &after = {}) {
  return falx::mkl::multiply_sparse<T>(queue, op, alpha, falx::mkl::matrix_of(a, "gemv"), {x, 0, true}, 1,
                                       beta, {y, 0, true}, after);
}

template <class T>
sycl::event gemm(sycl::queue &queue, layout dense, transpose op_a, transpose op_b,
                 std::common_type_t<T> alpha, matrix_handle_t a, const T *b, std::int64_t columns,
                 std::int64_t ldb, std::common_type_t<T> beta, T *c, std::int64_t ldc,
                 const falx::mkl::events &after = {}) {
  const bool by_columns = dense == layout::col_major;
  return falx::mkl::multiply_sparse<T>(queue, op_a, alpha, falx::mkl::matrix_of(a, "gemm"),
                                       {b, ldb, (op_b == transpose::nontrans) == by_columns}, columns, beta,
                                       {c, ldc, by_columns}, after);
}

// These two are templates only so that a program which does not call them does not instantiate their kernels.

template <class Queue>
sycl::event sort_matrix(Queue &queue, matrix_handle_t a, const falx::mkl::events &after = {}) {
  const falx::mkl::sparse_matrix &matrix = falx::mkl::matrix_of(a, "sort_matrix");
  return falx::mkl::with_compressed(matrix, "sort_matrix", [&](auto arrays, auto *values) {
    return falx::mkl::sort_rows(queue, matrix.height, arrays, values, after);
  });
}

template <class Queue>
sycl::event omatcopy(Queue &queue, transpose op, matrix_handle_t a, matrix_handle_t b,
                     const falx::mkl::events &after = {}) {
  const falx::mkl::sparse_matrix &from = falx::mkl::matrix_of(a, "omatcopy"),
                                 &to = falx::mkl::matrix_of(b, "omatcopy");
  const bool is_turned = op != transpose::nontrans;
  return falx::mkl::with_compressed(from, "omatcopy", [&](auto arrays, auto *values) {
    const auto *new_arrays = std::get_if<decltype(arrays)>(&to.arrays);
    if (!new_arrays || !new_arrays->is_compressed || to.height != (is_turned ? from.width : from.height))
      throw invalid_argument("sparse", "omatcopy",
                             "the second matrix has another format, index type or height");
    return falx::mkl::copy_entries(
        queue, is_turned, from.height, arrays, values, to.height, *new_arrays,
        falx::mkl::values_of<std::remove_pointer_t<decltype(values)>>(to, "omatcopy"), after);
  });
}

} // namespace oneapi::math::sparse
