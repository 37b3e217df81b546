// The one friend of every SYCL class, through which the rest of Falx reaches what users may not.
#pragma once

#include <falx/abi/config.hpp>

namespace falx::detail {

struct access {
  /// Calls a private constructor.
  FALX_EITHER_SIDE
  template <class T, class... Args> FALX_HD static constexpr T make(Args &&...args) {
    return T(static_cast<Args &&>(args)...);
  }

  /// The private member `state_`, in which a class keeps what other parts need.
  template <class T> FALX_HD static constexpr auto &state(T &object) { return object.state_; }
};

} // namespace falx::detail
