// The stretch of addresses that a shared library is loaded at.
#pragma once

#include <cstdint>

namespace falx::runtime {

struct library_range {
  bool contains(const void *address) const noexcept {
    return reinterpret_cast<std::uintptr_t>(address) - begin < end - begin;
  }
  explicit operator bool() const noexcept { return begin != end; }

  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;
};

/// The shared library that `address` is in. Empty if that is the program itself, which is never unloaded.
library_range library_around(const void *address);

} // namespace falx::runtime
