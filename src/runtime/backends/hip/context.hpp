// Calls HIP on behalf of one GPU. Each thread has a current device, which the user's own code relies on too.
#pragma once

#include "backends/hip/driver.hpp"

namespace falx::runtime::hip {

class context {
public:
  explicit context(int device) : device_(device) {}

  int device() const { return device_; }

  /// Makes the GPU current for the call, and then restores the thread's own.
  template <class... Parameters>
  status call(status (*function)(Parameters...), std::type_identity_t<Parameters>... arguments) const {
    if (driver_has_shut_down()) [[unlikely]]
      return status::deinitialized;
    const int previous = enter();
    const status result = function(arguments...);
    if (previous != device_)
      driver.set_device(previous);
    return result;
  }

  /// Returns the device that was current. Neither call can fail for a device that exists.
  int enter() const {
    int previous = 0;
    driver.current_device(&previous);
    if (previous != device_)
      driver.set_device(device_);
    return previous;
  }

  /// It does not synchronise with the default stream.
  ihipStream_t *create_stream() const {
    ihipStream_t *made = nullptr;
    check(call(driver.create_stream, &made, stream_non_blocking), "creating a stream");
    return made;
  }

  /// `offset` steps from an attribute for x to those for y and z.
  std::uint32_t query(device_attribute attribute, int offset = 0) const {
    int value = 0;
    check(call(driver.query_device, &value, device_attribute{static_cast<int>(attribute) + offset}, device_),
          "describing a GPU");
    return value;
  }

private:
  int device_;
};

} // namespace falx::runtime::hip
