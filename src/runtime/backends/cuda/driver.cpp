#include "backends/cuda/driver.hpp"

#include "backends/gpu_common/other_code.hpp"
#include "core/support/settings.hpp"
#include "core/support/threads.hpp"

#include <falx/api/basics/exception.hpp>

#include <dlfcn.h>

namespace falx::runtime::cuda {
namespace {

/// The first whose compiler reads the PTX that Falx writes.
constexpr int oldest_driver = 11080;

constexpr char driver_library[] = "libcuda.so.1";
constexpr std::string_view rest_of_driver[] = {"libnvidia-"};

std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

} // namespace

driver_functions driver;

bool driver_has_other_users() {
  static constinit gpu::other_code users({driver_library, sizeof driver_library - sizeof ".1"},
                                         rest_of_driver);
  return users.is_present();
}

std::string load_driver() {
  void *library = dlopen(driver_library, RTLD_NOW | RTLD_NODELETE);
  if (!library)
    return "no NVIDIA driver is installed (" + std::string(dlerror()) + ")";

#define FALX_BIND(member, symbol, ...)                                                                       \
  driver.member = reinterpret_cast<decltype(driver.member)>(dlsym(library, #symbol));
  FALX_CUDA_FUNCTIONS(FALX_BIND)
  FALX_NEWER_CUDA_FUNCTIONS(FALX_BIND)
#undef FALX_BIND

  const char *missing = nullptr;
#define FALX_REQUIRE(member, symbol, ...) missing = driver.member ? missing : #symbol;
  FALX_CUDA_FUNCTIONS(FALX_REQUIRE)
#undef FALX_REQUIRE

  int version = 0;
  if (driver.version && driver.version(&version) == status::success && version < oldest_driver)
    return "the NVIDIA driver is too old: it supports CUDA " + version_text(version) + ", and Falx needs " +
           version_text(oldest_driver);
  if (missing)
    return "the NVIDIA driver is too old: it lacks " + std::string(missing);

  const signals_blocked for_new_threads;
  const status started = driver.init(0);
  if (started == status::no_device && std::getenv("CUDA_VISIBLE_DEVICES"))
    return "CUDA_VISIBLE_DEVICES='" + std::string(setting("CUDA_VISIBLE_DEVICES")) +
           "' leaves no GPU visible";
  if (started == status::out_of_memory)
    return "the NVIDIA driver found no room for its addresses; under AddressSanitizer it needs "
           "ASAN_OPTIONS=protect_shadow_gap=0, and otherwise a higher `ulimit -v`";
  return started == status::success ? "" : "the NVIDIA driver did not start: " + describe(started);
}

std::string driver_version() {
  int version = 0;
  check(driver.version(&version), "asking for the driver's version");
  return version_text(version);
}

std::string describe(status failure) {
  const char *name = nullptr, *text = nullptr;
  if (driver.error_name(failure, &name) != status::success ||
      driver.error_text(failure, &text) != status::success)
    return "CUDA error " + std::to_string(static_cast<int>(failure));
  return std::string(text) + " (" + name + ")";
}

void fail_while(std::string_view doing, status failure) {
  fail(failure == status::out_of_memory ? sycl::errc::memory_allocation : sycl::errc::runtime,
       "the CUDA driver failed while %.*s: %s", static_cast<int>(doing.size()), doing.data(),
       describe(failure).c_str());
}

} // namespace falx::runtime::cuda
