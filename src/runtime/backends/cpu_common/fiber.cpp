#include "backends/cpu_common/fiber.hpp"

#include "backends/cpu_common/aligned_bytes.hpp"
#include "backends/cpu_common/machine.hpp"

#include <boost/context/detail/fcontext.hpp>

#include <atomic>

#include <pthread.h>
#include <sys/mman.h>

// Weak, so that the same library serves programs with and without sanitizers.
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void **fake_stack, const void *bottom, std::size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void *fake_stack, const void **bottom, std::size_t *size);
[[gnu::weak]] void *__tsan_get_current_fiber();
[[gnu::weak]] void *__tsan_create_fiber(unsigned flags);
[[gnu::weak]] void __tsan_destroy_fiber(void *fiber);
[[gnu::weak]] void __tsan_switch_to_fiber(void *fiber, unsigned flags);
}

namespace falx::runtime::cpu {
namespace {

namespace context = boost::context::detail;

constexpr std::size_t page_bytes = 4096;

/// Makes an overflow fault. Before Linux 6.13 each guard splits a mapping, and a process may have only 65,530
/// of those, so there only the first stacks get one.
void guard(void *page) {
  constexpr int madvise_guard_install = 102;
  static std::atomic<int> splits_left = 16384;
  if (madvise(page, page_bytes, madvise_guard_install) != 0 && splits_left.fetch_sub(1) > 0)
    mprotect(page, page_bytes, PROT_NONE);
}

} // namespace

struct fiber_switch {
  fiber *from;
  fiber *to;

  static fiber &arrive(context::transfer_t transfer, void *fake_stack) {
    const fiber_switch &change = *static_cast<const fiber_switch *>(transfer.data);
    change.from->context_ = transfer.fctx;
    if (__sanitizer_finish_switch_fiber)
      __sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);
    return *change.to;
  }

  static void start(context::transfer_t transfer) { arrive(transfer, nullptr).body_(); }
};

std::size_t fiber::stack_bytes() {
  static const std::size_t bytes =
      std::size_t{number_setting("FALX_FIBER_STACK_KB", 16, 1U << 20).value_or(256)} << 10;
  return bytes / page_bytes * page_bytes;
}

fiber::fiber() noexcept {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    void *bottom = nullptr;
    pthread_attr_getstack(&attributes, &bottom, &stack_bytes_);
    pthread_attr_destroy(&attributes);
    stack_ = static_cast<std::byte *>(bottom);
  }
  if (__tsan_get_current_fiber)
    thread_sanitizer_state_ = __tsan_get_current_fiber();
}

fiber::fiber(void (*body)(), unsigned number) noexcept
    : body_(body), stack_bytes_(stack_bytes() + page_bytes) {
  void *start = mmap(nullptr, stack_bytes_, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (start == MAP_FAILED)
    out_of_memory("the stack of a work-item", stack_bytes_);
  madvise(start, stack_bytes_, MADV_NOHUGEPAGE);
  guard(start);
  stack_ = static_cast<std::byte *>(start);
  const std::size_t usable = stack_bytes_ - number * 320 % page_bytes;
  context_ = context::make_fcontext(stack_ + usable, usable, &fiber_switch::start);
  if (__tsan_create_fiber)
    thread_sanitizer_state_ = __tsan_create_fiber(0);
}

fiber::~fiber() {
  if (!body_)
    return;
  if (__tsan_destroy_fiber)
    __tsan_destroy_fiber(thread_sanitizer_state_);
  munmap(stack_, stack_bytes_);
}

void fiber::switch_to(fiber &next) noexcept {
  fiber_switch change{this, &next};
  void *const target = next.context_;
  void *fake_stack = nullptr;
  if (__sanitizer_start_switch_fiber)
    __sanitizer_start_switch_fiber(&fake_stack, next.stack_, next.stack_bytes_);
  if (__tsan_switch_to_fiber)
    __tsan_switch_to_fiber(next.thread_sanitizer_state_, 0);
  const context::transfer_t transfer = context::jump_fcontext(target, &change);
  fiber_switch::arrive(transfer, fake_stack);
}

} // namespace falx::runtime::cpu
