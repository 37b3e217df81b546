// What cuBLAS adds to BLAS, which on the host is Falx's own work. The values are those of NVIDIA's library.
// RUN: %nvcc --falx-targets=cpu %s -lcublas -o %t && env FALX_DEVICE=cpu %t
#include "../migrate/Inputs/expect.cuh"

#include <cublas_v2.h>
#include <cuda_fp16.h>
#include <thrust/device_vector.h>

#include <vector>

using floats = std::vector<float>;
template <class T> using on_device = thrust::device_vector<T>;

template <class T> T *at(on_device<T> &numbers) { return numbers.data().get(); }
cuComplex *pairs(on_device<float> &numbers) { return reinterpret_cast<cuComplex *>(at(numbers)); }

constexpr auto plain = CUBLAS_OP_N;
constexpr auto upper = CUBLAS_FILL_MODE_UPPER, lower = CUBLAS_FILL_MODE_LOWER;
const float one = 1, two = 2, zero = 0;
cublasHandle_t handle;

void vectors() {
  on_device<float> x = floats{3, -4, -1, 2}, y = floats{1, 1, 0, 2};
  int least = 0;
  cuComplex product{}, conjugated{};
  float norm = 0;
  cublasIsamin(handle, 4, at(x), 1, &least);
  cublasCdotu(handle, 2, pairs(x), -1, pairs(y), 1, &product);
  cublasDotcEx(handle, 2, at(x), CUDA_C_32F, 1, at(y), CUDA_C_32F, 1, &conjugated, CUDA_C_32F, CUDA_C_32F);
  cublasNrm2Ex(handle, 1, at(x), CUDA_C_32F, 1, &norm, CUDA_R_32F, CUDA_R_32F);
  EXPECT(least == 3 && norm == 5);
  EXPECT(product.x == 5 && product.y == 7 && conjugated.x == 3 && conjugated.y == 5);
  const cuComplex i = {0, 1};
  cublasCrot(handle, 1, pairs(x), 1, pairs(y), 1, &two, &i);
  EXPECT(x == floats{5, -7, -1, 2} && y == floats{6, 5, 0, 2});
}

void triangles() {
  on_device<float> a = floats{1, 2, 3, 4}, b = floats{5, 6, 7, 8}, c(4, 1), packed(3);
  cublasSsyrkx(handle, lower, CUBLAS_OP_T, 2, 2, &one, at(a), 2, at(b), 2, &two, at(c), 2);
  EXPECT(c == floats{19, 41, 1, 55});
  cublasStrmm(handle, CUBLAS_SIDE_LEFT, upper, plain, CUBLAS_DIAG_NON_UNIT, 2, 2, &one, at(a), 2, at(b), 2,
              at(c), 2);
  EXPECT(c == floats{23, 24, 31, 32} && b == floats{5, 6, 7, 8});
  cublasStrttp(handle, upper, 2, at(a), 2, at(packed));
  cublasStpttr(handle, lower, 2, at(packed), at(c), 2);
  EXPECT(c == floats{1, 3, 31, 4});
  cublasSspmv(handle, upper, 2, &one, at(packed), at(b), 1, &zero, at(c), 1);
  EXPECT(c == floats{23, 39, 31, 4});
  cublasSdgmm(handle, CUBLAS_SIDE_RIGHT, 2, 2, at(a), 2, at(b), 2, at(c), 2);
  EXPECT(c == floats{5, 10, 21, 28});
}

void products() {
  on_device<signed char> bytes = std::vector<signed char>{100, -100, 127, 1, 2, 3, 4, 5};
  on_device<int> sums(4);
  const int unit = 1, none = 0;
  cublasGemmEx(handle, CUBLAS_OP_T, plain, 2, 2, 4, &unit, at(bytes), CUDA_R_8I, 4, at(bytes), CUDA_R_8I, 4,
               &none, at(sums), CUDA_R_32I, 2, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT);
  EXPECT(sums == std::vector<int>{36130, 413, 413, 54});

  on_device<__half> halves = std::vector<__half>{1.0F, 2.0F, 3.0F, 4.0F};
  on_device<float> dots(2);
  cublasGemmStridedBatchedEx(handle, plain, plain, 1, 1, 2, &two, at(halves), CUDA_R_16F, 1, 2, at(halves),
                             CUDA_R_16F, 2, 0, &zero, at(dots), CUDA_R_32F, 1, 1, 2, CUDA_R_32F,
                             CUBLAS_GEMM_DEFAULT);
  EXPECT(dots == floats{10, 22});
}

int main() {
  EXPECT(cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS);
  vectors();
  triangles();
  products();
  cublasDestroy(handle);
}
