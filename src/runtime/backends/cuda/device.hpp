// One NVIDIA GPU.
#pragma once

#include "backends/cuda/marker.hpp"
#include "core/devices/backend.hpp"

#include <map>

namespace falx::runtime::cuda {

class gpu final : public device {
public:
  /// `handle` is the driver's `CUdevice`.
  explicit gpu(int handle);

  void *allocate(memory_kind kind, std::size_t bytes, std::size_t alignment) override;
  void free(memory_kind kind, void *start, std::size_t bytes) noexcept override;
  std::uint64_t free_memory() override;
  void *global_address(void *host, std::size_t bytes) override;

  std::unique_ptr<stream> make_stream() override;
  std::unique_ptr<marker> make_marker(bool timed) override;
  std::unique_ptr<loaded_kernel> load(const abi::kernel_descriptor &kernel) override;
  bool loads_quickly(const abi::kernel_descriptor &kernel) override;

  void activate() override;
  void *native() override;
  void *native_context() override { return context_.handle(); }
  bool owns_context(void *native) override;
  std::unique_ptr<stream> adopt_stream(void *native) override;
  std::size_t native_bytes(void *start) override;

  context &primary_context() { return context_; }
  /// The compute capability, as in 90.
  unsigned architecture() const { return architecture_; }

private:
  bool is_pinned(memory_kind kind) const;
  void refuse_oversubscription(std::size_t bytes);

  context context_;
  gpu_clock clock_{context_};
  unsigned architecture_ = 0;
  bool shared_is_managed_;

  std::mutex mutex_;                      ///< Guards the maps.
  std::map<void *, void *> over_aligned_; ///< From the address given out to the driver's.
  std::map<void *, void *> globals_;      ///< From a `device_global` to its copy.
};

} // namespace falx::runtime::cuda
