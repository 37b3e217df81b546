// Equality and hashing for the classes that are references to an object in the runtime.
#pragma once

#include <falx/abi/runtime/handle.hpp>
#include <falx/device/access.hpp>

#include <cstddef>

namespace falx::detail {

template <class State> State *pointer_of(State *state) noexcept { return state; }
template <class Owner> auto pointer_of(const Owner &state) noexcept -> decltype(state.get()) {
  return state.get();
}

/// The runtime's object behind a platform, device, context, queue or event.
template <class Object> auto &state_of(const Object &object) noexcept {
  return *pointer_of(access::state(object));
}

template <class Object> class compared_by_identity {
  friend bool operator==(const Object &lhs, const Object &rhs) noexcept {
    return pointer_of(access::state(lhs)) == pointer_of(access::state(rhs));
  }
  friend bool operator!=(const Object &lhs, const Object &rhs) noexcept { return !(lhs == rhs); }
};

template <class Object> struct hashed_by_identity {
  std::size_t operator()(const Object &object) const noexcept {
    return reinterpret_cast<std::size_t>(pointer_of(access::state(object)));
  }
};

} // namespace falx::detail
