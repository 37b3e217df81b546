// The routines of cuBLAS that are given their types as values, on the host.
#pragma once

#include "blas_additions.hpp"

namespace falx::cu::blas {

/// Calls `visit` with a null pointer to the one of BLAS's four types that `type` and the `others` name.
template <class Visit, class... Others> void with_type(Visit visit, cudaDataType type, Others... others) {
  require(((others == type) && ...), cudaErrorNotSupported);
  if (type == CUDA_R_32F)
    return visit(static_cast<float *>(nullptr));
  if (type == CUDA_R_64F)
    return visit(static_cast<double *>(nullptr));
  if (type == CUDA_C_32F)
    return visit(static_cast<cuComplex *>(nullptr));
  require(type == CUDA_C_64F, cudaErrorNotSupported);
  visit(static_cast<cuDoubleComplex *>(nullptr));
}

template <class... Types> std::string routine_for(const char *name, Types... types) {
  std::string routine = name;
  with_type([&](auto *kind) { routine.insert(0, 1, letter_of<std::remove_pointer_t<decltype(kind)>>); },
            types...);
  return routine;
}

inline std::size_t bytes_of(cudaDataType type) {
  std::size_t bytes = type == CUDA_R_8I                           ? 1
                      : type == CUDA_R_16F || type == CUDA_R_16BF ? 2
                      : type == CUDA_R_32I                        ? 4
                                                                  : 0;
  if (bytes == 0)
    with_type([&](auto *kind) { bytes = sizeof *kind; }, type);
  return bytes;
}

/// The type of `alpha` and `beta` in a product.
inline cudaDataType scalar_for(cublasComputeType_t precision, cudaDataType type_c) {
  if (precision == CUBLAS_COMPUTE_16F || precision == CUBLAS_COMPUTE_16F_PEDANTIC)
    return CUDA_R_16F;
  if (precision == CUBLAS_COMPUTE_32I || precision == CUBLAS_COMPUTE_32I_PEDANTIC)
    return CUDA_R_32I;
  return type_c == CUDA_R_64F || type_c == CUDA_C_32F || type_c == CUDA_C_64F ? type_c : CUDA_R_32F;
}

/// A matrix of numbers that BLAS cannot multiply as they are.
struct narrow_matrix {
  void *elements;
  cudaDataType type;
  int rows, columns;
  std::size_t step;

  template <class Visit> void for_elements(Visit visit) const {
    const auto visit_as = [&](auto *typed) {
      for (int column = 0; column < columns; ++column)
        for (std::size_t i = column * step; i < column * step + rows; ++i)
          visit(typed[i], i);
    };
    if (type == CUDA_R_16F)
      return visit_as(static_cast<sycl::half *>(elements));
    if (type == CUDA_R_16BF)
      return visit_as(static_cast<oneapi::bfloat16 *>(elements));
    if (type == CUDA_R_8I)
      return visit_as(static_cast<std::int8_t *>(elements));
    if (type == CUDA_R_32I)
      return visit_as(static_cast<std::int32_t *>(elements));
    require(type == CUDA_R_32F, cudaErrorNotSupported);
    visit_as(static_cast<float *>(elements));
  }

