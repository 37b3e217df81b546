// The system's BLAS, called on the memory of any device.
#pragma once

#include "calls.hpp"
#include "program.hpp"

#include <falx/cuda/api/blas.hpp>
#include <falx/cuda/api/memory.hpp>
#include <falx/cuda/host/memory.hpp>

#include <dlfcn.h>
#include <map>

namespace falx::cu {

/// Null if none of the files can be loaded.
inline void *first_library(std::initializer_list<const char *> files) {
  for (const char *file : files)
    if (void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL))
      return library;
  return nullptr;
}

inline void *system_blas() {
  static void *const library = first_library({"libopenblas.so.0", "libblas.so.3", "libmkl_rt.so"});
  return library;
}

/// One call of cuBLAS. If the host cannot reach an allocation, it works on a copy until `finish`.
class host_blas {
public:
  template <class T> T *reach(T *pointer) {
    if (!pointer || shares_memory_ || kind_of(pointer) != sycl::usm::alloc::device)
      return pointer;
    const auto [start, bytes] = allocation_around(pointer);
    mirror &copy = mirrors_[start];
    if (copy.bytes.empty()) {
      copy.bytes.resize(bytes);
      require_success(cudaMemcpy(copy.bytes.data(), start, bytes, cudaMemcpyDefault));
    }
    copy.is_written |= !std::is_const_v<T>;
    return reinterpret_cast<T *>(copy.bytes.data() + (reinterpret_cast<const char *>(pointer) - start));
  }

  void finish() {
    for (const auto &[start, copy] : mirrors_)
      if (copy.is_written)
        require_success(cudaMemcpy(start, copy.bytes.data(), copy.bytes.size(), cudaMemcpyDefault));
  }

  /// Fortran takes everything by address, and then the lengths of up to four strings.
  template <class Result = void, class... Arguments>
  Result call(std::string routine, Arguments... arguments) {
    routine[0] = char(std::tolower(routine[0]));
    constexpr std::size_t one = 1;
    const auto function =
        reinterpret_cast<Result (*)(decltype(passed(arguments))..., std::size_t, std::size_t, std::size_t,
                                    std::size_t)>(dlsym(system_blas(), (routine + '_').c_str()));
    require(function, cudaErrorNotSupported);
    return function(passed(arguments)..., one, one, one, one);
  }

  // cuBLAS's additions to BLAS, under their own names.

  template <class T>
  void gemmBatched(cublasOperation_t turn_a, cublasOperation_t turn_b, int m, int n, int k, const T *alpha,
                   const T *const *a, int step_a, const T *const *b, int step_b, const T *beta, T *const *c,
                   int step_c, int count) {
    for (int i = 0; i < count; ++i)
      call(gemm<T>(), turn_a, turn_b, m, n, k, alpha, reach(a)[i], step_a, reach(b)[i], step_b, beta,
           reach(c)[i], step_c);
  }

  template <class T>
  void gemmStridedBatched(cublasOperation_t turn_a, cublasOperation_t turn_b, int m, int n, int k,
                          const T *alpha, const T *a, int step_a, long long stride_a, const T *b, int step_b,
                          long long stride_b, const T *beta, T *c, int step_c, long long stride_c,
                          int count) {
    for (int i = 0; i < count; ++i, a += stride_a, b += stride_b, c += stride_c)
      call(gemm<T>(), turn_a, turn_b, m, n, k, alpha, a, step_a, b, step_b, beta, c, step_c);
  }

  /// A matrix whose factor is zero is not read.
  template <class T>
  void geam(cublasOperation_t turn_a, cublasOperation_t turn_b, int m, int n, const T *alpha, const T *a,
            std::size_t step_a, const T *beta, const T *b, std::size_t step_b, T *c, std::size_t step_c) {
    const T first = *reach(alpha), second = *reach(beta);
    a = reach(a), b = reach(b), c = reach(c);
    for (int column = 0; column < n; ++column)
      for (int row = 0; row < m; ++row)
        c[row + column * step_c] =
            (first == 0 ? 0 : first * a[turn_a ? column + row * step_a : row + column * step_a]) +
            (second == 0 ? 0 : second * b[turn_b ? column + row * step_b : row + column * step_b]);
  }

