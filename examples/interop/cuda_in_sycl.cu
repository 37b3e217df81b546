// A CUDA kernel between two SYCL kernels, in one file. A buffer orders the three.
// falx++ -O2 cuda_in_sycl.cu
#include <sycl/sycl.hpp>

__global__ void square(int *values) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] *= values[i];
}

int main() {
  constexpr sycl::backend cuda = sycl::backend::cuda;
  constexpr int n = 4096, block = 256;
  sycl::queue queue;
  if (queue.get_backend() != cuda) {
    std::puts("skipped: there is no NVIDIA GPU");
    return 77;
  }

  sycl::buffer<int> numbers(n);
  queue.submit([&](sycl::handler &cgh) {
    const sycl::accessor values(numbers, cgh, sycl::write_only, sycl::no_init);
    cgh.parallel_for(n, [=](sycl::id<1> i) { values[i] = i[0]; });
  });
  queue.submit([&](sycl::handler &cgh) {
    const sycl::accessor values(numbers, cgh, sycl::read_write);
    cgh.ext_codeplay_enqueue_native_command([=](sycl::interop_handle native) {
      square<<<n / block, block, 0, native.get_native_queue<cuda>()>>>(
          reinterpret_cast<int *>(native.get_native_mem<cuda>(values)));
    });
  });
  queue.submit([&](sycl::handler &cgh) {
    const sycl::accessor values(numbers, cgh, sycl::read_write);
    cgh.parallel_for(n, [=](sycl::id<1> i) { values[i] -= i[0] * i[0] - 1; });
  });

  const sycl::host_accessor values(numbers, sycl::read_only);
  const bool right = std::count(values.begin(), values.end(), 1) == n;
  std::puts(right ? "the squares are right" : "wrong result");
  return right ? 0 : 1;
}
