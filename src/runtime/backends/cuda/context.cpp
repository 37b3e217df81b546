#include "backends/cuda/context.hpp"

#include "core/support/threads.hpp"

namespace falx::runtime::cuda {

CUctx_st *context::handle() {
  CUctx_st *known = handle_.load(std::memory_order_acquire);
  if (!known) {
    const signals_blocked for_new_threads;
    // Threads that race here get the same context, and it is never released.
    check(driver.retain_context(&known, device_), "creating a context");
    handle_.store(known, std::memory_order_release);
  }
  return known;
}

CUstream_st *context::create_stream(int priority) {
  const scope current(*this);
  CUstream_st *made = nullptr;
  check(driver.create_stream(&made, stream_non_blocking, priority), "creating a stream");
  return made;
}

CUctx_st *context::enter() {
  CUctx_st *wanted = handle(), *current = nullptr;
  check(driver.current_context(&current), "asking for the current context");
  if (current != wanted)
    check(driver.set_context(wanted), "making a context current");
  return current;
}

void context::leave(CUctx_st *previous) noexcept {
  driver.set_context(previous);
  if (probably_current_ && probably_current_->handle_.load(std::memory_order_relaxed) != previous)
    probably_current_ = nullptr;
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
