#include "backends/opencl/driver/context.hpp"

#include "core/support/settings.hpp"
#include "core/support/threads.hpp"

#include <algorithm>

namespace falx::runtime::opencl {
namespace {

bool allows_usm() {
  const std::string choice(setting("FALX_OPENCL_MEMORY"));
  if (!choice.empty() && choice != "usm" && choice != "svm")
    fail(sycl::errc::invalid, "FALX_OPENCL_MEMORY is '%s'; the valid values are usm and svm", choice.c_str());
  return choice != "svm";
}

} // namespace

bool has_extension(cl_device_id device, std::string_view name) {
  return lists(query_text(cl.GetDeviceInfo, device, CL_DEVICE_EXTENSIONS), name);
}

context::context(cl_platform_id owner, std::vector<cl_device_id> devices, cl_context users)
    : platform(owner), devices_(std::move(devices)), handle_(users) {
  if (!allows_usm() || !std::ranges::all_of(devices_, [](cl_device_id device) {
        return has_extension(device, "cl_intel_unified_shared_memory");
      }))
    return;
  const auto bind = [&]<class Function>(Function &function, const char *name) {
    function = reinterpret_cast<Function>(cl.GetExtensionFunctionAddressForPlatform(platform, name));
    return function != nullptr;
  };
  if (!bind(usm_.allocate_host, "clHostMemAllocINTEL") ||
      !bind(usm_.allocate_device, "clDeviceMemAllocINTEL") ||
      !bind(usm_.allocate_shared, "clSharedMemAllocINTEL") || !bind(usm_.free, "clMemFreeINTEL") ||
      !bind(usm_.copy, "clEnqueueMemcpyINTEL") || !bind(usm_.fill, "clEnqueueMemFillINTEL") ||
      !bind(usm_.pass_pointer, "clSetKernelArgMemPointerINTEL"))
    usm_ = {};
}

cl_context context::handle() {
  const std::scoped_lock lock(mutex_);
  if (!handle_) {
    const signals_blocked for_new_threads;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                reinterpret_cast<cl_context_properties>(platform), 0};
    handle_ = create("creating a context", cl.CreateContext, properties, devices_.size(), devices_.data(),
                     nullptr, nullptr);
  }
  return handle_.get();
}

bool context::is(cl_context other) {
  const std::scoped_lock lock(mutex_);
  return handle_ == other;
}

void *context::allocate(cl_device_id device, memory_kind kind, std::size_t bytes) {
  constexpr std::size_t alignment = spirv::device::alignment;
  cl_context home = handle();
  if (has_usm()) {
    cl_int result = CL_SUCCESS;
    void *start = kind == memory_kind::host
                      ? usm_.allocate_host(home, nullptr, bytes, alignment, &result)
                      : (kind == memory_kind::device ? usm_.allocate_device : usm_.allocate_shared)(
                            home, device, nullptr, bytes, alignment, &result);
    return result == CL_SUCCESS ? start : nullptr;
  }
  const bool has_atomics =
      query<cl_bitfield>(cl.GetDeviceInfo, device, CL_DEVICE_SVM_CAPABILITIES) & CL_DEVICE_SVM_ATOMICS;
  const cl_svm_mem_flags for_host = CL_MEM_SVM_FINE_GRAIN_BUFFER | (has_atomics ? CL_MEM_SVM_ATOMICS : 0);
  void *start =
      cl.SVMAlloc(home, CL_MEM_READ_WRITE | (kind == memory_kind::device ? 0 : for_host), bytes, alignment);
  if (start) {
    const std::scoped_lock lock(mutex_);
    virtual_memory_.insert(start);
    ++epoch_;
  }
  return start;
}

void context::free(void *start) noexcept {
  if (!may_release())
    return;
  const std::scoped_lock lock(mutex_);
  if (has_usm()) {
    usm_.free(handle_.get(), start);
    return;
  }
  virtual_memory_.erase(start);
  ++epoch_;
  cl.SVMFree(handle_.get(), start);
}

cl_int context::copy(cl_command_queue queue, void *to, const void *from, std::size_t bytes,
                     cl_event *done) const {
  return (has_usm() ? usm_.copy : cl.EnqueueSVMMemcpy)(queue, CL_FALSE, to, from, bytes, 0, nullptr, done);
}

cl_int context::fill(cl_command_queue queue, void *to, const void *pattern, std::size_t pattern_bytes,
                     std::size_t bytes, cl_event *done) const {
  return (has_usm() ? usm_.fill : cl.EnqueueSVMMemFill)(queue, to, pattern, pattern_bytes, bytes, 0, nullptr,
                                                        done);
}

cl_int context::pass_pointer(cl_kernel kernel, cl_uint index, const void *pointer) const {
  return (has_usm() ? usm_.pass_pointer : cl.SetKernelArgSVMPointer)(kernel, index, pointer);
}

void context::open_memory_to(cl_kernel kernel, std::uint64_t &seen) {
  if (seen == epoch_)
    return;
  constexpr std::string_view doing = "opening memory to a kernel";
  const std::scoped_lock lock(mutex_);
  if (has_usm()) {
    const cl_bool yes = CL_TRUE;
    for (const cl_kernel_exec_info kind :
         {CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL, CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
          CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL})
      check(cl.SetKernelExecInfo(kernel, kind, sizeof yes, &yes), doing);
  } else if (!virtual_memory_.empty()) {
    const std::vector<void *> all(virtual_memory_.begin(), virtual_memory_.end());
    check(cl.SetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, std::span(all).size_bytes(), all.data()),
          doing);
  }
  seen = epoch_;
}

} // namespace falx::runtime::opencl
