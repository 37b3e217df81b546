#include "backends/level_zero/driver/driver.hpp"

#include <dlfcn.h>

namespace falx::runtime::level_zero {
namespace {

const char *meaning_of(ze_result_t failure) {
  switch (failure) {
  case ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY:
  case ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY:
    return "out of memory";
  case ZE_RESULT_ERROR_DEVICE_LOST:
    return "the device is lost, as after a kernel that faults or runs too long";
  case ZE_RESULT_ERROR_MODULE_BUILD_FAILURE:
  case ZE_RESULT_ERROR_MODULE_LINK_FAILURE:
    return "its compiler refuses the code";
  case ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION:
    return "the kernel cannot have work-groups of this size";
  case ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX:
  case ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE:
    return "the kernel has no such parameter";
  case ZE_RESULT_ERROR_UNSUPPORTED_FEATURE:
    return "it lacks this function";
  default:
    return "see level_zero/ze_api.h";
  }
}

} // namespace

driver_functions ze;

std::string load_driver() {
  void *library = dlopen("libze_loader.so.1", RTLD_NOW | RTLD_NODELETE);
  if (!library)
    return "no loader is installed (" + std::string(dlerror()) + ")";
  const char *missing = nullptr;
#define FALX_BIND(name)                                                                                      \
  ze.name = reinterpret_cast<decltype(ze.name)>(dlsym(library, "ze" #name));                                 \
  missing = ze.name ? missing : "ze" #name;
  FALX_LEVEL_ZERO_FUNCTIONS(FALX_BIND)
#undef FALX_BIND
  if (missing)
    return "the loader is too old: it lacks " + std::string(missing);
  return ze.Init(ZE_INIT_FLAG_GPU_ONLY) == ZE_RESULT_SUCCESS
             ? ""
             : "the loader finds no driver with a GPU, such as libze_intel_gpu.so.1";
}

void fail_while(std::string_view doing, ze_result_t failure, sycl::errc kind, const std::string &log) {
  const bool is_full =
      failure == ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY || failure == ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
  fail(is_full ? sycl::errc::memory_allocation : kind,
       "the Level Zero driver failed while %.*s: %s (error %#x)%s%s", static_cast<int>(doing.size()),
       doing.data(), meaning_of(failure), static_cast<unsigned>(failure), log.empty() ? "" : "\n",
       log.c_str());
}

} // namespace falx::runtime::level_zero
