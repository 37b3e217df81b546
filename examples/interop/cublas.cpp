// cuBLAS between SYCL kernels: sgemm on buffers from a host task, then sscal on USM as a native command.
// falx++ -O2 cublas.cpp -I/usr/local/cuda/include -L/usr/local/cuda/lib64 -lcublas
#include <sycl/sycl.hpp>

#include <cublas_v2.h>

#include <stdexcept>

constexpr sycl::backend cuda = sycl::backend::cuda;
constexpr int n = 256;

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw std::runtime_error(cublasGetStatusString(status));
}

template <class Accessor>
float *device_pointer(const sycl::interop_handle &native, const Accessor &accessor) {
  return reinterpret_cast<float *>(native.get_native_mem<cuda>(accessor));
}

// The accessors order the three commands. The task need not wait for cuBLAS: the runtime does.
bool multiply_buffers(sycl::queue &queue, cublasHandle_t &blas) {
  sycl::buffer<float> a(n * n), c(n * n);
  queue.submit([&](sycl::handler &cgh) {
    const sycl::accessor out(a, cgh, sycl::write_only, sycl::no_init);
    cgh.parallel_for(n * n, [=](sycl::id<1> i) { out[i] = 2; });
  });
  queue.submit([&](sycl::handler &cgh) {
    const sycl::accessor in(a, cgh, sycl::read_only);
    const sycl::accessor out(c, cgh, sycl::write_only, sycl::no_init);
    cgh.host_task([=, &blas](sycl::interop_handle native) {
      const float one = 1, zero = 0, *matrix = device_pointer(native, in);
      check(cublasCreate(&blas)); // The device's context is current here.
      check(cublasSetStream(blas, native.get_native_queue<cuda>()));
      check(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, matrix, n, matrix, n, &zero,
                        device_pointer(native, out), n));
    });
  });
  queue.wait_and_throw();
  const sycl::host_accessor product(c, sycl::read_only);
  return std::count(product.begin(), product.end(), 4.0f * n) == n * n;
}

// A native command only enqueues, so the host never waits between the three.
bool scale_usm(sycl::queue &queue, cublasHandle_t blas) {
  float *x = sycl::malloc_device<float>(n, queue);
  const sycl::event filled = queue.parallel_for(n, [=](sycl::id<1> i) { x[i] = 3; });
  const sycl::event scaled = queue.submit([&](sycl::handler &cgh) {
    cgh.depends_on(filled);
    cgh.ext_codeplay_enqueue_native_command([=](sycl::interop_handle native) {
      const float five = 5;
      check(cublasSetStream(blas, native.get_native_queue<cuda>()));
      check(cublasSscal(blas, n, &five, x, 1));
    });
  });
  std::vector<float> result(n);
  queue.copy(x, result.data(), n, scaled).wait_and_throw();
  sycl::free(x, queue);
  return std::count(result.begin(), result.end(), 15.0f) == n;
}

int main() {
  sycl::queue queue;
  if (queue.get_backend() != cuda) {
    std::puts("skipped: there is no NVIDIA GPU");
    return 77;
  }
  cublasHandle_t blas = nullptr;
  const bool right = multiply_buffers(queue, blas) && scale_usm(queue, blas);
  cublasDestroy(blas);
  std::puts(right ? "sgemm and sscal are right" : "wrong result");
  return right ? 0 : 1;
}
