#include "backends/level_zero/driver/context.hpp"

#include "backends/spirv_common/device.hpp"
#include "core/support/process_stage.hpp"
#include "core/support/threads.hpp"

#include <algorithm>

namespace falx::runtime::level_zero {

ze_context_handle_t context::handle() {
  if (!handle_)
    std::call_once(made_, [&] {
      const signals_blocked for_new_threads;
      const auto wanted = blank<ze_context_desc_t>(ZE_STRUCTURE_TYPE_CONTEXT_DESC);
      handle_ = create<ze_context_handle_t>("creating a context", ze.ContextCreate, driver, &wanted);
    });
  return handle_;
}

bool context::may_release() const noexcept { return !is_abandoned_ && process_is(process_stage::running); }

void *context::allocate(ze_device_handle_t device, memory_kind kind, std::size_t bytes) {
  constexpr std::size_t alignment = spirv::device::alignment;
  const auto on_host = blank<ze_host_mem_alloc_desc_t>(ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
  const auto on_device = blank<ze_device_mem_alloc_desc_t>(ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
  void *start = nullptr;
  const ze_result_t result =
      kind == memory_kind::host ? ze.MemAllocHost(handle(), &on_host, bytes, alignment, &start)
      : kind == memory_kind::device
          ? ze.MemAllocDevice(handle(), &on_device, bytes, alignment, device, &start)
          : ze.MemAllocShared(handle(), &on_device, &on_host, bytes, alignment, device, &start);
  if (result == ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY || result == ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY ||
      result == ZE_RESULT_ERROR_UNSUPPORTED_SIZE)
    return nullptr;
  check(result, "allocating memory");
  return start;
}

void context::free(void *start) noexcept {
  if (may_release())
    ze.MemFree(handle_, start);
}

void context::add_events() {
  constexpr std::string_view doing = "creating events";
  constexpr std::uint32_t count = 128;
  auto *ticks =
      static_cast<std::uint64_t *>(allocate(nullptr, memory_kind::host, count * sizeof(std::uint64_t)));
  if (!ticks)
    fail_while(doing, ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY);
  const ze_event_pool_desc_t whole{ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, nullptr,
                                   ZE_EVENT_POOL_FLAG_HOST_VISIBLE, count};
  auto *pool = create<ze_event_pool_handle_t>(doing, ze.EventPoolCreate, handle(), &whole, devices_.size(),
                                              devices_.data());
  for (std::uint32_t index = 0; index < count; ++index) {
    // The host or a peer may come to wait for any command, and must then see what it wrote.
    const ze_event_desc_t one{ZE_STRUCTURE_TYPE_EVENT_DESC, nullptr, index, ZE_EVENT_SCOPE_FLAG_HOST,
                              ZE_EVENT_SCOPE_FLAG_HOST};
    spare_events_.push_back(&events_.emplace_back(
        *this, create<ze_event_handle_t>(doing, ze.EventCreate, pool, &one), ticks + index));
  }
}

shared_event context::take_event() {
  const std::scoped_lock lock(mutex_);
  if (spare_events_.empty())
    add_events();
  shared_event taken(spare_events_.back());
  spare_events_.pop_back();
  return taken;
}

bool context::has_made(ze_event_handle_t event) {
  const std::scoped_lock lock(mutex_);
  return std::ranges::count(events_, event, &pooled_event::handle) != 0;
}

void intrusive_ptr_release(pooled_event *event) noexcept {
  context &home = event->home;
  if (event->users.fetch_sub(1, std::memory_order_acq_rel) != 1 || !home.may_release() ||
      ze.EventHostReset(event->handle) != ZE_RESULT_SUCCESS)
    return;
  const std::scoped_lock lock(home.mutex_);
  home.spare_events_.push_back(event);
}

} // namespace falx::runtime::level_zero
