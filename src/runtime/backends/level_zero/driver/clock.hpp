// Turns the ticks of a device's timer, which wraps around within hours, into the host's time.
#pragma once

#include "backends/level_zero/driver/driver.hpp"

#include <mutex>

namespace falx::runtime::level_zero {

class device_clock {
public:
  explicit device_clock(ze_device_handle_t device);

  /// Both clocks at one moment.
  struct reading {
    std::uint64_t ticks = 0, time_ns = 0;
  };

  reading recent_reading();
  std::uint64_t time_ns(const reading &earlier, std::uint64_t ticks) const;

private:
  const ze_device_handle_t device_;
  double tick_ns_;
  std::uint64_t valid_bits_;
  std::mutex mutex_;
  reading last_;
};

} // namespace falx::runtime::level_zero
