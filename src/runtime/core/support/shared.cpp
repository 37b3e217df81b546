// Counts the references to the objects that a program and the library share.
#include <falx/abi/runtime/shared.hpp>

#include <atomic>

namespace falx::runtime {

void retain(const shared *object) noexcept {
  std::atomic_ref(object->owners).fetch_add(1, std::memory_order_relaxed);
}

void release(const shared *object) noexcept {
  if (std::atomic_ref(object->owners).fetch_sub(1, std::memory_order_acq_rel) == 1)
    delete object;
}

} // namespace falx::runtime
