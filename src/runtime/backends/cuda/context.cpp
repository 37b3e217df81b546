#include "backends/cuda/context.hpp"

namespace falx::runtime::cuda {

CUctx_st *context::handle() {
  CUctx_st *known = handle_.load(std::memory_order_acquire);
  if (!known) {
    // Threads that race here get the same context, and it is never released.
    check(driver.retain_context(&known, device_), "creating a context");
    handle_.store(known, std::memory_order_release);
  }
  return known;
}

context::scope::scope(context &owner) {
  CUctx_st *wanted = owner.handle(), *current = nullptr;
  // If these fail, so does the call that the scope is for, and it has more to say.
  if (driver.current_context(&current) != status::success ||
      (current != wanted && driver.set_context(wanted) != status::success))
    return;
  previous_ = current == wanted ? nullptr : current;
  probably_current_ = previous_ ? nullptr : &owner;
}

context::scope::~scope() {
  if (previous_) {
    driver.set_context(previous_);
    probably_current_ = nullptr;
  }
}

} // namespace falx::runtime::cuda
