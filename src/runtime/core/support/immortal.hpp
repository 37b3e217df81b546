#pragma once

namespace falx::runtime {

/// An object that is made on first use and never destroyed, because static destructors may need it.
template <class T> T &immortal() {
  static T *const object = new T;
  return *object;
}

} // namespace falx::runtime