  /// Narrower numbers are multiplied as floats.
  void GemmEx(cublasOperation_t turn_a, cublasOperation_t turn_b, int m, int n, int k, const void *alpha,
              const void *a, cudaDataType type_a, int step_a, const void *b, cudaDataType type_b, int step_b,
              const void *beta, void *c, cudaDataType type_c, int step_c, cublasComputeType_t precision,
              cublasGemmAlgo_t /*algorithm*/) {
    if (type_c == CUDA_R_64F || type_c == CUDA_C_32F || type_c == CUDA_C_64F) {
      require(type_a == type_c && type_b == type_c, cudaErrorNotSupported);
      return call(type_c == CUDA_R_64F   ? "dgemm"
                  : type_c == CUDA_C_32F ? "cgemm"
                                         : "zgemm",
                  turn_a, turn_b, m, n, k, alpha, a, step_a, b, step_b, beta, c, step_c);
    }
    const cudaDataType scalar = precision == CUBLAS_COMPUTE_16F ? CUDA_R_16F : CUDA_R_32F;
    std::vector<float> result = widened(c, type_c, m, n, step_c);
    call("sgemm", turn_a, turn_b, m, n, k, widened(alpha, scalar, 1, 1, 1).data(),
         widened(a, type_a, turn_a ? k : m, turn_a ? m : k, step_a).data(), step_a,
         widened(b, type_b, turn_b ? n : k, turn_b ? k : n, step_b).data(), step_b,
         widened(beta, scalar, 1, 1, 1).data(), result.data(), step_c);
    for_elements(static_cast<char *>(reach(c)), type_c, m, n, step_c,
                 [&](auto &element, std::size_t i) { element = result[i]; });
  }

private:
  struct mirror {
    std::vector<char> bytes;
    bool is_written = false;
  };

  template <class T> static const char *gemm() { return std::is_same_v<T, float> ? "sgemm" : "dgemm"; }

  template <class T> const void *passed(T *pointer) { return reach(pointer); }
  static const void *passed(const int &number) { return &number; }
  static const void *passed(cublasOperation_t turn) { return &"NTC"[turn]; }
  static const void *passed(cublasFillMode_t half) { return &"LU"[half]; }
  static const void *passed(cublasDiagType_t diagonal) { return &"NU"[diagonal]; }
  static const void *passed(cublasSideMode_t side) { return &"LR"[side]; }

  template <class Visit>
  static void for_elements(char *matrix, cudaDataType type, int rows, int columns, std::size_t step,
                           Visit visit) {
    require(type == CUDA_R_32F || type == CUDA_R_16F || type == CUDA_R_16BF, cudaErrorNotSupported);
    for (int column = 0; column < columns; ++column)
      for (std::size_t i = column * step; i < column * step + rows; ++i)
        type == CUDA_R_32F   ? visit(reinterpret_cast<float *>(matrix)[i], i)
        : type == CUDA_R_16F ? visit(reinterpret_cast<sycl::half *>(matrix)[i], i)
                             : visit(reinterpret_cast<oneapi::bfloat16 *>(matrix)[i], i);
  }

  std::vector<float> widened(const void *matrix, cudaDataType type, int rows, int columns, std::size_t step) {
    std::vector<float> wide(columns * step);
    for_elements(static_cast<char *>(const_cast<void *>(reach(matrix))), type, rows, columns, step,
                 [&](const auto &element, std::size_t i) { wide.at(i) = float(element); });
    return wide;
  }

  const bool shares_memory_ = device().is_cpu() && device().has(sycl::aspect::usm_system_allocations);
  std::map<char *, mirror> mirrors_;
};

} // namespace falx::cu
