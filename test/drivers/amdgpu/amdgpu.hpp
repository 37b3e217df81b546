// Runs the kernels of an AMD code object on the host, for the mock of HIP.
//
// What runs is the IR from which the machine code was made, which the plugin adds to the object when a test
// asks. All that a driver would read, such as the layout of the parameters, comes from the object's own
// metadata.
//
// The lanes of a wave run in step wherever that can be observed, and every access is checked against the
// memory of its address space. A fault ends the process, as it does under ROCm.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace amdgpu {

struct parameter {
  std::size_t offset, bytes;
  bool is_address;
};

struct host_code;

struct kernel {
  std::string name;
  std::vector<parameter> parameters;
  std::map<std::string, std::size_t> hidden_parameters; ///< Their offsets, as of "hidden_heap_v1".
  std::uint32_t parameter_bytes, wave_size, max_threads, static_shared_bytes, stack_bytes;
  std::shared_ptr<const std::string> bitcode;
  std::shared_ptr<const host_code> translated; ///< From the first launch.
};

struct code_object {
  std::string architecture;
  std::vector<kernel> kernels;
};

code_object read_code_object(const void *image);

using extent = std::array<std::uint32_t, 3>;

struct launch {
  kernel &code;
  extent grid, block;
  std::uint32_t dynamic_shared_bytes;
  std::vector<std::byte> parameters; ///< Laid out as the kernel says, without the hidden ones.
  bool is_cooperative;               ///< Otherwise one block runs at a time.
  std::uint32_t seed;                ///< For the order of lanes and waves.
  std::size_t stack_limit;

  /// The allocation around an address, if the GPU may use it.
  std::function<std::span<const std::byte>(const void *)> find_memory;
  std::function<std::uintptr_t(std::size_t)> allocate;
  std::function<void(std::uintptr_t)> free;
};

void run(const launch &request);

} // namespace amdgpu
