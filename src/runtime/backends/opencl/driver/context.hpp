// The context that the devices of a platform share, and its memory.
//
// Memory is Intel's unified shared memory where all the devices have that, and otherwise OpenCL's own shared
// virtual memory. The pointers inside a closure are hidden from the driver, which must therefore be told
// that a kernel may use any allocation.
#pragma once

#include "backends/opencl/driver/driver.hpp"
#include "backends/spirv_common/device.hpp"

#include <mutex>
#include <set>
#include <span>

namespace falx::runtime::opencl {

bool has_extension(cl_device_id device, std::string_view name);

class context {
public:
  /// Without one of the user's, it makes its own on first use.
  context(cl_platform_id platform, std::vector<cl_device_id> devices, cl_context users = nullptr);

  cl_context handle();
  /// Whether it is this one, which is not made just to be compared.
  bool is(cl_context other);
  bool has_usm() const { return usm_.allocate_device != nullptr; }

  /// Null if there is no room.
  void *allocate(cl_device_id device, memory_kind kind, std::size_t bytes);
  void free(void *start) noexcept;

  cl_int copy(cl_command_queue queue, void *to, const void *from, std::size_t bytes, cl_event *done) const;
  cl_int fill(cl_command_queue queue, void *to, const void *pattern, std::size_t pattern_bytes,
              std::size_t bytes, cl_event *done) const;
  cl_int pass_pointer(cl_kernel kernel, cl_uint index, const void *pointer) const;
  /// Lets the kernel use all allocations. `seen` belongs to the kernel, and starts as zero.
  void open_memory_to(cl_kernel kernel, std::uint64_t &seen);

  const cl_platform_id platform;

private:
  const std::vector<cl_device_id> devices_;
  struct {
    clHostMemAllocINTEL_fn allocate_host = nullptr;
    clDeviceMemAllocINTEL_fn allocate_device = nullptr;
    clSharedMemAllocINTEL_fn allocate_shared = nullptr;
    clMemFreeINTEL_fn free = nullptr;
    clEnqueueMemcpyINTEL_fn copy = nullptr;
    clEnqueueMemFillINTEL_fn fill = nullptr;
    clSetKernelArgMemPointerINTEL_fn pass_pointer = nullptr;
  } usm_;

  std::mutex mutex_;
  owned<cl_context> handle_;
  std::set<void *> virtual_memory_;
  std::atomic<std::uint64_t> epoch_ = 1; ///< It grows whenever `virtual_memory_` changes.
};

} // namespace falx::runtime::opencl
