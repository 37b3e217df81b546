// The image of a kernel that suits one GPU, and the variants in it.
#pragma once

#include "backends/gpu_common/device.hpp"

#include <atomic>

namespace falx::runtime::gpu {

/// The first variant of each image that the device can run, the best first.
std::vector<const abi::variant *> images_for(const device &target, const abi::kernel_descriptor &kernel);

/// One variant in the module. The driver loads its code on first use, so that is when it is asked about it.
class entry {
public:
  entry(device &target, module &home, const abi::variant &code, bool is_range)
      : device_(target), module_(home), code_(code), is_range_(is_range) {}

  const abi::variant &code() const { return code_; }

  function &loaded() {
    if (!is_loaded_.load(std::memory_order_acquire)) [[unlikely]]
      load();
    return *function_;
  }

  /// The size of block that keeps the most threads of a range kernel resident. The entry must be loaded.
  std::uint32_t range_threads() const { return range_threads_; }

  /// How many blocks one compute unit runs at once; 0 if such a block does not fit.
  std::uint32_t resident_blocks(std::uint32_t threads, std::uint32_t local_bytes);

private:
  void load();
  std::uint32_t ask_resident_blocks(std::uint32_t threads, std::uint32_t local_bytes);

  device &device_;
  module &module_;
  const abi::variant &code_;
  bool is_range_;
  std::mutex loading_;
  std::atomic<bool> is_loaded_ = false;
  std::unique_ptr<function> function_;
  std::uint32_t range_threads_ = 0;

  struct alignas(8) occupancy {
    std::uint16_t threads, blocks;
    std::uint32_t local_bytes;
  };
  std::atomic<occupancy> last_occupancy_ = {};
};

class loaded_image {
public:
  /// Loads the best image that the driver accepts. Throws `errc::kernel_not_supported` if there is none to
  /// try.
  loaded_image(device &target, const abi::kernel_descriptor &kernel);

  /// The most specialised first, and the general one last.
  const std::vector<std::unique_ptr<entry>> &entries() const { return entries_; }
  bool is_foreign() const { return module_->is_foreign; }

private:
  std::unique_ptr<module> module_;
  std::vector<std::unique_ptr<entry>> entries_;
};

} // namespace falx::runtime::gpu
