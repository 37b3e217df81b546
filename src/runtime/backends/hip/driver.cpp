#include "backends/hip/driver.hpp"

#include "backends/gpu_common/other_code.hpp"
#include "core/support/settings.hpp"
#include "core/support/threads.hpp"

#include <falx/api/basics/exception.hpp>

#include <dlfcn.h>
#include <unistd.h>

namespace falx::runtime::hip {
namespace {

constexpr std::string_view library_stem = "libamdhip64.so";
constexpr std::string_view rest_of_rocm[] = {"libamd_comgr", "libhsa", "librocprofiler-register", "libLLVM",
                                             "libclang"};

constinit std::atomic<bool> has_shut_down{false};

/// ROCm's installer does not always tell the dynamic linker of its folder.
void *open_library(std::string &problem) {
  problem = "ROCm 6 or 7 is not installed, or not in ROCM_PATH";
  const std::string named(setting("ROCM_PATH"));
  for (const std::string &folder : {std::string(), (named.empty() ? "/opt/rocm" : named) + "/lib/"})
    for (const char *version : {".7", ".6"}) {
      const std::string path = folder + library_stem.data() + version;
      if (void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_NODELETE))
        return library;
      if (const std::string error = dlerror(); !error.starts_with(path + ": cannot open"))
        problem = "ROCm cannot be loaded (" + error + ")";
    }
  return nullptr;
}

std::string why_no_gpu() {
  for (const char *variable : {"HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"})
    if (const char *value = std::getenv(variable))
      return "ROCm finds no GPU, with " + std::string(variable) + "='" + value + "'";
  if (access("/dev/kfd", F_OK) != 0)
    return "ROCm finds no GPU, and there is no /dev/kfd, which the kernel's amdgpu driver makes";
  if (access("/dev/kfd", R_OK | W_OK) != 0)
    return "this user may not open /dev/kfd; join the group that owns it, which is usually 'render'";
  return "ROCm finds no GPU";
}

} // namespace

driver_functions driver;

std::string load_driver() {
  const signals_blocked for_new_threads;
  std::string problem;
  void *library = open_library(problem);
  if (!library)
    return problem;

  const char *missing = nullptr;
#define FALX_BIND(member, symbol, ...)                                                                       \
  driver.member = reinterpret_cast<decltype(driver.member)>(dlsym(library, #symbol));                        \
  missing = driver.member ? missing : #symbol;
  FALX_HIP_FUNCTIONS(FALX_BIND)
  FALX_NEWER_HIP_FUNCTIONS(FALX_BIND)
  FALX_BIND(error_name, hipGetErrorName, status)
  FALX_BIND(error_text, hipGetErrorString, status)
#undef FALX_BIND
  if (missing)
    return "this ROCm lacks " + std::string(missing);

  const status started = driver.init(0);
  if (started == status::no_device || started == status::invalid_device)
    return why_no_gpu();
  if (started != status::success)
    return "ROCm did not start: " + describe(started);
  // HIP does not refuse a call after its static destructors, as a driver would. This runs before them.
  std::atexit([] { has_shut_down = true; });
  return {};
}

bool driver_has_shut_down() { return has_shut_down.load(std::memory_order_relaxed); }

bool driver_has_other_users() {
  static constinit gpu::other_code users(library_stem, rest_of_rocm);
  return users.is_present();
}

std::string driver_version() {
  int version = 0;
  check(driver.version(&version), "asking for its version");
  return std::to_string(version / 10'000'000) + "." + std::to_string(version / 100'000 % 100);
}

std::string describe(status failure) {
  if (driver_has_shut_down())
    return "the process is exiting";
  return std::string(driver.error_text(failure)) + " (" + driver.error_name(failure) + ")";
}

void fail_while(std::string_view doing, status failure) {
  fail(failure == status::out_of_memory ? sycl::errc::memory_allocation : sycl::errc::runtime,
       "HIP failed while %.*s: %s", static_cast<int>(doing.size()), doing.data(), describe(failure).c_str());
}

} // namespace falx::runtime::hip
