// The CUDA twin of falx-seed's staged mode: the same steps and the same host code, on the CUDA runtime.
//
//   staged_cuda HITS.csv[.gz] [REFERENCE_SEEDS.csv[.gz]]
#include "finders/staged.hpp"
#include "io/files.hpp"

#include <cstdio>

namespace seeding {

void check(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(cudaGetErrorString(status));
}

template <class View, void (*Step)(const View &, index)>
__global__ void each(index count, const __grid_constant__ View view) {
  if (const index i = blockIdx.x * blockDim.x + threadIdx.x; i < count)
    Step(view, i);
}

class cuda_device {
public:
  explicit cuda_device(unsigned gpu) {
    check(cudaSetDevice(gpu));
    check(cudaGetDeviceProperties(&properties_, gpu));
    check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
  }
  ~cuda_device() { cudaStreamDestroy(stream_); }

  std::string name() const { return properties_.name; }
  std::size_t allocated() const { return allocated_; }

  void *allocate(std::size_t bytes, bool on_host) {
    void *memory = nullptr;
    check(on_host ? cudaMallocHost(&memory, bytes) : cudaMalloc(&memory, bytes));
    allocated_ += on_host ? 0 : bytes;
    return memory;
  }
  void release(void *memory, std::size_t bytes, bool on_host) {
    on_host ? cudaFreeHost(memory) : cudaFree(memory);
    allocated_ -= on_host ? 0 : bytes;
  }

  void zero(void *memory, std::size_t bytes) { check(cudaMemsetAsync(memory, 0, bytes, stream_)); }
  void copy(void *to, const void *from, std::size_t bytes) {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_));
  }
  void wait() { check(cudaStreamSynchronize(stream_)); }

  template <auto Step, class View> void launch(index count, const View &view) {
    each<View, Step>
        <<<(count + step_group_size - 1) / step_group_size, step_group_size, 0, stream_>>>(count, view);
    check(cudaGetLastError());
  }

  template <class T> SEEDING_HD static T add(T *counter, T amount) {
#ifdef __CUDA_ARCH__
    return atomicAdd(counter, amount);
#else
    return __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
#endif
  }

private:
  cudaDeviceProp properties_;
  cudaStream_t stream_;
  std::size_t allocated_ = 0;
};

} // namespace seeding

int main(int argc, char **argv) try {
  if (argc < 2 || argc > 3)
    throw std::invalid_argument("usage: staged_cuda HITS.csv[.gz] [REFERENCE_SEEDS.csv[.gz]]");
  const seeding::event input = seeding::read_event(argv[1]);
  seeding::staged::pipeline<seeding::cuda_device> seeder(seeding::constants(), 0);
  const auto seeds = seeder.find(input);
  std::printf("%s: %zu hits, %zu seeds (CUDA, %s)\n", argv[1], input.hits.size(), seeds.size(),
              seeder.device_name().c_str());
  if (argc == 3) {
    const seeding::proportion matched = seeding::compare(input, seeds, seeding::read_seeds(argv[2])).matched;
    std::printf("  matched %zu of %zu\n", matched.part, matched.whole);
  }
  for (const auto &[name, milliseconds] : seeder.best_times(input, 30))
    std::printf("  %-22s%10.3f ms\n", name, milliseconds);
} catch (const std::exception &problem) {
  std::fprintf(stderr, "%s\n", problem.what());
  return 1;
}
