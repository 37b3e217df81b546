// The classes that are references to an object in the runtime: their equality and hashing, and how they turn
// into those objects and back.
#pragma once

#include <falx/abi/runtime/shared.hpp>
#include <falx/device/basics/access.hpp>

#include <cstddef>
#include <type_traits>
#include <vector>

namespace falx::detail {

template <class State> State *pointer_of(State *state) noexcept { return state; }
template <class Owner> auto pointer_of(const Owner &state) noexcept -> decltype(state.get()) {
  return state.get();
}

/// The runtime's object behind a platform, device, context, queue or event.
template <class Object> auto &state_of(const Object &object) noexcept {
  return *pointer_of(access::state(object));
}

/// The only member of such a class: a pointer or a handle.
template <class Object>
using state_t = std::remove_reference_t<decltype(access::state(std::declval<Object &>()))>;

/// A new reference to `state`.
template <class Object, class State> Object refer_to(State &state) {
  if constexpr (std::is_pointer_v<state_t<Object>>)
    return access::make<Object>(&state);
  else
    return access::make<Object>(state_t<Object>::share(&state));
}

/// Shows the runtime an array of references as the array of their members.
template <class Object>
runtime::view<state_t<Object>> states_of(const Object *first, std::size_t count) noexcept {
  static_assert(sizeof(Object) == sizeof(state_t<Object>) && std::is_standard_layout_v<Object>);
  return {reinterpret_cast<const state_t<Object> *>(first), count};
}
template <class Object>
runtime::view<state_t<Object>> states_of(const std::vector<Object> &objects) noexcept {
  return states_of(objects.data(), objects.size());
}

template <class Object, class State>
FALX_PER_LIBRARY std::vector<Object> refer_to_all(const runtime::view<State> &states) {
  static_assert(std::is_same_v<State, state_t<Object>>);
  const auto *first = reinterpret_cast<const Object *>(states.first);
  return std::vector<Object>(first, first + states.count);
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
