#include "backends/hip/expected.hpp"

#include "core/support/immortal.hpp"

#include <falx/abi/runtime/devices.hpp>

#include <mutex>
#include <set>

namespace falx::runtime {
namespace {

struct expected_gpus {
  std::mutex mutex;
  std::set<std::uint32_t> architectures;
  bool are_all = false;
};

} // namespace

void expect_amdgpu(view<std::uint32_t> architectures) noexcept {
  auto &expected = immortal<expected_gpus>();
  const std::scoped_lock lock(expected.mutex);
  expected.are_all |= architectures.begin() == architectures.end();
  expected.architectures.insert(architectures.begin(), architectures.end());
}

bool hip::has_images() {
  auto &expected = immortal<expected_gpus>();
  const std::scoped_lock lock(expected.mutex);
  return expected.are_all || !expected.architectures.empty();
}

bool hip::has_images_for(std::uint32_t architecture) {
  auto &expected = immortal<expected_gpus>();
  const std::scoped_lock lock(expected.mutex);
  // With none expected, the user has named the backend, and each kernel will say what it lacks.
  return expected.are_all || expected.architectures.empty() || expected.architectures.contains(architecture);
}

} // namespace falx::runtime
