// Seconds for a chain of 1,000 small cuBLAS calls: made directly on a CUDA stream; each as a native command;
// and each as one that first names the stream, as a library that wraps cuBLAS must.
// Link with -lcublas -lcudart.
#include <sycl/sycl.hpp>

#include <cublas_v2.h>
#include <cuda_runtime_api.h>

#include <chrono>

constexpr int calls = 1000, rounds = 30, n = 256;

template <class Chain> double seconds_for(Chain chain) {
  const auto start = std::chrono::steady_clock::now();
  chain();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  if (queue.get_backend() != sycl::backend::cuda)
    return 77;
  float *x = sycl::malloc_device<float>(2 * n, queue), *y = x + n;
  queue.fill(x, 1.0f, n);
  queue.fill(y, 0.0f, n).wait();

  cudaStream_t stream = nullptr;
  cublasHandle_t direct_blas = nullptr, queued_blas = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cublasCreate(&direct_blas);
  cublasCreate(&queued_blas);
  cublasSetStream(direct_blas, stream);
  const auto add = [=](cublasHandle_t blas) {
    const float one = 1;
    cublasSaxpy(blas, n, &one, x, 1, y, 1);
  };

  const auto in_cuda = [&] {
    for (int call = 0; call < calls; ++call)
      add(direct_blas);
    cudaStreamSynchronize(stream);
  };
  const auto in_sycl = [&](bool sets_stream) {
    for (int call = 0; call < calls; ++call)
      queue.submit([&](sycl::handler &cgh) {
        cgh.ext_codeplay_enqueue_native_command([=](sycl::interop_handle native) {
          if (sets_stream)
            cublasSetStream(queued_blas, native.get_native_queue<sycl::backend::cuda>());
          add(queued_blas);
        });
      });
    queue.wait();
  };
  double direct = 1e9, queued = 1e9, wrapped = 1e9;
  for (int round = 0; round < rounds; ++round) {
    direct = std::min(direct, seconds_for(in_cuda));
    wrapped = std::min(wrapped, seconds_for([&] { in_sycl(true); }));
    queued = std::min(queued, seconds_for([&] { in_sycl(false); }));
  }

  float sum = 0;
  queue.copy(y, &sum, 1).wait();
  std::printf("cuda %.6f\nnative_commands %.6f\nsetting_the_stream %.6f\n", direct, queued, wrapped);
  return sum == 3 * rounds * calls ? 0 : 1;
}
