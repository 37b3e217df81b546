// wmma, over sycl_ext_oneapi_matrix.
#pragma once

#include <falx/cuda/device/indices.hpp>
#include <falx/cuda/names/halves.hpp>

#include <sycl/ext/oneapi/matrix/matrix.hpp>

namespace nvcuda::wmma {

namespace falx_matrix = sycl::ext::oneapi::experimental::matrix;
namespace precision = falx_matrix::precision;

using matrix_a = std::integral_constant<falx_matrix::use, falx_matrix::use::a>;
using matrix_b = std::integral_constant<falx_matrix::use, falx_matrix::use::b>;
using accumulator = std::integral_constant<falx_matrix::use, falx_matrix::use::accumulator>;
using row_major = std::integral_constant<falx_matrix::layout, falx_matrix::layout::row_major>;
using col_major = std::integral_constant<falx_matrix::layout, falx_matrix::layout::col_major>;
using no_layout = std::integral_constant<falx_matrix::layout, falx_matrix::layout::dynamic>;

using layout_t = falx_matrix::layout;
inline constexpr layout_t mem_row_major = layout_t::row_major, mem_col_major = layout_t::col_major;

/// A warp has 32 lanes on every device, so each holds as many elements as on NVIDIA's.
template <class Use, int M, int N, int K, class T, class Layout = no_layout> struct fragment {
  static constexpr int rows = Use::value == matrix_b::value ? K : M,
                       columns = Use::value == matrix_a::value ? K : N;
  using element_type = std::conditional_t<std::is_same_v<T, precision::tf32>, float, T>;
  using storage_element_type = element_type;
  using joint = falx_matrix::joint_matrix<sycl::sub_group, T, Use::value, rows, columns, Layout::value>;
  static constexpr int num_elements = rows * columns / 32, num_storage_elements = num_elements;

  CU_INLINE void copy_to(joint &whole) const {
    int i = 0;
    falx_matrix::joint_matrix_apply(falx::cu::sub_group(), whole, [&](auto &element) { element = x[i++]; });
  }
  CU_INLINE void assign(joint &whole) {
    int i = 0;
    falx_matrix::joint_matrix_apply(falx::cu::sub_group(), whole, [&](auto &element) { x[i++] = element; });
  }

  element_type x[num_elements];
};

template <class T> auto anywhere(T *pointer) {
  return sycl::address_space_cast<sycl::access::address_space::generic_space, sycl::access::decorated::no>(
      pointer);
}

template <class Fragment> CU_INLINE void fill_fragment(Fragment &to, typename Fragment::element_type value) {
  std::fill_n(to.x, Fragment::num_elements, value);
}

template <class Fragment, class... Layout>
CU_INLINE void load_matrix_sync(Fragment &to, const typename Fragment::element_type *from, unsigned stride,
                                Layout... layout) {
  typename Fragment::joint whole;
  falx_matrix::joint_matrix_load(falx::cu::sub_group(), whole, wmma::anywhere(from), stride, layout...);
  to.assign(whole);
}

template <class Fragment>
CU_INLINE void store_matrix_sync(typename Fragment::element_type *to, const Fragment &from, unsigned stride,
                                 layout_t layout) {
  typename Fragment::joint whole;
  from.copy_to(whole);
  falx_matrix::joint_matrix_store(falx::cu::sub_group(), whole, wmma::anywhere(to), stride, layout);
}

template <class D, class A, class B, class C>
CU_INLINE void mma_sync(D &sum, const A &a, const B &b, const C &addend) {
  typename D::joint whole;
  typename A::joint left;
  typename B::joint right;
  typename C::joint start;
  a.copy_to(left), b.copy_to(right), addend.copy_to(start);
  falx_matrix::joint_matrix_mad(falx::cu::sub_group(), whole, left, right, start);
  sum.assign(whole);
}

inline float __float_to_tf32(float x) { return falx_matrix::round_to_tf32(x); }

} // namespace nvcuda::wmma
