// The context that the devices of a platform share, with its memory and its events.
#pragma once

#include "backends/level_zero/driver/driver.hpp"
#include "core/devices/backend.hpp"

#include <boost/smart_ptr/intrusive_ptr.hpp>

#include <deque>
#include <mutex>

namespace falx::runtime::level_zero {

class context;

/// Level Zero counts no references, and an event may be used again only when nothing waits for it. So
/// whatever is to signal or await one holds it, and the last to let go returns it to the context.
struct pooled_event {
  context &home;
  ze_event_handle_t handle;
  std::uint64_t *ticks; ///< Host memory, for a command that notes the time.
  std::atomic<std::uint32_t> users{0};
};

inline void intrusive_ptr_add_ref(pooled_event *event) noexcept {
  event->users.fetch_add(1, std::memory_order_relaxed);
}
void intrusive_ptr_release(pooled_event *event) noexcept;
using shared_event = boost::intrusive_ptr<pooled_event>;

class context {
public:
  /// Without one of the user's, it makes its own on first use.
  context(ze_driver_handle_t owner, std::vector<ze_device_handle_t> devices,
          ze_context_handle_t users = nullptr)
      : driver(owner), devices_(std::move(devices)), handle_(users) {}

  ze_context_handle_t handle();
  /// Whether it is this one, which is not made just to be compared.
  bool is(ze_context_handle_t other) const { return other && handle_ == other; }

  /// Null if there is no room.
  void *allocate(ze_device_handle_t device, memory_kind kind, std::size_t bytes);
  void free(void *start) noexcept;

  /// It is not signalled.
  shared_event take_event();
  bool has_made(ze_event_handle_t event);

  /// The user may destroy it from now on.
  void abandon() { is_abandoned_ = true; }
  /// False once its objects may have gone, with it or with a driver that shuts down at exit.
  bool may_release() const noexcept;

  const ze_driver_handle_t driver;

private:
  friend void intrusive_ptr_release(pooled_event *event) noexcept;

  void add_events();

  std::vector<ze_device_handle_t> devices_;
  std::once_flag made_;
  std::atomic<ze_context_handle_t> handle_;
  std::atomic<bool> is_abandoned_ = false;

  std::mutex mutex_;
  std::deque<pooled_event> events_;
  std::vector<pooled_event *> spare_events_;
};

/// Shares one of the driver's objects in a context. The last reference destroys it, unless `destroy` is null.
template <class Object>
std::shared_ptr<Object> own(Object *object, context &home,
                            std::type_identity_t<ze_result_t (*)(Object *)> destroy) {
  return {object, [&home, destroy](Object *last) {
            if (destroy && home.may_release())
              destroy(last);
          }};
}

} // namespace falx::runtime::level_zero