  template <class Wide> std::vector<Wide> widened() const {
    std::vector<Wide> wide(columns * step);
    for_elements([&](const auto &element, std::size_t i) {
      wide.at(i) = std::is_integral_v<std::decay_t<decltype(element)>> ? Wide(element) : Wide(float(element));
    });
    return wide;
  }
};

#define FALX_BLAS_BY_TYPE(shape)                                                                             \
  inline void shape(host_blas &host, FALX_BLAS_##shape(FALX_BLAS_UNUSED_PARAMETER, void, ))
#define FALX_BLAS_UNUSED_PARAMETER(T, name) [[maybe_unused]] T name

FALX_BLAS_BY_TYPE(AxpyEx) {
  host.call(routine_for("axpy", type_alpha, type_x, type_y), n, alpha, x, step_x, y, step_y);
}

FALX_BLAS_BY_TYPE(ScalEx) { host.call(routine_for("scal", type_alpha, type_x), n, alpha, x, step_x); }

FALX_BLAS_BY_TYPE(RotEx) {
  require(type_x == CUDA_R_32F || type_x == CUDA_R_64F, cudaErrorNotSupported);
  host.call(routine_for("rot", type_x, type_y, type_sine), n, x, step_x, y, step_y, cosine, sine);
}

FALX_BLAS_BY_TYPE(Nrm2Ex) {
  const bool is_complex = type_x == CUDA_C_32F || type_x == CUDA_C_64F;
  require(bytes_of(type_x) == (is_complex ? 2 : 1) * bytes_of(type_result), cudaErrorNotSupported);
  const std::string routine =
      routine_for("", type_result) + routine_for("nrm2", type_x).substr(is_complex ? 0 : 1);
  if (type_result == CUDA_R_32F)
    *host.reach(static_cast<float *>(result)) = host.call<float>(routine, n, x, step_x);
  else
    *host.reach(static_cast<double *>(result)) = host.call<double>(routine, n, x, step_x);
}

inline void dot_by_type(host_blas &host, bool conjugates,
                        FALX_BLAS_DotEx(FALX_BLAS_UNUSED_PARAMETER, void, )) {
  const auto multiply = [&](auto *kind) {
    using T = std::remove_pointer_t<decltype(kind)>;
    dotu(host, n, static_cast<const T *>(x), step_x, static_cast<const T *>(y), step_y,
         static_cast<T *>(result), conjugates);
  };
  with_type(multiply, type_x, type_y, type_result);
}

template <class... Arguments> void DotEx(host_blas &host, Arguments... arguments) {
  dot_by_type(host, false, arguments...);
}
template <class... Arguments> void DotcEx(host_blas &host, Arguments... arguments) {
  dot_by_type(host, true, arguments...);
}

/// Real scalars ask for the Hermitian update.
FALX_BLAS_ON_HOST(rankEx) {
  host.call(routine_for(std::is_same_v<T, float> ? "herk" : "syrk", CUDA_C_32F, type_a, type_c), part, turn,
            n, k, alpha, a, step_a, beta, c, step_c);
}

/// Narrower numbers are multiplied as floats, and integers as doubles, which hold their sums exactly.
FALX_BLAS_BY_TYPE(GemmEx) {
  const cudaDataType scalar = scalar_for(precision, type_c);
  if (type_a == scalar && type_b == scalar && type_c == scalar && scalar != CUDA_R_16F)
    return host.call(routine_for("gemm", scalar), turn_a, turn_b, m, n, k, alpha, a, step_a, b, step_b, beta,
                     c, step_c);
  const auto multiply = [&](auto zero) {
    using wide = decltype(zero);
    const auto read = [&](const void *elements, cudaDataType type, int rows, int columns, std::size_t step) {
      return narrow_matrix{const_cast<void *>(host.reach(elements)), type, rows, columns, step}
          .widened<wide>();
    };
    std::vector<wide> result = read(c, type_c, m, n, step_c);
    gemm(host, turn_a, turn_b, m, n, k, read(alpha, scalar, 1, 1, 1).data(),
         read(a, type_a, turn_a ? k : m, turn_a ? m : k, step_a).data(), step_a,
         read(b, type_b, turn_b ? n : k, turn_b ? k : n, step_b).data(), step_b,
         read(beta, scalar, 1, 1, 1).data(), result.data(), step_c);
    narrow_matrix{host.reach(c), type_c, m, n, std::size_t(step_c)}.for_elements(
        [&](auto &element, std::size_t i) {
          using narrow = std::decay_t<decltype(element)>;
          element = std::is_integral_v<narrow> ? narrow(result[i]) : narrow(float(result[i]));
        });
  };
  scalar == CUDA_R_32I ? multiply(0.0) : multiply(0.0F);
}

template <class... Arguments> void SgemmEx(host_blas &host, Arguments... arguments) {
  GemmEx(host, arguments..., CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

FALX_BLAS_BY_TYPE(GemmBatchedEx) {
  for (int i = 0; i < count; ++i)
    GemmEx(host, turn_a, turn_b, m, n, k, alpha, host.reach(a)[i], type_a, step_a, host.reach(b)[i], type_b,
           step_b, beta, host.reach(c)[i], type_c, step_c, precision, algorithm);
}

FALX_BLAS_BY_TYPE(GemmStridedBatchedEx) {
  for (int i = 0; i < count; ++i)
    GemmEx(host, turn_a, turn_b, m, n, k, alpha,
           static_cast<const char *>(a) + i * stride_a * bytes_of(type_a), type_a, step_a,
           static_cast<const char *>(b) + i * stride_b * bytes_of(type_b), type_b, step_b, beta,
           static_cast<char *>(c) + i * stride_c * bytes_of(type_c), type_c, step_c, precision, algorithm);
}

FALX_BLAS_BY_TYPE(GemmGroupedBatchedEx) {
  const std::size_t scalar_bytes = bytes_of(scalar_for(precision, type_c));
  for (int i = 0; i < groups; a += count[i], b += count[i], c += count[i], ++i)
    GemmBatchedEx(host, turn_a[i], turn_b[i], m[i], n[i], k[i],
                  static_cast<const char *>(alpha) + i * scalar_bytes, a, type_a, step_a[i], b, type_b,
                  step_b[i], static_cast<const char *>(beta) + i * scalar_bytes, c, type_c, step_c[i],
                  count[i], precision, CUBLAS_GEMM_DEFAULT);
}

} // namespace falx::cu::blas
