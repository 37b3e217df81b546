// For holding the runtime's own declarations of a driver against the vendor's.
#pragma once

#include <type_traits>

template <class Ours, class Theirs> constexpr bool same(Ours ours, Theirs theirs) {
  return static_cast<long>(ours) == static_cast<long>(theirs);
}

/// The enumerators of the runtime have names of their own. Each is paired with the driver's in a switch, so
/// that -Wswitch reports one that is left out.
#define FALX_PAIR(ours, theirs)                                                                              \
  case decltype(value)::ours:                                                                                \
    static_assert(same(decltype(value)::ours, theirs));                                                      \
    break;

/// Whether a caller that passes the one satisfies a function that takes the other. The runtime holds a device
/// address as a pointer, and has enumerations and structs of its own.
template <class Ours, class Theirs, class Address> constexpr bool passes_as() {
  using our_target = std::remove_cv_t<std::remove_pointer_t<Ours>>;
  using their_target = std::remove_cv_t<std::remove_pointer_t<Theirs>>;
  if constexpr (std::is_same_v<Ours, Theirs>)
    return true;
  else if constexpr (std::is_same_v<Theirs, Address>)
    return std::is_void_v<our_target>;
  else if constexpr (std::is_pointer_v<Ours> && std::is_pointer_v<Theirs>)
    return passes_as<our_target, their_target, Address>();
  else
    return sizeof(Ours) == sizeof(Theirs) && ((std::is_enum_v<Ours> && std::is_enum_v<Theirs>) ||
                                              (std::is_class_v<Ours> && std::is_class_v<Theirs>));
}
