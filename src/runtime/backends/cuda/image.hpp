// The image of a kernel that suits one GPU, loaded as a module.
#pragma once

#include "backends/cuda/context.hpp"

#include <falx/abi/kernel.hpp>

#include <memory>
#include <mutex>
#include <vector>

namespace falx::runtime::cuda {

class gpu;

/// The first variant of the best image for a GPU of this compute capability, or null.
const abi::variant *best_image(const abi::kernel_descriptor &kernel, unsigned architecture);

/// One variant in the module. The driver loads its code on first use, so that is when it is asked about it.
class entry {
public:
  struct function {
    CUfunc_st *handle;
    std::uint32_t max_threads;
    std::uint32_t stack_bytes;
    std::uint32_t declared_bytes; ///< Of static shared memory, which only nvcc's code has.
    std::uint32_t
        range_threads; ///< The size of block that keeps the most threads of a range kernel resident.
  };

  entry(gpu &device, CUmod_st *module, const abi::variant &code, bool is_range)
      : device_(device), module_(module), code_(code), is_range_(is_range) {}

  const abi::variant &code() const { return code_; }

  const function &loaded() {
    if (!is_loaded_.load(std::memory_order_acquire)) [[unlikely]]
      load();
    return function_;
  }

  /// How many blocks one multiprocessor runs at once; 0 if such a block does not fit.
  std::uint32_t resident_blocks(std::uint32_t threads, std::uint32_t shared_bytes);

private:
  void load();
  std::uint32_t ask_resident_blocks(std::uint32_t threads, std::uint32_t shared_bytes);

  gpu &device_;
  CUmod_st *module_;
  const abi::variant &code_;
  bool is_range_;
  std::mutex loading_;
  std::atomic<bool> is_loaded_ = false;
  function function_ = {};

  struct alignas(8) occupancy {
    std::uint16_t threads, blocks;
    std::uint32_t shared_bytes;
  };
  std::atomic<occupancy> last_occupancy_ = {};
};

class image {
public:
  /// Throws `errc::kernel_not_supported` if no image of `kernel` runs on `device`.
  image(gpu &device, const abi::kernel_descriptor &kernel);
  image(const image &) = delete;
  image &operator=(const image &) = delete;
  ~image();

  /// The most specialised first, and the general one last.
  const std::vector<std::unique_ptr<entry>> &entries() const { return entries_; }

private:
  context &context_;
  CUmod_st *module_ = nullptr; ///< Null if the CUDA runtime has loaded the code.
  std::vector<std::unique_ptr<entry>> entries_;
};

} // namespace falx::runtime::cuda
