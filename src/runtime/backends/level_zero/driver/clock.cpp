#include "backends/level_zero/driver/clock.hpp"

#include "backends/level_zero/driver/description.hpp"

#include <algorithm>

namespace falx::runtime::level_zero {

device_clock::device_clock(ze_device_handle_t device) : device_(device) {
  const ze_device_properties_t basics = properties_of(device);
  tick_ns_ = 1e9 / static_cast<double>(std::max<std::uint64_t>(basics.timerResolution, 1));
  valid_bits_ = UINT64_MAX >> (64 - std::clamp(basics.timestampValidBits, 1U, 64U));
}

device_clock::reading device_clock::recent_reading() {
  constexpr std::uint64_t life_ns = 1'000'000'000;
  const std::scoped_lock lock(mutex_);
  if (now_ns() < last_.time_ns + life_ns)
    return last_;
  std::uint64_t drivers_host_time = 0, ticks = 0; // That is not on the clock of `now_ns`.
  check(ze.DeviceGetGlobalTimestamps(device_, &drivers_host_time, &ticks), "reading the device's clock");
  // A command may start under one reading and end under the next, so those that follow closely must agree.
  const std::uint64_t now = now_ns();
  return last_ = {ticks, now < last_.time_ns + 2 * life_ns ? time_ns(last_, ticks) : now};
}

std::uint64_t device_clock::time_ns(const reading &earlier, std::uint64_t ticks) const {
  const std::uint64_t passed = (ticks - earlier.ticks) & valid_bits_;
  // A driver may estimate its reading, which can then be a little ahead.
  if (passed > valid_bits_ - valid_bits_ / 64)
    return earlier.time_ns;
  return earlier.time_ns + static_cast<std::uint64_t>(static_cast<double>(passed) * tick_ns_);
}

} // namespace falx::runtime::level_zero
