// Calls of NVIDIA's libraries that the layer lacks stay, are listed, and work on the queue's stream. Only a
// GPU could run this.
// REQUIRES: cublas
// RUN: rm -rf %t && mkdir -p %t/in && cp %s %t/in
// RUN: falx-migrate %t/in/libraries.cu --in-root %t/in --out-root %t/out | FileCheck %s --check-prefix=LIST
// RUN: grep -v '^ *// CHECK' %t/out/libraries.cpp | FileCheck %s
// RUN: falx++ -c -isystem /usr/local/cuda/include %t/out/libraries.cpp -o %t/libraries.o
// LIST: note: what cublas{{.*}} declares stays, and needs an NVIDIA GPU
#include <cublas_v2.h>

__global__ void clear(float2 *pair) { *pair = make_float2(0, 0); }

void invert(float *values, float *inverse, int *info, cudaStream_t stream) {
  cublasHandle_t handle;
  // CHECK: cu::create_on_queue(cublasSetStream, cublasCreate, &handle);
  cublasCreate(&handle);
  // CHECK: cu::set_stream(cublasSetStream, handle, stream);
  cublasSetStream(handle, stream);
  clear<<<1, 1, 0, stream>>>(reinterpret_cast<float2 *>(values));
  // CHECK: cublasSmatinvBatched(cu::in_order(handle), 2, &values, 2, &inverse, 2, info, 1);
  cublasSmatinvBatched(handle, 2, &values, 2, &inverse, 2, info, 1);
}
