// The part of sycl_in_cuda.cu that has moved to SYCL.
#include <sycl/sycl.hpp>

// The end of the queue waits for the stream. A program that minds keeps the queue for as long as the stream.
void add_one(CUstream_st *stream, int *values, int count) {
  const sycl::context context = sycl::platform(sycl::gpu_selector_v).khr_get_default_context();
  sycl::queue queue = sycl::make_queue<sycl::backend::cuda>(stream, context);
  queue.parallel_for(count, [=](sycl::id<1> i) { ++values[i]; });
}
