// A cuDNN softmax between two SYCL kernels, on the stream of an in-order queue.
// falx++ -O2 cudnn.cpp -I/usr/local/cuda/include -L/usr/local/cuda/lib64 -lcudnn
#include <sycl/sycl.hpp>

#include <cudnn.h>

#include <stdexcept>

void check(cudnnStatus_t status) {
  if (status != CUDNN_STATUS_SUCCESS)
    throw std::runtime_error(cudnnGetErrorString(status));
}

int main() {
  constexpr int classes = 10;
  sycl::queue queue{sycl::property::queue::in_order()};
  if (queue.get_backend() != sycl::backend::cuda) {
    std::puts("skipped: there is no NVIDIA GPU");
    return 77;
  }

  cudnnHandle_t dnn = nullptr;
  cudnnTensorDescriptor_t shape = nullptr;
  check(cudnnCreate(&dnn));
  check(cudnnSetStream(dnn, sycl::get_native<sycl::backend::cuda>(queue)));
  check(cudnnCreateTensorDescriptor(&shape));
  check(cudnnSetTensor4dDescriptor(shape, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, classes, 1, 1));

  // The softmax of log(1), ..., log(10) is 1/55, ..., 10/55.
  float *scores = sycl::malloc_device<float>(2 * classes, queue), *shares = scores + classes;
  const float one = 1, zero = 0;
  queue.parallel_for(classes, [=](sycl::id<1> i) { scores[i] = sycl::log(i[0] + 1.0f); });
  check(cudnnSoftmaxForward(dnn, CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_MODE_CHANNEL, &one, shape, scores,
                            &zero, shape, shares));
  queue.parallel_for(classes, [=](sycl::id<1> i) { shares[i] = sycl::fabs(55 * shares[i] - (i[0] + 1.0f)); });

  float errors[classes];
  queue.copy(shares, errors, classes).wait_and_throw();
  sycl::free(scores, queue);
  cudnnDestroyTensorDescriptor(shape);
  cudnnDestroy(dnn);

  const bool right = std::all_of(errors, errors + classes, [](float error) { return error < 1e-4f; });
  std::puts(right ? "the softmax is right" : "wrong result");
  return right ? 0 : 1;
}
