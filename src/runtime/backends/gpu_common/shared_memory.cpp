#include "backends/gpu_common/shared_memory.hpp"

#include "core/support/settings.hpp"

#include <cstdio>

namespace falx::runtime::gpu {

shared_memory::shared_memory(bool has_concurrent_access) {
  const std::string choice(setting("FALX_SHARED_MEMORY"));
  if (!choice.empty() && choice != "managed" && choice != "pinned")
    fail(sycl::errc::invalid, "FALX_SHARED_MEMORY is '%s'; the valid values are managed and pinned",
         choice.c_str());
  is_managed_ = choice.empty() ? has_concurrent_access : choice == "managed";
}

bool shared_memory::may_manage(runtime::device &owner, std::size_t bytes) {
  const std::uint64_t available = owner.free_memory();
  if (bytes <= available || setting("FALX_OVERSUBSCRIBE") == "1")
    return true;
  std::call_once(explained_refusal_, [&] { // A null pointer cannot say that there is a remedy.
    std::fprintf(stderr,
                 "falx: malloc_shared returns null, because it asks for more than the %zu bytes that are "
                 "free on %s; set FALX_OVERSUBSCRIBE=1 to let the driver page the memory\n",
                 available, owner.specs.name.c_str());
  });
  return false;
}

} // namespace falx::runtime::gpu
