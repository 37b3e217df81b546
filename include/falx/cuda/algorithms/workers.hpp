// Where an algorithm runs. Each is written once, as loops whose turns are independent, and a worker runs
// those on the calling thread or as kernels.
#pragma once

#include "../device/indices.hpp"

#include <falx/cuda/api/typed.hpp>

#include <memory>
#include <vector>

namespace falx::cu::algorithms {

class serial_worker {
public:
  static constexpr bool is_serial = true;

  template <class Body> void each(std::size_t count, Body body) {
    for (std::size_t i = 0; i < count; ++i)
      body(i);
  }

  /// Uninitialised, and valid as long as the worker.
  template <class T> T *allocate(std::size_t count) {
    return reinterpret_cast<T *>(owned_.emplace_back(new unit[count * sizeof(T) / sizeof(unit) + 1]).get());
  }

  template <class T> T fetch(const T *result) { return *result; }

private:
  using unit = std::max_align_t;

  std::vector<std::unique_ptr<unit[]>> owned_;
};

template <class Body> struct loop {
  void run() {
    if (const std::size_t i = std::size_t{group_id().x} * block + local_id().x; i < count)
      body(i);
  }

  static constexpr unsigned block = 128;
  std::size_t count;
  Body body;
};

#ifdef FALX_CUDA_SOURCE
template <class Body> __global__ void run_loop(loop<Body> work) { work.run(); }
#endif

/// Its memory is a caller's scratch space. With none, it runs nothing and only counts what it would need.
class stream_worker {
public:
  static constexpr bool is_serial = false;

  stream_worker(cudaStream_t stream, void *scratch, bool runs)
      : stream_(stream), scratch_(static_cast<char *>(scratch)), runs_(runs) {}

  template <class Body> void each(std::size_t count, Body body) {
    if (count == 0 || !runs_)
      return;
    const loop<Body> work = {count, body};
    const auto blocks = unsigned((count - 1) / work.block + 1);
#if defined(FALX_CUDA_SOURCE)
    run_loop<<<blocks, work.block, 0, stream_>>>(work);
#elif defined(CU_RUNTIME_API)
    struct alignas(loop<Body>) {
      char bytes[sizeof work]; // As in CUDA, the device gets the bytes of a functor of any type.
    } copied;
    memcpy(&copied, &work, sizeof work);
    cu::launch(blocks, work.block, 0, stream_, [=](sycl::nd_item<3>) {
      auto own = copied;
      reinterpret_cast<loop<Body> &>(own).run();
    });
#else
    static_assert(sizeof(Body) == 0, "as under nvcc, only a .cu file can run an algorithm on a device");
#endif
  }

  template <class T> T *allocate(std::size_t count) {
    const std::size_t start = std::exchange(used_, used_ + (count * sizeof(T) / alignment + 1) * alignment);
    return runs_
               ? reinterpret_cast<T *>(scratch_ + -reinterpret_cast<uintptr_t>(scratch_) % alignment + start)
               : nullptr;
  }

  std::size_t bytes_used() const { return used_ + alignment; }
  cudaStream_t stream() const { return stream_; }

private:
  static constexpr std::size_t alignment = 256;

  cudaStream_t stream_;
  char *scratch_;
  bool runs_;
  std::size_t used_ = 0;
};

} // namespace falx::cu::algorithms
