// Turns the addresses of a thread into the host's, and checks each access.
#pragma once

#include "run/thread.hpp"

namespace ptx {

/// Where a space appears among generic addresses. No address of the host lies in these windows.
constexpr word window_of(space where) {
  return where <= space::global ? 0 : word{0xFFFF} << 48 | static_cast<word>(where) << 32;
}

/// The space that a generic address points into.
space space_of(word address);

enum class access : std::uint8_t { load, read_only_load, store };

/// Throws a `fault` unless the address is aligned to `bytes` and the thread may use them.
std::byte *locate(thread &self, space where, word address, std::size_t bytes, access use);

/// The text of a `printf` whose format and packed arguments lie at these generic addresses.
std::string format_text(thread &self, word format, word arguments);
std::string read_string(thread &self, word address);

} // namespace ptx
